"""Telling someone that their memory is not the one that the project's team shares."""

from memobank.memory.codebase import Codebase
from memobank.memory.store.repository import Store
from memobank.memory.store.urls import is_same_remote
from memobank.support.credentials import redact
from memobank.support.text import one_line, shell_command


def joining_notice(codebase: Codebase, team_store: Store | None) -> str:
    """The result is empty if the registry names no remote, or if that is the team store's."""
    settings = codebase.settings
    if settings.fault:
        return f"the registry's `memory` was not read: {settings.fault}"
    if not settings.remote:
        return ""

    remote = redact(settings.remote)
    if team_store is None:
        command = shell_command(["memobank", "memory", "init", f"--repo={remote}"])
        return one_line(
            "you have not joined this project's team memory, so you see none of it, and what you save or send"
            f" stays on this machine; a person can join with: {command}"
        )
    if is_same_remote(team_store.remote_url(), settings.remote):
        return ""
    return one_line(
        f"this project's team memory is {remote}, but your team store is"
        f" {redact(team_store.remote_url()) or team_store.top}, and team entries go there;"
        " to join both, set MEMOBANK_MEMORY_DIR to another folder for this project"
    )
