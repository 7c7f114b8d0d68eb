"""The page of one tracked file or folder, and the page that says why a path cannot be shown."""

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.project import Workspace
from memobank.web.file_prose import FileProse
from memobank.web.links import LinkTargets, is_markdown, split_markdown
from memobank.web.project_files import ProjectFiles, Target
from memobank.web.rendering import NOT_FOUND_EXIT_CODE, TemplateValues, render

REASONS = {
    "missing": "There is no file or folder at `{}`.",
    "untracked": "Git does not track `{}`, or what it leads to. Only tracked files are shown.",
    "outside": "`{}` leads outside the slices of this project, so it is not shown.",
}


class NotFoundError(MemobankError):
    """A 404 that brings its own page."""

    def __init__(self, message: str, html: str) -> None:
        super().__init__(message, exit_code=NOT_FOUND_EXIT_CODE)
        self.html = html


def file_page(workspace: Workspace, name: str, is_plain: bool) -> str:
    path = paths.join(workspace.registry.root, name)
    files = ProjectFiles(workspace)
    target = files.find(path)
    if not target.can_be_shown:
        raise not_found(REASONS[target.kind].format(files.registry.shown(path)), target, files)
    if target.kind == "document" and not files.is_tracked(target.path):
        raise not_found(REASONS["untracked"].format(files.registry.shown(path)), target, files)

    targets = LinkTargets(files, page=target.path)
    values: TemplateValues = {
        "path": files.registry.shown(target.path),
        "kind": target.kind,
        "folders": _folders_above(target.path, targets),
    }
    if target.kind == "folder":
        entries = files.entries(target.path).items()
        values["entries"] = [(name, entry.kind, targets.address(entry)) for name, entry in entries]
    else:
        values.update(_content(target, targets, is_plain))
    return render("file", _name_of(target.path, files), workspace.registry, values)


def not_found(reason: str, target: Target, files: ProjectFiles) -> NotFoundError:
    """`target` is what lies at the path that was asked for."""
    moved = files.new_place(target)
    offered = target if target.can_be_shown else moved
    values = {
        "reason": reason,
        "path": files.registry.shown(target.path),
        "has_moved": moved is not None,
        "offered": files.registry.shown(offered.path) if offered else "",
        "address": LinkTargets(files).address(offered) if offered else "",
    }
    title = "Moved" if moved else "Not found"
    return NotFoundError(reason, render("not_found", title, files.registry, values))


def _content(target: Target, targets: LinkTargets, is_plain: bool) -> TemplateValues:
    """A document has a page of its own, so here it shows its lines."""
    try:
        text = targets.files.text(target)
    except MemobankError as error:
        return {"refusal": str(error)}

    can_be_rendered = target.kind == "file" and is_markdown(target.path)
    if is_plain or not can_be_rendered:
        lines = text.removesuffix("\n").split("\n") if text else []
        return {"lines": lines, "can_be_rendered": can_be_rendered}
    parts = split_markdown(text)
    body = FileProse(target, targets, below=1).whole(parts.body, parts.body_line)
    return {"header": parts.header, "body": body}


def _folders_above(path: str, targets: LinkTargets) -> list[tuple[str, str]]:
    """Give the name and the address of each folder that can be shown, the outermost first."""
    folders = []
    for folder in paths.lineage(paths.parent(path)):
        target = targets.files.find(folder)
        if not target.can_be_shown:
            break
        folders.append((_name_of(folder, targets.files), targets.address(target)))
    return folders[::-1]


def _name_of(path: str, files: ProjectFiles) -> str:
    return files.registry.name if path == files.registry.root else paths.name(path)
