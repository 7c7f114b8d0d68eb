"""Starting one of our servers, and talking to it the way an MCP client does."""

import asyncio
import os
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TextIO, TypeVar

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from memobank.base.errors import MemobankError

T = TypeVar("T")


def with_server(
    command: Sequence[str], folder: str, work: Callable[[Client], Awaitable[T]], seconds: float | None = None
) -> T:
    """Start a server in `folder`, run `work` with a client for it, and stop the server.

    Every failure becomes a `MemobankError`, also when the whole takes longer than `seconds`.
    """
    program, *arguments = command
    environment = os.environ | {"PYTHONSAFEPATH": "1"}  # or `python -m` would import the project's files
    launch = StdioServerParameters(command=program, args=arguments, cwd=folder, env=environment)

    async def connect_and_work(log: TextIO) -> T:
        async with asyncio.timeout(seconds), Client(stdio_client(launch, errlog=log)) as client:
            return await work(client)

    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            return asyncio.run(connect_and_work(log))
        except Exception as error:
            raise _explain(error, log) from None


async def call(client: Client, tool: str, **arguments: object) -> dict[str, Any]:
    """Call a tool and give its reply. A refusal raises `MemobankError` with the server's message."""
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        message = getattr(result.content[0], "text", f"{tool} failed")
        raise MemobankError(message)
    return dict(result.structured_content)


def _explain(error: BaseException, log: TextIO) -> MemobankError:
    """Find the cause of a failure: our own error, else the last line that the server logged."""
    while isinstance(error, BaseExceptionGroup):  # each task group of the SDK wraps it once
        error = error.exceptions[0]
    if isinstance(error, MemobankError):
        return error

    log.seek(0)
    lines = log.read().strip().splitlines()
    cause = lines[-1] if lines else repr(error)
    return MemobankError(f"the server did not answer: {cause}")
