"""The one way in which we write, move and remove a user's files.

- A change names the content that it replaces, and is refused if the file holds anything else.
- A symlink among a project's files may have come with a clone, so we do not follow it out of the project.
  Any other symlink is the user's own, and may lead anywhere.
- A file is replaced in one step, and keeps its mode. Only Windows may not allow that: see `_replace`.
"""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from memobank.base import paths
from memobank.base.errors import MemobankError, located
from memobank.base.text import one_line, short_name
from memobank.base.tuples import NamedTuple

PRIVATE_MODE = 0o600
# The user's umask narrows these two.
EXECUTABLE_MODE = 0o777
ORDINARY_MODE = 0o666

TEMPORARY_START = ".memobank-tmp-"
REPLACE_PAUSES_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5)


class RefusedError(MemobankError):
    """A file was left as it is, since changing it could do harm."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}; {fix}")
        self.cause = cause


class Output(NamedTuple):
    """A kind of file that a command writes to a path of the user's choice."""

    name: str  # such as "a memobank report"
    option: str  # that takes the path
    is_ours: Callable[[bytes], bool]
    private: bool = False


class Writer:
    """Makes one command's changes, and logs them. In a dry run it only logs, but `read` sees each change.

    No symlink may lead out of `projects`. A link that lies in several of them is judged by the first.
    """

    def __init__(self, projects: Sequence[str], *, dry_run: bool = False) -> None:
        self.dry_run = dry_run
        self.log: list[str] = []
        self.changed = False
        self.left_a_file_alone = False
        self.working_folder = paths.real(".")
        self._projects = projects
        self._written: dict[str, bytes | None] = {}  # None for a file that is gone
        self._leftovers: dict[str, list[str]] = {}  # by folder

    def read(self, path: str) -> bytes | None:
        if self.dry_run and path in self._written:
            return self._written[path]
        return read_if_present(path)

    def write(
        self,
        path: str,
        data: bytes,
        *,
        replacing: bytes | None,
        executable: bool = False,
        private: bool = False,
    ) -> None:
        """`replacing` is the content that the caller has read and judged. None says that the file is new."""
        if data == replacing:
            return
        self.check_links(path)
        self._check_content(path, replacing)
        if not self.dry_run:
            self._remove_leftovers(paths.real(path))
            replace_atomically(path, data, executable=executable, private=private)
        self._record("create" if replacing is None else "update", path, data)

    def create(self, path: str, data: bytes) -> None:
        """Write a file, unless something has that name already."""
        if not os.path.lexists(path):
            self.write(path, data, replacing=self.read(path))

    def renew(self, path: str, data: bytes, *, mark: bytes) -> None:
        """Write a file that is ours by its name, even if it is damaged.

        A symlink can give that name to any file. So behind one, the file must also hold `mark`.
        """
        self.check_links(path)
        old = self.read(path)
        target = paths.real(path)
        if old and mark not in old and target != path:
            cause = f"{self.shown(path)}: a symlink leads to {self.shown(target)}, which is not ours"
            raise RefusedError(cause, "remove the symlink")
        self.write(path, data, replacing=old)

    def write_output(self, typed_path: str, data: bytes, output: Output) -> None:
        old = self.check_output(typed_path, output)
        self.write(self._absolute(typed_path), data, replacing=old, private=output.private)

    def check_output(self, typed_path: str, output: Output) -> bytes | None:
        """Give the content that an output would replace. Only an earlier one or an empty file will do."""
        path = self._absolute(typed_path)
        self.check_links(path)
        if not os.path.exists(path):
            return None
        if os.path.isfile(path):
            old = paths.read_bytes(path)
            if not old.strip() or output.is_ours(old):  # `mktemp` leaves an empty file
                return old
        raise RefusedError(
            f"{self.shown(path)} is not {output.name}, so it was left as it is",
            f"give {output.option} another file, or move this one away",
        )

    def remove(self, path: str, *, holding: bytes | None) -> None:
        self.check_links(paths.parent(path))
        self._check_content(path, holding)
        if not self.dry_run:
            os.remove(path)
        self._record("remove", path, None)

    def rename(self, path: str, new_name: str) -> None:
        """Give a file, or a symlink itself, a name that is free in its folder."""
        folder = paths.parent(path)
        target = f"{folder}/{new_name}"
        self.check_links(folder)
        if os.path.lexists(target) and not self.has_removed(target):
            raise RefusedError(f"{self.shown(target)} is in the way", "move it away")
        if not self.dry_run:
            os.rename(path, target)
        self._written[path] = None
        self._log_action("move", f"{self.shown(path)} to {self.shown(target)}")

    def check_links(self, path: str) -> None:
        """Refuse a path if it, or a folder above it, is a symlink that leads out of the project."""
        for step in paths.lineage(path):
            if os.path.islink(step) and not self.has_removed(step) and self._leads_out(step):
                link = "it" if step == path else self.shown(step)
                cause = f"{self.shown(path)}: {link} is a symlink that leads out of the project's files"
                raise RefusedError(cause, "put a real file or folder in the symlink's place")

    def has_removed(self, path: str) -> bool:
        """Whether this command has removed the file, or would have in a dry run."""
        return path in self._written and self._written[path] is None

    def note(self, message: str) -> None:
        self.log.append(message)

    def shown(self, path: str) -> str:
        """A path as the log gives it: on one line, and relative if it is in the working folder."""
        if paths.is_within(path, self.working_folder):
            path = paths.relative(path, self.working_folder)
        return one_line(path)

    def note_left_alone(self, path: str, error: MemobankError, fix: str) -> None:
        """Log why a file was not changed, and what the user can do."""
        cause = error.cause if isinstance(error, RefusedError) else str(located(self.shown(path), error))
        self.note(f"left alone: {one_line(cause)}; {fix}")
        self.left_a_file_alone = True

    @contextmanager
    def noting_refusal(self) -> Iterator[None]:
        """Log a refusal in place of raising it, so that the command can go on with its other files."""
        try:
            yield
        except RefusedError as error:
            self.note(f"left alone: {error}")
            self.left_a_file_alone = True

    def _absolute(self, path: str) -> str:
        """Make a path absolute, but keep each `..`: after a symlink, it leads somewhere else."""
        return os.path.join(paths.for_system(self.working_folder), paths.respelled(path)).replace(os.sep, "/")

    def _leads_out(self, link: str) -> bool:
        folder = paths.real(paths.parent(link) or "/")
        for project in self._projects:
            if _is_among_files(folder, project):
                return not _is_among_files(paths.real(link), project)
        return False

    def _check_content(self, path: str, expected: bytes | None) -> None:
        if self.read(path) != expected:
            raise RefusedError(f"{self.shown(path)}: it changed while memobank was running", "run this again")

    def _remove_leftovers(self, target: str) -> None:
        """Remove the temporary files that killed runs have left for this file."""
        folder = paths.parent(target)
        if folder not in self._leftovers:
            names = paths.names_in(folder)
            self._leftovers[folder] = [name for name in names if name.startswith(TEMPORARY_START)]
        for name in self._leftovers[folder]:
            if name.startswith(_temporary_start(target)):
                with suppress(OSError):
                    os.remove(f"{folder}/{name}")

    def _record(self, verb: str, path: str, data: bytes | None) -> None:
        is_logged = self._written.get(path) is not None
        if data is None or not is_logged:
            self._log_action(verb, self.shown(path))
        self._written[path] = data
        self.changed = True

    def _log_action(self, verb: str, subject: str) -> None:
        if self.dry_run:
            self.note(f"would {verb} {subject}")
        else:
            self.note(f"{verb}d {subject}")


def replace_atomically(path: str, data: bytes, *, executable: bool = False, private: bool = False) -> None:
    """Write a file so that a reader sees all of the old content or all of the new.

    It follows any symlink and replaces any file, so it is only for our own folders. A user's file needs a
    `Writer`.
    """
    target = paths.real(path)
    folder = paths.parent(target)
    os.makedirs(folder, exist_ok=True)

    exists = os.path.exists(target)
    if private or exists:  # the old file may be private, and its own mode is copied only at the end
        mode = PRIVATE_MODE
    elif executable:
        mode = EXECUTABLE_MODE
    else:
        mode = ORDINARY_MODE

    temporary = f"{folder}/{_temporary_start(target)}{os.urandom(6).hex()}"
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        if exists:
            os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
        _replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None  # name the user's file, not ours
    finally:
        with suppress(OSError):
            os.remove(temporary)


def _replace(new: str, target: str) -> None:
    """Windows cannot replace a file that any process has open.

    So we retry for a second, and then overwrite it in place. If we are killed, `new` still has the content.
    """
    if sys.platform != "win32":
        os.replace(new, target)
        return
    for pause in REPLACE_PAUSES_SECONDS:
        with suppress(PermissionError):
            os.replace(new, target)
            return
        time.sleep(pause)
    data = paths.read_bytes(new)
    with open(target, "r+b") as file:
        file.write(data)
        file.truncate()


def read_if_present(path: str) -> bytes | None:
    try:
        return paths.read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def holds_nothing(folder: str) -> bool:
    """Whether a folder is missing or empty, but for what a killed run has left."""
    return all(name.startswith(TEMPORARY_START) for name in paths.names_in(folder))


def _temporary_start(target: str) -> str:
    return f"{TEMPORARY_START}{short_name(paths.name(target))}-"


def _is_among_files(path: str, project: str) -> bool:
    """Whether a path is in the project and outside `.git`, where a file that we wrote could run as a hook."""
    return paths.is_within(path, project) and ".git" not in paths.relative(path, project).lower().split("/")


def line_end(data: bytes) -> bytes:
    """The line end to use for new lines in this content."""
    return b"\r\n" if b"\r\n" in data else b"\n"


def find_block(data: bytes, begin: bytes, end: bytes) -> slice | None:
    """Find the first part of a file that lies between two markers. The markers are part of it."""
    start = data.find(begin)
    if start < 0:
        return None
    last_marker = data.find(end, start)
    if last_marker < 0:
        return None
    return slice(start, last_marker + len(end))
