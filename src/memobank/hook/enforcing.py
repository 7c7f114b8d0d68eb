"""The agent's loop: deny what a check forbids, tell the agent what it has broken, and send it back for that.

This file finds out whether an event concerns a check, and is quick to load. `judging.py` does the rest.
"""

from typing import TYPE_CHECKING

from memobank.hook import shell
from memobank.hook.command_checks import command_checks, forget_command_checks
from memobank.hook.event import HookEvent
from memobank.hook.records import Records
from memobank.support import paths
from memobank.support.lazy import LazyModule
from memobank.support.text import short_name

if TYPE_CHECKING:
    from memobank.hook import judging, ledger, lookup
else:
    judging = LazyModule("memobank.hook.judging")
    ledger = LazyModule("memobank.hook.ledger")
    lookup = LazyModule("memobank.hook.lookup")

DENIED_COMMAND = "This command was not run. It breaks a rule of this project, so a retry is denied too."


def before_command(event: HookEvent, registry_name: str) -> str:
    """Give the reason to deny the command, if there is one."""
    checks = command_checks(event, registry_name)
    denials = checks.denials(event.command)
    if denials:
        return "\n\n".join([DENIED_COMMAND, *denials])[: event.hooks.max_characters]

    if checks.watches_files and event.session and not shell.only_reads(event.command):
        start = ledger.Start(checks.folder, checks.registry)
        _calls().write(_call_name(event), [start, judging.before_command(start)])
    return ""


def before_edit(event: HookEvent, located: "lookup.LocatedFiles") -> str:
    """Give the reason to deny the edit, if there is one."""
    denial, before = judging.before_edit(event, located)
    if before and event.session and not denial:
        _calls().write(_call_name(event), [located.start, before])
    return denial


def after_tool(event: HookEvent) -> str:
    """Say which violations the call has made. With no record from before it, none is known to be its own."""
    if ".md" in f"{event.command or event.files}" and (event.is_edit or not shell.only_reads(event.command)):
        forget_command_checks()  # the agent may have written a new rule file

    record = _calls().take(_call_name(event))
    if record is None:
        return ""
    start, before = record
    return judging.after_tool(event, ledger.Start(*start), before)


def at_stop(event: HookEvent) -> str:
    """Give the reason to send the agent back, if there is one."""
    made = ledger.Ledger(event.session, paths.cache_folder())
    if not event.session or not made.by_project():
        return ""
    return judging.at_stop(event, made)


def _calls() -> Records:
    return Records(f"{paths.cache_folder()}/calls")


def _call_name(event: HookEvent) -> str:
    """Not every client gives a call an id."""
    call = event.payload.get("tool_use_id") or event.command or event.files
    return short_name(repr((event.session, event.payload.get("agent_id"), call)))
