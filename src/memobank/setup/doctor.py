"""The doctor's whole round, and its checks of the registry, the documents and the git hook.

MERGED Checking what memobank needs from the machine: git, SQLite and a folder for the cache.

MERGED Checking the memory stores. It is loaded only for a user or a project that uses memory.
"""

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing

from memobank.audit.replies import validation_report
from memobank.audit.report import make_report
from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import shell_command
from memobank.base.writing import read_if_present
from memobank.documents.registry import Registry
from memobank.git.settings import git_version
from memobank.memory.admin import OverviewReply, overview
from memobank.memory.entry import TEAM
from memobank.memory.session import Memory, joining_notice
from memobank.memory.store.repository import Store
from memobank.project import Project
from memobank.setup.client_diagnoses import PUT_ON_PATH, ClientDoctor, Diagnosis
from memobank.setup.git_hook import hook_path, manager_of, repositories_to_hook, runs_our_check
from memobank.setup.server_entry import PROGRAM
from memobank.setup.shared_files import ignored_files, project_files

OLDEST_GIT = [2, 31]

SYNC_COMMAND = "memobank memory sync"


def diagnose(project: Project, working_folder: str) -> Iterator[Diagnosis]:
    """Check everything. What depends on a part that has a fault is skipped."""
    git = diagnose_git(working_folder)
    yield git
    yield diagnose_cache(paths.cache_folder())

    try:
        registry = project.registry()
    except MemobankError as error:
        yield Diagnosis("fault", "registry", str(error))
        return
    yield from _diagnose_registry(registry)

    if git.status == "ok":
        yield _diagnose_documents(project)
        for top in repositories_to_hook(registry):
            yield _diagnose_git_hook(top)
        yield from _diagnose_shared_files(registry, working_folder)

    clients = ClientDoctor(registry)
    yield from clients.diagnose()
    if clients.has_memory_server or "memory" in registry.settings or os.path.isdir(paths.memory_folder()):
        yield from diagnose_memory(registry.root)


def _diagnose_registry(registry: Registry) -> Iterator[Diagnosis]:
    if registry.file:
        yield Diagnosis("ok", "registry", registry.file)
    else:
        yield Diagnosis(
            "note", "registry", f"there is none, so {registry.root} is one slice", "memobank init"
        )

    for slice_ in registry.slices:
        name = f"slice {slice_.name}"
        if not slice_.reachable:
            yield Diagnosis("fault", name, registry.why_missing(slice_))
        elif not slice_.top:
            yield Diagnosis("note", name, "it is not in git, so drift is unknown", "git init")


def _diagnose_documents(project: Project) -> Diagnosis:
    try:
        report = validation_report(project.read(make_report, ["validation"]))
    except MemobankError as error:
        return Diagnosis("fault", "documents", str(error))

    for problem in report["problems"]:
        if problem["level"] == "error":
            message = f"{problem['path']}: {problem['message']}"
            return Diagnosis("fault", "documents", message, "memobank validate")
    return Diagnosis("ok", "documents", f"{report['documents']:,} found, with no error")


def _diagnose_shared_files(registry: Registry, working_folder: str) -> Iterator[Diagnosis]:
    """An ignored file is no fault: all works on this machine, and someone may want it so."""
    name = "shared files"
    try:
        for ignored in ignored_files(project_files(registry, read_if_present), working_folder):
            yield Diagnosis("note", name, ignored.message, ignored.fix)
    except MemobankError as error:
        yield Diagnosis("fault", name, str(error))


def _diagnose_git_hook(top: str) -> Diagnosis:
    name = "git hook"
    try:
        path = hook_path(top)
    except MemobankError as error:
        return Diagnosis("fault", name, str(error))

    manager = manager_of(path, top)
    if manager and manager.runs_memobank(top):
        return Diagnosis("ok", name, f"{manager.name} runs it")
    if not runs_our_check(read_if_present(path)):
        return Diagnosis("note", name, f"commits in {top} are not checked", "memobank init")
    if not os.access(path, os.X_OK):
        fix = shell_command(["chmod", "+x", path])
        return Diagnosis("fault", name, f"git skips {path}, since it is not executable", fix)
    if not shutil.which(PROGRAM):
        return Diagnosis("fault", name, f"{path} cannot find memobank", PUT_ON_PATH)
    return Diagnosis("ok", name, path)


def diagnose_git(working_folder: str) -> Diagnosis:
    try:
        version = git_version(working_folder)
    except MemobankError as error:
        return Diagnosis("fault", "git", str(error))

    numbers = [int(number) for number in re.findall(r"\d+", version)]
    if numbers < OLDEST_GIT:
        return Diagnosis("fault", "git", f"{version} is too old", "install git 2.31 or later")
    return Diagnosis("ok", "git", version)


def diagnose_cache(folder: str) -> Diagnosis:
    if not _has_full_text_search():
        fix = "use a Python from python.org or uv"
        return Diagnosis("fault", "cache", "this Python's SQLite lacks FTS5", fix)

    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        message = f"{folder} cannot be written ({error.strerror}), so every call is slow"
        return Diagnosis("fault", "cache", message, "set MEMOBANK_CACHE_DIR to a folder of your own")
    return Diagnosis("ok", "cache", folder)


def _has_full_text_search() -> bool:
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite3.Error:
        return False
    return True


def diagnose_memory(root: str) -> Iterator[Diagnosis]:
    try:
        memory = Memory(root, may_push=False)
        report = overview(memory)
        notice = joining_notice(memory.worktree, _team_store(memory, report))
    except MemobankError as error:
        yield Diagnosis("fault", "memory", str(error))
        return

    for store in report["stores"]:
        name = f"{store['scope']} memory"
        if store["unpushed"]:
            yield Diagnosis("note", name, f"{store['unpushed']} commits are not pushed", SYNC_COMMAND)
        else:
            yield Diagnosis("ok", name, f"{store['path']}, with {store['entries']:,} entries")

    if notice:
        yield Diagnosis("note", "team memory", notice)
    elif not memory.user_stores().has(TEAM):
        message = "you have joined none, so what you save or send stays on this machine"
        yield Diagnosis("note", "team memory", message, "memobank memory init --repo URL")

    for warning in report.get("warnings", ()):
        if warning == notice:
            continue
        fix = SYNC_COMMAND if "remote" in warning else ""
        yield Diagnosis("fault", "memory", warning, fix)


def _team_store(memory: Memory, report: OverviewReply) -> Store | None:
    is_open = any(store["scope"] == TEAM for store in report["stores"])
    return memory.user_stores().open(TEAM) if is_open else None
