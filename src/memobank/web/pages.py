"""The pages as text. The server and the one-file report share them, and differ only in their links."""

import base64
import hashlib
import os
import zlib
from collections import Counter
from functools import cache
from typing import Any
from urllib.parse import unquote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from memobank.checks.backlog import WINDOW_DAYS
from memobank.checks.drift import next_step
from memobank.corpus.island import Island
from memobank.corpus.workspace import Workspace
from memobank.git.snapshot import today
from memobank.model.document import Document
from memobank.queries.dashboard import Dashboard
from memobank.support import paths
from memobank.web import prose
from memobank.web.treemap import treemap

FINDINGS_PER_PAGE = 25


class Pages:
    def __init__(self, workspace: Workspace, *, is_one_file: bool = False) -> None:
        self._catalog, self._island, self._is_one_file = workspace.catalog, workspace.island, is_one_file
        self._dashboard = Dashboard(workspace)

    def overview(self) -> dict[str, Any]:
        overview = self._dashboard.overview()
        return {"overview": overview, "file_counts": Counter(overview.files.values())}

    def findings(self, page: int = 1) -> dict[str, Any]:
        found = self._dashboard.findings
        last = max(-(-len(found) // FINDINGS_PER_PAGE), 1)
        page = min(max(page, 1), last)
        shown = found if self._is_one_file else found[(page - 1) * FINDINGS_PER_PAGE :][:FINDINGS_PER_PAGE]
        return {
            "exhibits": [self._dashboard.exhibit(judged) for judged in shown],
            "checked": len(self._dashboard.judged),
            "finding_count": len(found),
            "page": page,
            "last_page": 1 if self._is_one_file else last,
        }

    def documents(self) -> dict[str, Any]:
        ordered = sorted(self._catalog, key=lambda doc: (not doc.is_live, doc.is_rule_file, doc.id))
        return {
            "documents": [(doc, self._dashboard.state_of(doc)) for doc in ordered],
            "faults": self._catalog.faults,
        }

    def document(self, name: str) -> dict[str, Any]:
        return {"profile": self._dashboard.profile(self._catalog.find(name))}

    def report(self) -> dict[str, Any]:
        profiles = [self._dashboard.profile(document) for document in self._catalog]
        return self.overview() | self.findings() | self.documents() | {"profiles": profiles, "today": today()}

    def helpers(self) -> dict[str, Any]:
        return {"is_one_file": self._is_one_file, "link_to": self._link_to, "body_of": self._body_of}

    def _link_to(self, path: str) -> str:
        """`path` is as replies give it."""
        return f"#doc-{zlib.crc32(path.encode()):08x}" if self._is_one_file else document_url(path)

    def _body_of(self, document: Document, body: str) -> Markup:
        def relink(target: str) -> str:
            if not (name := unquote(target.partition("#")[0].partition("?")[0])):
                return target
            path = paths.join(self._island.root if name[0] == "/" else paths.parent(document.path), name)
            if path in self._catalog:
                return self._link_to(self._island.shown(path))
            return target if self._is_one_file else f"/lookup?{urlencode({'path': self._island.shown(path)})}"

        return prose.render(body, relink, title=document.title, below=1 + self._is_one_file)


def has_memory() -> bool:
    return any(
        os.path.exists(f"{paths.memory_folder()}/{name}") for name in ("personal", "team", "config.json")
    )


def document_url(path: str) -> str:
    return f"/document?{urlencode({'id': path})}"


def render(template: str, island: Island | None, values: dict[str, Any]) -> str:
    common: dict[str, Any] = {
        "name": island.name if island else "memobank",
        "shown": island.shown if island else str,
    }
    common |= {
        "is_one_file": False,
        "link_to": document_url,
        "has_memory": has_memory() and template != "report",
    }
    return paths.printable(_templates().get_template(f"{template}.html").render(common | values))


def report(workspace: Workspace) -> str:
    pages = Pages(workspace, is_one_file=True)
    return render("report", workspace.island, pages.report() | pages.helpers())


@cache
def _templates() -> Environment:
    loader = PackageLoader("memobank.web")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    style, script = (
        loader.get_source(templates, name)[0].replace("\r", "") for name in ("style.css", "pages.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # The second line of defence: only our own script runs, and nothing is fetched from elsewhere.
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'; img-src data:;"
        " connect-src 'self'; form-action 'self'; base-uri 'none'"
    )
    templates.globals |= {"style": Markup(style), "script": Markup(script), "policy": policy}
    templates.globals |= {"treemap": treemap, "next_step": next_step, "backlog_days": WINDOW_DAYS}
    templates.filters |= {"with_code": prose.with_code, "markdown": prose.render, "number": "{:,}".format}
    return templates
