"""The pages about the corpus. The site and the one-file report share them, and differ in their links."""

import math
import zlib
from collections import Counter
from collections.abc import Callable
from urllib.parse import unquote, urlencode

from markupsafe import Markup

from memobank.front_end_bank import FrontEndBank
from memobank.model.document import Document
from memobank.queries.dashboard import Dashboard
from memobank.support import paths
from memobank.support.clock import today
from memobank.web import prose
from memobank.web.rendering import document_url, render

FINDINGS_PER_PAGE = 25

TemplateValues = dict[str, object]


def render_page(bank: FrontEndBank, page: Callable[["Pages"], str], *, is_one_file: bool = False) -> str:
    """Read the project as it is now, and give the HTML of one of its pages."""

    return bank.with_dashboard(lambda dashboard: page(Pages(dashboard, is_one_file)))


class Pages:
    """Each public method gives the HTML of one page. `render_page` makes an instance."""

    def __init__(self, dashboard: Dashboard, is_one_file: bool) -> None:
        catalog = dashboard.catalog
        self._dashboard = dashboard
        self._island = catalog.island
        self._is_one_file = is_one_file
        self._documents = {document.path: document for document in catalog}
        self._faults = catalog.faults
        self._find_document = catalog.find

    def overview(self) -> str:
        return self._render("overview", self._overview_values())

    def findings(self, page: int) -> str:
        return self._render("findings", self._findings_values(page))

    def documents(self) -> str:
        return self._render("documents", self._documents_values())

    def document(self, name: str) -> str:
        """The page of one document, by id, `kind:id` or path."""
        profile = self._dashboard.profile(self._find_document(name))
        return self._render("document", {"profile": profile})

    def report(self) -> str:
        """All other pages in one."""
        values = self._overview_values()
        values.update(self._findings_values(page=1))
        values.update(self._documents_values())
        values["profiles"] = [self._dashboard.profile(document) for document in self._documents.values()]
        values["today"] = today()
        return self._render("report", values)

    def _overview_values(self) -> TemplateValues:
        overview = self._dashboard.overview()
        return {"overview": overview, "file_counts": Counter(overview.files.values())}

    def _findings_values(self, page: int) -> TemplateValues:
        findings = self._dashboard.not_fresh()
        if self._is_one_file or not findings:
            page = 1
            last_page = 1
            shown = findings
        else:
            last_page = math.ceil(len(findings) / FINDINGS_PER_PAGE)
            page = min(max(page, 1), last_page)
            start = (page - 1) * FINDINGS_PER_PAGE
            shown = findings[start : start + FINDINGS_PER_PAGE]

        return {
            "exhibits": [self._dashboard.exhibit(verdict) for verdict in shown],
            "checked": len(self._dashboard.verdicts),
            "finding_count": len(findings),
            "page": page,
            "last_page": last_page,
        }

    def _documents_values(self) -> TemplateValues:
        rows = []
        for document in sorted(self._documents.values(), key=_live_specs_first):
            rows.append((document, self._dashboard.state_of(document)))
        return {"documents": rows, "faults": self._faults}

    def _render(self, template: str, values: TemplateValues) -> str:
        values["is_one_file"] = self._is_one_file
        values["link_to"] = self._link_to
        values["body_of"] = self._body_of
        return render(template, self._island, values)

    def _link_to(self, path: str) -> str:
        """The link to a document. `path` is as replies give it."""
        if self._is_one_file:
            return f"#doc-{zlib.crc32(path.encode()):08x}"
        return document_url(path)

    def _body_of(self, document: Document, body: str) -> Markup:
        return prose.render(
            body,
            lambda target: self._relink(target, document),
            title=document.title,
            below=2 if self._is_one_file else 1,
        )

    def _relink(self, target: str, document: Document) -> str:
        """Point a document's relative link at our own page for the file that it names."""
        without_anchor, _, _ = target.partition("#")
        without_query, _, _ = without_anchor.partition("?")
        written = unquote(without_query)
        if not written:
            return target

        folder = paths.parent(document.path)
        if written.startswith("/"):
            folder = self._island.root
        file = paths.join(folder, written)

        if file in self._documents:
            return self._link_to(self._island.shown(file))
        if self._is_one_file:
            return target
        return "/lookup?" + urlencode({"path": self._island.shown(file)})


def _live_specs_first(document: Document) -> tuple[bool, bool, str]:
    return not document.is_live, document.is_rule_file, document.id
