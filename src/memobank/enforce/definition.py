"""From a `yaml check` block or an entry to a check that has been seen to fire, or to an error."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import cast

from memobank.base.errors import MemobankError, nearest
from memobank.base.findings import WrittenRule
from memobank.base.globs import Globs, compile_globs
from memobank.base.text import one_line, short_name, shortened
from memobank.base.yaml_text import Table, as_text, parse_yaml
from memobank.documents.catalog import DocumentText
from memobank.documents.document import CheckBlock
from memobank.documents.reading import VALID_ID
from memobank.documents.registry import Registry
from memobank.documents.roles import role_of
from memobank.documents.rules.extract import extract_rules
from memobank.documents.rules.quote import rule_of_each_check
from memobank.enforce.kinds import (
    KINDS,
    Criterion,
    Kind,
    NamedFileCriterion,
    Setting,
    TextCriterion,
    texts_of,
)
from memobank.enforce.rulebook import NO_SCOPE, BadCheck, Definition, Start, Written
from memobank.languages.patterns.scripts import hosts_for
from memobank.languages.patterns.syntaxes import Syntax, syntax_named

COMMON_KEYS = ("id", "level", "language", "files", "multiline", "bad", "good")
LARGEST_BLOCK = 64 * 1024
LONGEST_QUOTED_EXAMPLE = 80


class _UnprovenError(MemobankError):
    """A check that is well written, but does not do what its examples say."""

    def __init__(self, code: str, message: str, line: int) -> None:
        super().__init__(message, line=line)
        self.code = code


def read_checks(text: DocumentText) -> tuple[Definition | BadCheck, ...]:
    """Read each block by itself, so that a bad one stops no other."""
    document = text.document
    places = rule_of_each_check(extract_rules(text, only_offered=False))
    checks: list[Definition | BadCheck] = []
    for block in text.content().checks:
        line, words, fingerprint = places.get(block.line, (block.line, "", ""))
        rule = WrittenRule(document.id, document.path, line, words or document.title, fingerprint)
        for check in _read_block(block, text):
            if isinstance(check, BadCheck):
                check = check._replace(id=block.id, error_line=check.error_line or block.line)
            checks.append(check._replace(path=document.path, line=block.line, rule=rule))
    return tuple(checks)


def read_check(written: Written, registry: Registry) -> Definition | BadCheck:
    """Read one check, and try it on its examples. The caller fills in where it is written."""
    try:
        return _CheckReader(written, registry).check()
    except MemobankError as error:
        return _bad_check(error)


def _read_block(block: CheckBlock, text: DocumentText) -> Sequence[Definition | BadCheck]:
    document = text.document
    try:
        if block.fault:
            raise MemobankError(block.fault)
        table = parse_yaml(block.text, block.line + 1, LARGEST_BLOCK)
        if not isinstance(table, Table):
            raise MemobankError("it is not a list of `key: value` lines; start it with `id: NAME`")
        table.refuse_repeats()

        key_lines = {key: table.lines.get(key, block.line) for key in table}
        written = partial(Written, as_text(table), key_lines, document.globs, document.is_rule_file)
        return [_CheckReader(written(start), text.registry).check() for start in _starts_of(text)]
    except MemobankError as error:
        return [_bad_check(error)]


def _bad_check(error: MemobankError) -> BadCheck:
    code = error.code if isinstance(error, _UnprovenError) else "invalid-check"
    return BadCheck(id="", path="", line=0, code=code, error_line=error.line or 0, reason=str(error))


class _CheckReader:
    def __init__(self, written: Written, registry: Registry) -> None:
        self._key_lines = written.key_lines
        self._values = written.values
        self._document_globs = written.globs
        self._bare_names_anywhere = written.bare_names_anywhere
        self._slice_root, self._base = written.start
        self._registry = registry

    def check(self) -> Definition:
        key = self._kind_key()
        kind = KINDS[key]
        id = self._id()
        self._refuse_unused_keys(key, kind)
        files = self._files(kind)
        language = self._language(key, kind)

        covered = files if files and files.includes else self._document_globs
        multiline = self._choice("multiline", "false", "true") == "true"
        reminds = self._choice("level", "error", "remind") == "remind"
        setting = Setting(
            self._values[key], language, self._base, self._slice_root, self._globs, covered, multiline
        )
        with self._about(key):
            criterion = kind.read(setting)
            self._refuse_file_outside(criterion, kind)
        self._prove(criterion, kind)

        digest = short_name(repr(sorted(self._values.items())))
        hosts = hosts_for(cast(TextCriterion, criterion).reads) if kind.sees_scripts else ()
        written = json.dumps(self._values)
        return Definition(
            id,
            key,
            kind.subject,
            criterion,
            files,
            self._base,
            digest,
            reminds,
            hosts,
            written,
            bool(language),
        )

    def _kind_key(self) -> str:
        known = [*KINDS, *COMMON_KEYS]
        for key in self._values:
            if key not in known:
                meant = nearest(key.replace("-", "_"), known)
                fix = f"did you mean `{meant}`?" if meant else f"use only {', '.join(known)}"
                raise MemobankError(
                    f"`{one_line(key)}` is not a key of a check; {fix}", line=self._key_lines[key]
                )

        keys = [key for key in self._values if key in KINDS]
        if not keys:
            raise MemobankError(f"it does not say what to check; add one of {', '.join(KINDS)}")
        if len(keys) > 1:
            message = f"it has both `{keys[0]}` and `{keys[1]}`; make two checks, each with an id of its own"
            raise MemobankError(message, line=self._key_lines[keys[1]])
        return str(keys[0])

    def _id(self) -> str:
        id = self._values.get("id")
        if id is None:
            raise MemobankError("it has no `id`; add a name that no other check has")
        if not isinstance(id, str) or not re.fullmatch(VALID_ID, id):
            message = f"the id {id!r} is invalid; use only letters, digits, `-`, `.` and `_`"
            raise MemobankError(message, line=self._key_lines["id"])
        return id

    def _choice(self, key: str, default: str, other: str) -> str:
        value = str(self._values.get(key, default)).lower()
        if value not in (default, other):
            message = f"`{key}` cannot be {_quoted(value)}; write `{default}` or `{other}`"
            raise MemobankError(message, line=self._key_lines[key])
        return value

    def _refuse_unused_keys(self, key: str, kind: Kind) -> None:
        """If a key were ignored, its writer would think that it has an effect."""
        unused = []
        if kind.fires_on is None:
            unused += ["bad", "good"]
        if kind.language == "unused":
            unused.append("language")
        if not kind.takes_multiline:
            unused.append("multiline")
        if kind.subject in ("command", "named file"):
            unused.append("files")
        for name in unused:
            if name in self._values:
                raise MemobankError(f"`{key}` takes no `{name}`; remove it", line=self._key_lines[name])

    def _files(self, kind: Kind) -> Globs | None:
        if kind.subject in ("files", "change", "work") and not self._document_globs.includes:
            raise MemobankError(NO_SCOPE)
        if "files" not in self._values:
            return None
        with self._about("files"):
            return self._globs(texts_of(self._values["files"]))

    def _globs(self, globs: list[str]) -> Globs:
        return compile_globs(self._base, globs, bare_names_anywhere=self._bare_names_anywhere)

    def _language(self, key: str, kind: Kind) -> Syntax | None:
        if "language" not in self._values:
            if kind.language == "needed":
                raise MemobankError(f"`{key}` needs a language; add a line such as `language: python`")
            return None
        with self._about("language"):
            written = self._values["language"]
            if not isinstance(written, str):
                raise MemobankError("it takes one name; write one check for each language")
            return syntax_named(written)

    def _refuse_file_outside(self, criterion: Criterion, kind: Kind) -> None:
        if kind.subject != "named file":
            return
        if not self._registry.slice_of(cast(NamedFileCriterion, criterion).path):
            raise MemobankError("the file lies outside the project; name one inside it")

    def _prove(self, criterion: Criterion, kind: Kind) -> None:
        """A check must fire on each bad example, and on no good one."""
        if kind.fires_on is None:
            return
        if kind.needs_example and "bad" not in self._values:
            raise MemobankError("it has no `bad`; add an example that breaks the rule, to show that it fires")

        for example in self._examples("bad"):
            if not kind.fires_on(criterion, example):
                message = (
                    f"it does not fire on the bad example {_quoted(example)}; fix the check or the example"
                )
                if kind.resolves_imports:
                    message += " (an example knows no `tsconfig.json`, so write a path in place of an alias)"
                raise _UnprovenError("check-never-fires", message, self._key_lines["bad"])
        for example in self._examples("good"):
            if kind.fires_on(criterion, example):
                message = f"it fires on the good example {_quoted(example)}; fix the check or the example"
                raise _UnprovenError("check-fires-on-good", message, self._key_lines["good"])

    def _examples(self, key: str) -> list[str]:
        if key not in self._values:
            return []
        with self._about(key):
            return [example.replace("\0", " ") for example in texts_of(self._values[key])]

    @contextmanager
    def _about(self, key: str) -> Iterator[None]:
        """Give an error the key that it is about, and that key's line."""
        try:
            yield
        except MemobankError as error:
            raise MemobankError(f"`{key}`: {error}", line=self._key_lines.get(key)) from None


def _starts_of(text: DocumentText) -> list[Start]:
    """Find where a document's paths start. A shared check runs once for each slice, the deepest first.

    A root `AGENTS.md` is often a link to a file in a folder. Its writers think of it as the root's.
    """
    slice_root, own_base = text.document.bases
    roles = [role_of(name, text.registry) for name in text.names()]
    base = min([own_base, *(role.base for role in roles if role)], key=len)
    if not text.document.shared:
        return [Start(slice_root, base)]

    roots = sorted((slice_.root for slice_ in text.registry.own_slices), key=len, reverse=True)
    return [Start(root, root + base.removeprefix(slice_root)) for root in roots]


def _quoted(example: str) -> str:
    return repr(shortened(example, LONGEST_QUOTED_EXAMPLE))
