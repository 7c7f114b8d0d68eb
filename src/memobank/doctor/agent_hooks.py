"""Checking a client's agent hook. Its command hides every fault from the client, so only we can tell."""

import shutil
from collections.abc import Iterator
from contextlib import suppress

from memobank.authoring.hook_command import may_run_our_hook
from memobank.authoring.hook_entry import HookEntries, HookHandler
from memobank.authoring.plugin import command_in, plugin_text
from memobank.authoring.server_entry import PROGRAM
from memobank.authoring.settings_text import SettingsText, parse_settings
from memobank.clients import hooks_by_client
from memobank.clients.base import Hooks
from memobank.doctor.client_file import ClientFile
from memobank.doctor.diagnosis import PUT_ON_PATH, Diagnosis
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import unix_line_ends
from memobank.support.writing import read_if_present


def diagnose_hooks(file: ClientFile, hooks: Hooks, settings: SettingsText) -> Iterator[Diagnosis]:
    entries = HookEntries(settings, hooks, file.path)
    handlers = entries.handlers()
    if not handlers:
        return

    command = handlers[0].command
    fault = _fault_of_program(file, command.program)
    if fault is None and command.call.split()[-1] not in hooks_by_client():
        message = "its agent hook names no client that we know"
        fault = Diagnosis("fault", file.label, message, f"{file.reinstall_command} --hooks")
    yield fault or _state_of_review(file, hooks, handlers)

    before = settings.text
    entries.upgrade()
    if settings.text != before:
        yield _upgrade_is_due(file)
    is_only_at_root = file.is_in_project and file.client.reads_only_at_root
    if is_only_at_root and not may_run_our_hook(read_if_present(hooks.settings_file(None))):
        flags = " ".join(["--hooks", *(flag for flag in command.flags() if "=" not in flag)])
        message = (
            f"it reads these {file.client.reads_only_at_root} only when it is started in the root folder"
        )
        yield Diagnosis("note", file.label, message, f"for any folder: {file.install_command} --user {flags}")


def diagnose_plugin(file: ClientFile, hooks: Hooks, data: bytes) -> Iterator[Diagnosis]:
    command = command_in(data)
    if command:
        yield _fault_of_program(file, command[0]) or Diagnosis("ok", file.label, "it runs the agent hook")
        if unix_line_ends(data) != plugin_text(hooks, command):
            yield _upgrade_is_due(file)


def _fault_of_program(file: ClientFile, program: str) -> Diagnosis | None:
    has_variable = "$" in program  # only the client knows its value
    if has_variable or shutil.which(program):
        return None
    fix = PUT_ON_PATH if program == PROGRAM else f"{file.reinstall_command} --hooks"
    return Diagnosis("fault", file.label, f"its agent hook cannot find {program}", fix)


def _state_of_review(file: ClientFile, hooks: Hooks, handlers: list[HookHandler]) -> Diagnosis:
    if not hooks.needs_review:
        return Diagnosis("ok", file.label, "it runs the agent hook")

    unreviewed = [handler.event for handler in handlers]
    user_file = file.client.server_files(None)[0]
    with suppress(OSError, MemobankError):
        settings = parse_settings(user_file, paths.read_bytes(user_file)).load()
        unreviewed = [
            each.event
            for each in handlers
            if not hooks.is_reviewed(settings, file.path, each.event, each.place)
        ]

    if unreviewed:
        message = f"it skips the agent hook until you have reviewed it ({', '.join(unreviewed)})"
        return Diagnosis("note", file.label, message, f"start {file.client_name}, and review it with /hooks")
    return Diagnosis(
        "ok", file.label, "its agent hook has been reviewed; any change to it needs a new review"
    )


def _upgrade_is_due(file: ClientFile) -> Diagnosis:
    return Diagnosis(
        "note", file.label, "its agent hook is due for an upgrade", f"{file.install_command} --hooks"
    )
