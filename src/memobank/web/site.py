"""The read-only site: which address shows which page."""

from http import HTTPStatus

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from memobank.corpus.island import Island
from memobank.project import Project
from memobank.support.errors import MemobankError
from memobank.web import document_pages, lookup_page, memory_pages, pages
from memobank.web.not_found import NotFoundError
from memobank.web.rendering import render
from memobank.web.server import HOST
from memobank.web.views import NOT_FOUND_EXIT_CODE, View, Visit

# With any other name, a web page could read the project by pointing its own domain at this machine.
ALLOWED_HOSTS = [HOST, "localhost"]
HEADERS = {"X-Frame-Options": "DENY", "Cache-Control": "no-store"}


def build_app(project: Project, working_folder: str | None) -> Starlette:
    views = pages.VIEWS | document_pages.VIEWS | lookup_page.VIEWS | memory_pages.VIEWS
    routes = [_route(path, view, project, working_folder) for path, view in views.items()]
    routes.append(_route("/{other:path}", _no_such_page, project, working_folder))
    only_our_hosts = Middleware(TrustedHostMiddleware, allowed_hosts=ALLOWED_HOSTS)
    return Starlette(routes=routes, middleware=[only_our_hosts])


def _route(path: str, view: View, project: Project, working_folder: str | None) -> Route:
    """Answer GET requests for a path with a view, or with a page that shows the view's error."""

    def respond(request: Request) -> HTMLResponse:
        island = None
        try:
            island = project.island()
            visit = Visit(project, island, request.query_params, working_folder)
            return HTMLResponse(view(visit), headers=HEADERS)
        except NotFoundError as error:
            return HTMLResponse(error.html, HTTPStatus.NOT_FOUND, HEADERS)
        except MemobankError as error:
            return _error_response(error, island)

    return Route(path, respond)


def _no_such_page(visit: Visit) -> str:
    raise MemobankError("There is no such page.", exit_code=NOT_FOUND_EXIT_CODE)


def _error_response(error: MemobankError, island: Island | None) -> HTMLResponse:
    status = HTTPStatus.INTERNAL_SERVER_ERROR
    if error.exit_code == NOT_FOUND_EXIT_CODE:
        status = HTTPStatus.NOT_FOUND
    html = render("error", island, {"error": str(error)})
    return HTMLResponse(html, status, HEADERS)
