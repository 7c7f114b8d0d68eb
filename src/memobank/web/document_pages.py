"""The page of one document, on the site and in the report."""

from memobank.project import Workspace
from memobank.queries.dashboard.base import Dashboard
from memobank.queries.dashboard.document_profile import Profile, profiles_of
from memobank.queries.dashboard.project_files import ProjectFiles, Target
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.web import file_page
from memobank.web.file_prose import FileProse
from memobank.web.link_targets import LinkTargets
from memobank.web.links import Links
from memobank.web.not_found import not_found
from memobank.web.rendering import render
from memobank.web.views import Visit


def articles(dashboard: Dashboard, links: Links) -> list[dict[str, object]]:
    """For each document, the `article` that `_document.html` shows."""
    targets = LinkTargets(_files_of(dashboard), links)
    return [_article(profile, targets) for profile in profiles_of(list(dashboard.catalog), dashboard)]


def _document(visit: Visit) -> str:
    return visit.project.read(_document_page, visit.query.get("id", ""))


def _document_page(workspace: Workspace, name: str) -> str:
    dashboard = Dashboard(workspace)
    files = _files_of(dashboard)
    try:
        document = dashboard.catalog.find(name)
    except MemobankError as error:
        raise not_found(str(error), files.find(paths.join(workspace.island.root, name)), files) from None

    (profile,) = profiles_of([document], dashboard)
    article = _article(profile, LinkTargets(files, Links(), page=document.path))
    return render("document", workspace.island, {"article": article})


def _files_of(dashboard: Dashboard) -> ProjectFiles:
    return ProjectFiles(dashboard.catalog, dashboard.scope.snapshot.checkouts, dashboard.scope.cache)


def _article(profile: Profile, targets: LinkTargets) -> dict[str, object]:
    document = profile.document
    text = FileProse(Target("document", document.path), targets, below=2 if targets.links.is_one_file else 1)
    return {
        "profile": profile,
        "body": text.whole(profile.content.body, profile.content.body_line, document.title),
        "is_tracked": targets.files.is_tracked(document.path),
        "files": [(path, targets.of_listed_file(path)) for path in profile.files],
    }


VIEWS = {"/document": _document} | file_page.VIEWS
