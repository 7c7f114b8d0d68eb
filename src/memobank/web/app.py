"""The read-only site on 127.0.0.1."""

import os
import socket
from collections.abc import Callable
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from memobank.bank import Bank
from memobank.corpus.workspace import Workspace
from memobank.project import Project
from memobank.support.errors import MemobankError
from memobank.web.pages import Pages, has_memory, render

HOST = "127.0.0.1"
HEADERS = {"X-Frame-Options": "DENY", "Cache-Control": "no-store"}
View = Callable[[QueryParams], dict[str, Any]]


def build_app(project: Project, bank: Bank) -> Starlette:
    def from_pages(view: Callable[[Pages, QueryParams], dict[str, Any]]) -> View:
        def values(workspace: Workspace, query: QueryParams) -> dict[str, Any]:
            pages = Pages(workspace)
            return view(pages, query) | pages.helpers()

        return lambda query: project.ask(lambda workspace: values(workspace, query))

    def look_up(query: QueryParams) -> dict[str, Any]:
        path, words = query.get("path", "").strip(), query.get("q", "").strip()
        found: dict[str, Any] = {"path": path, "words": words, "error": ""}
        try:
            if path:
                found |= {"resolved": bank.resolve_path(path), "context": bank.compose_context(path=path)}
            if words:
                found |= {"live": bank.search_live(words), "archive": bank.search_archive(words, limit=5)}
        except MemobankError as error:
            found["error"] = str(error)
        return found

    def memory(_: QueryParams) -> dict[str, Any]:
        if not has_memory():
            raise MemobankError("There is no memory store; `memobank memory init` makes one.", exit_code=1)
        from memobank.memory.session import Memory
        from memobank.memory.upkeep import overview

        return {"memory": overview(Memory(project.island().root, may_push=False))}

    def route(path: str, template: str, view: View) -> Route:
        def respond(request: Request) -> HTMLResponse:
            island = None
            try:
                island = project.island()
                return HTMLResponse(render(template, island, view(request.query_params)), headers=HEADERS)
            except MemobankError as error:
                status = 404 if error.exit_code == 1 else 500
                return HTMLResponse(render("error", island, {"error": str(error)}), status, HEADERS)

        return Route(path, respond)

    routes = [
        route("/", "overview", from_pages(lambda pages, _: pages.overview())),
        route("/findings", "findings", from_pages(lambda pages, query: pages.findings(_page_number(query)))),
        route("/documents", "documents", from_pages(lambda pages, _: pages.documents())),
        route("/document", "document", from_pages(lambda pages, query: pages.document(query.get("id", "")))),
        route("/lookup", "lookup", look_up),
        route("/memory", "memory", memory),
        route("/{other:path}", "error", _no_such_page),
    ]
    # Any other name would let a web page read the project, by pointing its own domain here.
    return Starlette(
        routes=routes, middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])]
    )


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise MemobankError(
            f"cannot use port {port} ({cause}); choose another with --port, or 0 for any"
        ) from None


def serve(app: Starlette, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off")).run([listener])


def _page_number(query: QueryParams) -> int:
    return int(text[:6]) if (text := query.get("page", "")).isdecimal() else 1


def _no_such_page(_: QueryParams) -> dict[str, Any]:
    raise MemobankError("There is no such page.", exit_code=1)
