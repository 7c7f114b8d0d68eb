"""Telling a subagent's calls from its parent's, in a client that gives both the same session and no id.

The parent waits while its subagent works. So whatever comes between the start and the end of the tool call
that runs a subagent is that subagent's.
"""

import os
from contextlib import suppress

from memobank.hook.event import HookEvent
from memobank.hook.records import Records
from memobank.support import paths
from memobank.support.text import short_name


def with_subagent(event: HookEvent) -> HookEvent:
    """Note the start or the end of a subagent, and give an event the conversation that it belongs to."""
    records = Records(f"{paths.cache_folder()}/subagents")
    session = short_name(event.session)

    if event.tool in event.hooks.subagent_tools:
        name = session + short_name(repr(event.hooks.tool_arguments(event.payload)))
        if event.is_before_tool:
            with suppress(OSError):
                records.write(name, os.urandom(8).hex())
        else:
            records.remove(name)
        return event

    running = records.names(session)
    if event.name == event.hooks.stop_event:  # a call that was cancelled has had no end
        for name in running:
            records.remove(name)
    elif running:
        ids = [records.read(name) for name in running]
        # Of several subagents, any may have sent this. Rules then go once for each file.
        files = event.files if len(ids) > 1 else ""
        return event._replace(conversation=f"{event.session} {ids} {files}")
    return event
