"""Checking git, the cache, the registry, the documents, the git hook and memory."""

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing

from memobank.authoring.files import read_if_present
from memobank.authoring.git_hook import COMMAND, hook_path, manager_of
from memobank.authoring.server_entry import NAME
from memobank.checks.reports import validation
from memobank.checks.scope import Scope
from memobank.corpus.island import Island
from memobank.doctor.check import NOT_ON_PATH, Check
from memobank.doctor.clients import Clients
from memobank.git.repo import Repo
from memobank.project import Project
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.paths import cache_folder

OLDEST_GIT = (2, 31)


def examine(project: Project) -> Iterator[Check]:
    git = _git()
    yield git
    yield _cache()
    try:
        island = project.island()
    except MemobankError as error:
        yield Check("fault", "registry", str(error))
        return
    yield from _registry(island)
    if git.status == "ok":
        yield _documents(project)
        yield from (_git_hook(top) for top in sorted({home.top for home in island.slices if home.top}))
    yield from Clients(island).checks()
    if os.path.isdir(paths.memory_folder()):
        yield from _memory(island.root)


def _git() -> Check:
    try:
        version = Repo(paths.real(".")).text("--version")
    except MemobankError as error:
        return Check("fault", "git", str(error))
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        return Check("fault", "git", f"{version} is too old", "install git 2.31 or later")
    return Check("ok", "git", version)


def _cache() -> Check:
    folder = cache_folder()
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except sqlite3.Error:
        return Check(
            "fault", "cache", "this Python's SQLite lacks FTS5", "use a Python from python.org or uv"
        )
    except OSError as error:
        message = f"{folder} cannot be written ({error.strerror}), so every call is slow"
        return Check("fault", "cache", message, "set MEMOBANK_CACHE_DIR to a folder of your own")
    return Check("ok", "cache", folder)


def _registry(island: Island) -> Iterator[Check]:
    if island.registry:
        yield Check("ok", "registry", island.registry)
    else:
        yield Check("note", "registry", f"there is none, so {island.root} is one slice", "memobank init")
    for home in island.slices:
        if not home.reachable:
            yield Check(
                "fault", f"slice {home.name}", f"{home.root} is missing", "check it out, or mend `root`"
            )
        elif not home.top:
            yield Check("note", f"slice {home.name}", "it is not in git, so drift is unknown", "git init")


def _documents(project: Project) -> Check:
    try:
        report = project.ask(lambda workspace: validation(Scope(workspace)))
    except MemobankError as error:
        return Check("fault", "documents", str(error))
    if errors := [problem for problem in report["problems"] if problem["level"] == "error"]:
        return Check(
            "fault", "documents", f"{errors[0]['path']}: {errors[0]['message']}", "memobank validate"
        )
    return Check("ok", "documents", f"{report['documents']:,} found, with no error")


def _git_hook(top: str) -> Check:
    try:
        path = hook_path(top)
    except MemobankError as error:
        return Check("fault", "git hook", str(error))
    manager = manager_of(path, top)
    if manager and NAME.encode() in (read_if_present(f"{top}/{manager.config}") or b""):
        return Check("ok", "git hook", f"{manager.name} runs it")
    if COMMAND.encode() not in (read_if_present(path) or b""):
        return Check("note", "git hook", f"commits in {top} are not checked", "memobank init")
    if not os.access(path, os.X_OK):
        return Check("fault", "git hook", f"git skips {path}, since it is not executable", f"chmod +x {path}")
    if not shutil.which(NAME):
        return Check("fault", "git hook", f"{path} cannot find memobank", NOT_ON_PATH)
    return Check("ok", "git hook", path)


def _memory(folder: str) -> Iterator[Check]:
    from memobank.memory.session import Memory
    from memobank.memory.upkeep import overview

    try:
        report = overview(Memory(folder, may_push=False))
    except MemobankError as error:
        yield Check("fault", "memory", str(error))
        return
    for store in report["stores"]:
        name = f"{store['scope']} memory"
        if store["unpushed"]:
            yield Check("note", name, f"{store['unpushed']} commits are not pushed", "memobank memory sync")
        else:
            yield Check("ok", name, f"{store['path']}, with {store['entries']:,} entries")
    for warning in report.get("warnings", ()):
        yield Check("fault", "memory", warning, "memobank memory sync" * ("remote" in warning))
