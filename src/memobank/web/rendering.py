"""Filling the HTML templates. Every value is escaped, except the `Markup` that `prose` makes."""

import base64
import hashlib
import os
from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from memobank.audit.backlog import WINDOW_DAYS
from memobank.base import paths
from memobank.base.text import plural
from memobank.base.tuples import NamedTuple
from memobank.documents.registry import Registry
from memobank.project import Project
from memobank.web import prose
from memobank.web.dashboard import NOT_QUOTED
from memobank.web.links import SITE, Links
from memobank.web.lists import ROWS_AT_ONCE
from memobank.web.treemap import treemap

MEMORY_FOLDER_CONTENT = ("personal", "team", "config.json")

NOT_FOUND_EXIT_CODE = 1  # a `MemobankError` with this code gives a 404


TemplateValues = dict[str, object]


class Visit(NamedTuple):
    """One request. It sees the project as it is at that moment."""

    project: Project
    registry: Registry
    query: Mapping[str, str]


def render(
    template: str, title: str, registry: Registry | None, values: Mapping[str, object], links: Links = SITE
) -> str:
    """Fill a template, inside the frame of `base.html`. `registry` is None if the project cannot be read."""
    all_values: dict[str, object] = {
        "page_template": f"{template}.html",
        "page_title": title,
        "name": "memobank",
        "is_one_file": links.is_one_file,
        "links": links,
        "has_memory": has_memory(),
    }
    if registry:
        all_values["name"] = registry.name
        all_values["shown"] = registry.shown
    all_values.update(values)

    html = _environment().get_template("base.html").render(all_values)
    return paths.printable(html)


def has_memory() -> bool:
    """Whether this user has set memory up. Opening it to find out would create a store."""
    folder = paths.memory_folder()
    return any(os.path.exists(f"{folder}/{name}") for name in MEMORY_FOLDER_CONTENT)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("memobank.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = _read_assets(environment, "js")
    environment.globals.update(
        style=Markup(_read_assets(environment, "css")),
        script=Markup(script),
        policy=_content_security_policy(script),
        treemap=treemap,
        not_quoted=NOT_QUOTED,
        rows_at_once=ROWS_AT_ONCE,
        backlog_days=WINDOW_DAYS,
    )
    environment.filters.update(
        with_code=prose.with_code,
        number="{:,}".format,
        plural=plural,
    )
    return environment


def _read_assets(environment: Environment, ending: str) -> str:
    """Join the scripts or the styles, in the order of their names. `base` has what all pages share."""
    assert environment.loader
    names = environment.list_templates(extensions=[ending])
    text = "\n".join(environment.loader.get_source(environment, name)[0] for name in names)
    return text.replace("\r", "")  # a browser drops these before it checks the script's hash


def _content_security_policy(script: str) -> str:
    """Let the browser run only our script and load nothing from elsewhere, in case escaping ever fails."""
    digest = hashlib.sha256(script.encode()).digest()
    script_hash = base64.b64encode(digest).decode()
    directives = [
        "default-src 'none'",
        "style-src 'unsafe-inline'",
        f"script-src 'sha256-{script_hash}'",
        "img-src data:",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
    ]
    return "; ".join(directives)
