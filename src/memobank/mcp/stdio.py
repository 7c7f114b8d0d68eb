"""Serving on stdio to a client that changes its protocol.

A client opens with `server/discover`. If we start too slowly to answer, it falls back to `initialize`, which
the SDK refuses on a connection that has seen the newer protocol. So that request opens a new connection.
"""

from typing import Any

import anyio
from anyio.abc import ObjectReceiveStream
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception


async def serve_on_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (from_client, to_client), to_client:
        fallback = await _serve_connection(server, from_client, to_client, opening=None)
        if fallback:
            await _serve_connection(server, from_client, to_client, opening=fallback)


async def _serve_connection(
    server: Server[Any], from_client: Any, to_client: Any, opening: Incoming | None
) -> Incoming | None:
    """Serve until the client leaves or falls back. In the second case, give its `initialize`."""
    to_server, server_input = anyio.create_memory_object_stream[Incoming]()
    server_output, from_server = anyio.create_memory_object_stream[SessionMessage]()
    fallback = None
    async with anyio.create_task_group() as tasks, to_server:
        tasks.start_soon(server.run, server_input, server_output, server.create_initialization_options())
        tasks.start_soon(_pass_on, from_server, to_client)
        if opening:
            await to_server.send(opening)

        has_discovered = False
        async for message in from_client:
            method = getattr(getattr(message, "message", None), "method", "")
            if method == "initialize" and has_discovered and not opening:
                fallback = message
                break
            has_discovered = has_discovered or method == "server/discover"
            await to_server.send(message)
    return fallback


async def _pass_on(from_server: ObjectReceiveStream[SessionMessage], to_client: Any) -> None:
    """The server closes its stream when its connection ends. The client's must stay open."""
    async with from_server:
        async for message in from_server:
            await to_client.send(message)
