"""A team's own JSON Schema for headers."""

import json
from collections.abc import Iterator
from typing import Any

import referencing
from jsonschema import SchemaError
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for
from referencing.exceptions import Unresolvable

from memobank.base.errors import MemobankError
from memobank.base.findings import Finding
from memobank.base.text import read_text
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Content, Document
from memobank.documents.registry import Registry

NORMALISED_KEYS = ("kind", "status", "last_reviewed", "valid_until")


class TeamSchema(NamedTuple):
    path: str
    shown_path: str
    validator: Validator

    def findings(self, document: Document, content: Content) -> Iterator[Finding]:
        try:
            errors = list(self.validator.iter_errors(_normalised_header(document, content)))
        except Unresolvable as error:
            raise MemobankError(f"{self.path}: cannot follow the $ref {error.ref!r}; inline it") from None

        for fault in errors:
            message = f"{fault.message}; see {self.shown_path}"
            line = 1
            if fault.path:
                key = str(fault.path[0])
                message = f"`{key}`: {message}"
                line = content.key_lines.get(key, 1)
            yield Finding("error", "schema", document.path, line, message)


def load_team_schema(registry: Registry) -> TeamSchema:
    path = registry.path(registry.settings["schema"])
    try:
        schema = json.loads(read_text(path))
        validator_class = validator_for(schema if isinstance(schema, dict) else {})
        validator_class.check_schema(schema)
    except json.JSONDecodeError as error:
        raise MemobankError(f"{path}:{error.lineno}: not valid JSON ({error.msg}); fix it") from None
    except SchemaError as error:
        raise MemobankError(f"{path}: not a JSON Schema ({error.message}); fix it") from None

    # With an empty registry, a `$ref` is never fetched from the network.
    return TeamSchema(path, registry.shown(path), validator_class(schema, registry=referencing.Registry()))


def _normalised_header(document: Document, content: Content) -> dict[str, Any]:
    """The schema sees `Active` and `2026/06/27` the way that we read them."""
    header = dict(content.frontmatter)
    for key in NORMALISED_KEYS:
        value = getattr(document, key)
        if value and header.get(key):
            header[key] = value
    return header
