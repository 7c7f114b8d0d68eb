"""Serving the site to this machine only."""

import os
import socket

import uvicorn
from starlette.applications import Starlette

from memobank.support.errors import MemobankError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Open the port, or any free one for 0. A browser that connects now waits until `serve` runs."""
    try:
        return socket.create_server((HOST, port))
    except OverflowError as error:
        cause = str(error)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
    raise MemobankError(f"cannot use port {port} ({cause}); choose another with --port, or 0 for any")


def address_of(listener: socket.socket) -> str:
    _, port = listener.getsockname()
    return f"http://{HOST}:{port}/"


def serve(app: Starlette, listener: socket.socket) -> None:
    """Answer requests until the process is interrupted."""
    config = uvicorn.Config(app, log_level="warning", lifespan="off")
    uvicorn.Server(config).run([listener])
