"""Serving the site to this machine only.

MERGED The read-only site: which address shows which page.
"""

import os
import socket
from http import HTTPStatus

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from memobank.base.errors import MemobankError
from memobank.documents.registry import Registry
from memobank.project import Project
from memobank.web import document_page, lookup_page, memory_pages, pages
from memobank.web.file_page import NotFoundError
from memobank.web.rendering import NOT_FOUND_EXIT_CODE, View, Visit, render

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


# With any other name, a web page could read the project by pointing its own domain at this machine.
ALLOWED_HOSTS = [HOST, "localhost"]
HEADERS = {"X-Frame-Options": "DENY", "Cache-Control": "no-store"}


def build_app(project: Project, working_folder: str | None) -> Starlette:
    views = pages.VIEWS | document_page.VIEWS | lookup_page.VIEWS | memory_pages.VIEWS
    routes = [_route(path, view, project, working_folder) for path, view in views.items()]
    routes.append(_route("/{other:path}", _no_such_page, project, working_folder))
    only_our_hosts = Middleware(TrustedHostMiddleware, allowed_hosts=ALLOWED_HOSTS)
    return Starlette(routes=routes, middleware=[only_our_hosts])


def _route(path: str, view: View, project: Project, working_folder: str | None) -> Route:
    """Answer GET requests for a path with a view, or with a page that shows the view's error."""

    def respond(request: Request) -> HTMLResponse:
        registry = None
        try:
            registry = project.registry()
            visit = Visit(project, registry, request.query_params, working_folder)
            return HTMLResponse(view(visit), headers=HEADERS)
        except NotFoundError as error:
            return HTMLResponse(error.html, HTTPStatus.NOT_FOUND, HEADERS)
        except MemobankError as error:
            return _error_response(error, registry)

    return Route(path, respond)


def _no_such_page(visit: Visit) -> str:
    raise MemobankError("There is no such page.", exit_code=NOT_FOUND_EXIT_CODE)


def _error_response(error: MemobankError, registry: Registry | None) -> HTMLResponse:
    status = HTTPStatus.INTERNAL_SERVER_ERROR
    if error.exit_code == NOT_FOUND_EXIT_CODE:
        status = HTTPStatus.NOT_FOUND
    html = render("error", registry, {"error": str(error)})
    return HTMLResponse(html, status, HEADERS)
