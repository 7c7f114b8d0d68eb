"""The doctor's whole round, and its checks of the registry, the documents and the git hook."""

import os
import shutil
from collections.abc import Iterator

from memobank.authoring.git_hook import hook_path, repositories_to_hook, runs_our_check
from memobank.authoring.hook_managers import manager_of
from memobank.authoring.server_entry import PROGRAM
from memobank.authoring.shared_files import ignored_files, project_files
from memobank.corpus.island import Island
from memobank.doctor.clients import ClientDoctor
from memobank.doctor.diagnosis import PUT_ON_PATH, Diagnosis
from memobank.doctor.machine import diagnose_cache, diagnose_git
from memobank.project import Project
from memobank.queries.reports import validation_report
from memobank.queries.run import make_report
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import shell_command
from memobank.support.writing import read_if_present


def diagnose(project: Project, working_folder: str) -> Iterator[Diagnosis]:
    """Check everything. What depends on a part that has a fault is skipped."""
    git = diagnose_git(working_folder)
    yield git
    yield diagnose_cache(paths.cache_folder())

    try:
        island = project.island()
    except MemobankError as error:
        yield Diagnosis("fault", "registry", str(error))
        return
    yield from _diagnose_registry(island)

    if git.status == "ok":
        yield _diagnose_documents(project)
        for top in repositories_to_hook(island):
            yield _diagnose_git_hook(top)
        yield from _diagnose_shared_files(island, working_folder)

    clients = ClientDoctor(island)
    yield from clients.diagnose()
    if clients.has_memory_server or "memory" in island.settings or os.path.isdir(paths.memory_folder()):
        from memobank.doctor.memory import diagnose_memory

        yield from diagnose_memory(island.root)


def _diagnose_registry(island: Island) -> Iterator[Diagnosis]:
    if island.registry:
        yield Diagnosis("ok", "registry", island.registry)
    else:
        yield Diagnosis("note", "registry", f"there is none, so {island.root} is one slice", "memobank init")

    for slice_ in island.slices:
        name = f"slice {slice_.name}"
        if not slice_.reachable:
            yield Diagnosis("fault", name, island.why_missing(slice_))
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


def _diagnose_shared_files(island: Island, working_folder: str) -> Iterator[Diagnosis]:
    """An ignored file is no fault: all works on this machine, and someone may want it so."""
    name = "shared files"
    try:
        for ignored in ignored_files(project_files(island, read_if_present), working_folder):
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
