"""A team's own JSON Schema for headers."""

import json
from collections.abc import Iterator

from jsonschema import SchemaError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from memobank.corpus.island import Island
from memobank.model.document import Content, Document
from memobank.model.finding import Finding
from memobank.support.errors import MemobankError
from memobank.support.text import read_text


class TeamSchema:
    def __init__(self, island: Island) -> None:
        self._path = island.path(island.settings["schema"])
        self._shown = island.shown(self._path)
        try:
            schema = json.loads(read_text(self._path))
            kind = validator_for(schema if isinstance(schema, dict) else {})
            kind.check_schema(schema)
        except json.JSONDecodeError as error:
            raise MemobankError(
                f"{self._path}:{error.lineno}: not valid JSON ({error.msg}); mend it"
            ) from None
        except SchemaError as error:
            raise MemobankError(f"{self._path}: not a JSON Schema ({error.message}); mend it") from None
        self._validator = kind(schema, registry=Registry())  # an empty registry never fetches a `$ref`

    def problems(self, document: Document, content: Content) -> Iterator[Finding]:
        # The schema sees `Active` and `2026/06/27` as we read them.
        read = {key: getattr(document, key) for key in ("kind", "status", "last_reviewed", "valid_until")}
        header = content.frontmatter | {k: v for k, v in read.items() if v and content.frontmatter.get(k)}
        try:
            errors = list(self._validator.iter_errors(header))
        except Unresolvable as error:
            raise MemobankError(f"{self._path}: cannot follow the $ref {error.ref!r}; inline it") from None
        for fault in errors:
            key = str(fault.path[0]) if fault.path else ""
            message = f"{f'`{key}`: ' if key else ''}{fault.message}; see {self._shown}"
            yield Finding("error", "schema", document.path, content.key_lines.get(key, 1), message)
