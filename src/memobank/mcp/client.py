"""Speaking to a server of ours the way a client does."""

import asyncio
import os
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from memobank.support.errors import MemobankError

T = TypeVar("T")
HANDSHAKE_SECONDS = 60


def with_server(
    command: Sequence[str], folder: str, work: Callable[[Client], Awaitable[T]], seconds: float | None = None
) -> T:
    launch = StdioServerParameters(
        command=command[0], args=list(command[1:]), cwd=folder, env=dict(os.environ)
    )
    with tempfile.TemporaryFile("w+", errors="replace") as log:

        async def session() -> T:
            async with asyncio.timeout(seconds), Client(stdio_client(launch, errlog=log)) as client:
                return await work(client)

        try:
            return asyncio.run(session())
        except Exception as error:
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            if isinstance(cause, MemobankError):
                raise cause from None
            log.seek(0)
            said = "".join(log.read().strip().splitlines()[-1:]) or repr(cause)
            raise MemobankError(f"the server did not answer: {said}") from None


async def call(client: Client, tool: str, **arguments: Any) -> dict[str, Any]:
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise MemobankError(getattr(result.content[0], "text", f"{tool} failed"))
    return dict(result.structured_content)


def handshake(command: Sequence[str], folder: str, probe: str) -> int:
    """How many tools the server offers, once the tool `probe` has answered."""

    async def count_tools(client: Client) -> int:
        if probe:
            await call(client, probe)
        return len((await client.list_tools()).tools)

    return with_server(command, folder, count_tools, HANDSHAKE_SECONDS)
