"""What git lists: the files of a commit, the differences between two states, the working tree's status."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memobank.git.repo import Repo, blob_id, split_names
from memobank.support.cache import Cache

SYMLINK = "120000"
SUBMODULE = "160000"
PLAIN_DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules=all")
PLAIN_LOG = ("--no-show-signature", "--no-notes", "--no-relative", "--no-color", "--encoding=UTF-8")
# What a document or a rule file can be called. Anything else is never looked at twice.
TEXT_ENDINGS = (".md", ".mdc", ".txt", "/.cursorrules", "/.windsurfrules", "/.clinerules")


class Entry(NamedTuple):
    mode: str
    blob: str | None  # None: there is no such file
    before: str | None = None


Changes = dict[str, Entry]


class Status(NamedTuple):
    dirty: list[str]  # whatever may differ from HEAD, untracked files included
    removed: set[str]
    ignored: list[str]  # files, and whole folders


def is_text(path: str) -> bool:
    return path[-16:].lower().endswith(TEXT_ENDINGS)


def tree(repo: Repo, commit: str | None) -> Iterator[tuple[str, str, str]]:
    """(path, mode, blob) of each file."""
    for line in repo.stream("ls-tree", "-r", "-z", "--full-tree", commit) if commit else ():
        details, _, name = line.partition("\t")
        if not details.startswith(SUBMODULE):
            yield f"{repo.top}/{name}", details[:6], details[12:]


def between(repo: Repo, old: str, new: str) -> Changes:
    return _changes(repo, repo.run("diff-tree", "-r", *PLAIN_DIFF, old, new))


def staged(repo: Repo, against: str | None) -> Changes:
    base = against or repo.empty_tree()
    command = ("diff-index", "--cached", "--ita-invisible-in-index", "--diff-filter=u", *PLAIN_DIFF)
    return _changes(repo, repo.run(*command, base, "--"))


def status(repo: Repo) -> Status:
    options = ("--untracked-files=all", "--ignored=matching", "--no-renames", "--ignore-submodules=all")
    found = Status([], set(), [])
    for line in split_names(repo.run("status", "--porcelain", "-z", *options)):
        state, path = line[:2], f"{repo.top}/{line[3:].rstrip('/')}"
        if state == "!!":
            found.ignored.append(path)
        elif state == "D " or not (os.path.isfile(path) or os.path.islink(path)):
            found.removed.add(path)
        else:
            found.dirty.append(path)
    found.removed.difference_update(found.dirty)  # `git rm --cached` lists a file twice
    return found


def hash_on_disk(repo: Repo, path: str) -> str:
    if os.path.islink(path):
        return blob_id(os.fsencode(os.readlink(path)), like=repo.head or "")
    return repo.hash_file(path)


class Texts(NamedTuple):
    """The files that could be documents, and the symlinks that could lead to one."""

    blobs: dict[str, str]
    links: set[str]

    def apply(self, changes: Changes) -> None:
        for path, (mode, blob, _) in changes.items():
            self.blobs.pop(path, None)
            self.links.discard(path)
            if mode == SYMLINK:
                self.links.add(path)
            elif blob and is_text(path):
                self.blobs[path] = blob


def texts_at_head(repo: Repo, cache: Cache) -> Texts:
    """Kept from one commit to the next, since listing a large tree costs more than the whole hook."""
    key = f"texts {repo.top}"
    stored: tuple[str | None, Texts] = cache.get(key, default=(None, Texts({}, set())))
    commit, known = stored
    if commit == repo.head:
        return known
    if commit and repo.head and repo.resolve(commit):
        known.apply(between(repo, commit, repo.head))
    else:
        known = Texts({}, set())
        files = tree(repo, repo.head)
        known.apply({p: Entry(mode, blob) for p, mode, blob in files if mode == SYMLINK or is_text(p)})
    cache.put(key, (repo.head, known))
    return known


def _changes(repo: Repo, output: bytes) -> Changes:
    fields = split_names(output)
    changes = {}
    for details, name in zip(fields[::2], fields[1::2], strict=True):
        old_mode, mode, old_blob, blob, _ = details[1:].split()
        absent = ("000000", SUBMODULE)
        entry = Entry(mode, None if mode in absent else blob, None if old_mode in absent else old_blob)
        if entry.blob != entry.before:
            changes[f"{repo.top}/{name}"] = entry
    return changes
