"""The read-only site: which address shows which page, served to this machine only."""

import errno
import socket
from collections.abc import Callable
from functools import partial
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
from memobank.web.document_page import document_page, documents_page
from memobank.web.file_page import NotFoundError, file_page
from memobank.web.findings_page import evidence_page, findings_page
from memobank.web.lookup_page import lookup_page
from memobank.web.overview_page import overview_page
from memobank.web.rendering import NOT_FOUND_EXIT_CODE, Visit, has_memory, render
from memobank.web.rules_page import rules_page

HOST = "127.0.0.1"
# With any other name, a web page could read the project by pointing its own domain at this machine.
ALLOWED_HOSTS = [HOST, "localhost"]
HEADERS = {"X-Frame-Options": "DENY", "Cache-Control": "no-store"}

View = Callable[[Visit], str]  # gives the HTML of one page

VIEWS: dict[str, View] = {
    "/": lambda visit: visit.project.read(overview_page),
    "/findings": lambda visit: visit.project.read(findings_page),
    "/finding": lambda visit: visit.project.read(evidence_page, visit.query.get("id", "")),
    "/rules": lambda visit: visit.project.read(rules_page),
    "/documents": lambda visit: visit.project.read(documents_page),
    "/document": lambda visit: visit.project.read(document_page, visit.query.get("id", "")),
    "/file": lambda visit: visit.project.read(
        file_page, visit.query.get("path", ""), "plain" in visit.query, reach="recent"
    ),
    "/lookup": lookup_page,
}
MEMORY_PAGES = ("/memory", "/memory/entries", "/memory/entry", "/memory/activity")


def build_app(project: Project) -> Starlette:
    views = VIEWS | {path: partial(_memory_page, path) for path in MEMORY_PAGES}
    routes = [_route(path, view, project) for path, view in views.items()]
    routes.append(_route("/{other:path}", _no_such_page, project))
    only_our_hosts = Middleware(TrustedHostMiddleware, allowed_hosts=ALLOWED_HOSTS)
    return Starlette(routes=routes, middleware=[only_our_hosts])


def listen(port: int) -> socket.socket:
    """Open the port, or any free one for 0. A browser that connects now waits until `serve` runs."""
    try:
        return socket.create_server((HOST, port))
    except OverflowError as error:
        cause = str(error)
    except OSError as error:
        cause = "it is already in use" if error.errno == errno.EADDRINUSE else error.strerror or str(error)
    raise MemobankError(f"cannot use port {port} ({cause}); choose another with --port, or 0 for any")


def address_of(listener: socket.socket) -> str:
    _, port = listener.getsockname()
    return f"http://{HOST}:{port}/"


def serve(app: Starlette, listener: socket.socket) -> None:
    """Answer requests until the process is interrupted."""
    config = uvicorn.Config(app, log_level="warning", lifespan="off")
    uvicorn.Server(config).run([listener])


def _route(path: str, view: View, project: Project) -> Route:
    """Answer GET requests for a path with a view, or with a page that shows the view's error."""

    def respond(request: Request) -> HTMLResponse:
        registry = None
        try:
            registry = project.registry()
            visit = Visit(project, registry, request.query_params)
            return HTMLResponse(view(visit), headers=HEADERS)
        except NotFoundError as error:
            return HTMLResponse(error.html, HTTPStatus.NOT_FOUND, HEADERS)
        except MemobankError as error:
            return _error_response(error, registry)

    return Route(path, respond)


def _memory_page(path: str, visit: Visit) -> str:
    if not has_memory():
        message = "There is no memory store; `memobank memory init` makes one."
        raise MemobankError(message, exit_code=NOT_FOUND_EXIT_CODE)
    from memobank.web import memory_pages

    return memory_pages.VIEWS[path](visit)


def _no_such_page(visit: Visit) -> str:
    raise MemobankError("There is no such page.", exit_code=NOT_FOUND_EXIT_CODE)


def _error_response(error: MemobankError, registry: Registry | None) -> HTMLResponse:
    status = HTTPStatus.INTERNAL_SERVER_ERROR
    if error.exit_code == NOT_FOUND_EXIT_CODE:
        status = HTTPStatus.NOT_FOUND
    html = render("error", "Error", registry, {"error": str(error)})
    return HTMLResponse(html, status, HEADERS)
