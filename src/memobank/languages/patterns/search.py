"""A search by an ast-grep pattern, or by a whole ast-grep rule.

ast-grep parses a pattern as a whole file. There, `fmt.Println($$$)` in Go is a cast and `strcpy($$$)` in C is
a type, so neither would ever match a call. We also read each pattern inside a function body.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.languages.patterns.recovery import hits_near_errors, needed_words
from memobank.languages.patterns.syntaxes import (
    BY_NAME,
    HOLE,
    Code,
    Hit,
    Syntax,
    as_files,
    has_error,
    lines_of,
    parse,
)
from memobank.languages.patterns.words import ANY_FILE, Alternatives

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Reading = str | dict[str, str]  # what ast-grep takes as a `pattern`
Config = dict[str, Any]  # `rule`, and perhaps `constraints` and `utils`

ANY_ARGUMENTS = "($$$)"
GENERATORS = ("($_ for $_ in $_)", "($_ for $_ in $_ if $_)")
REST = r"\$\$\$[A-Z_0-9]*+"
REST_WITH_COMMA = rf",\s*+({REST})(?=\s*+[,)\]}}>])|(?<=[(\[{{<])\s*+({REST})\s*+,"
MOST_SPELLINGS = 16
CALLEE_END = r"[\w)\]>!?.]"
WITHOUT_TUPLES = ("javascript", "typescript")
SWAP_QUOTES = str.maketrans("'\"", "\"'")

# A rule that was copied from one of ast-grep's files has these too.
KEYS_FOR_REPORTS = ("id", "language", "message", "severity", "note", "fix", "url", "metadata", "labels")
KEYS_BESIDE_RULE = ("constraints", "utils", "transform")
CONFIG_KEYS = ("rule", *KEYS_BESIDE_RULE, *KEYS_FOR_REPORTS)
NUMBER_KEYS = ("line", "column", "nthChild", "position")
KEYWORDS_IN_ANY_CASE = ("php",)
NUMBERED_CAUSE = r"(?m)^ +\d+: "
SHORT_NUMBER = r"[0-9]{1,9}"


class SyntaxSearch(NamedTuple):
    """A rule that ast-grep has accepted. `syntax_search` makes one."""

    language: str
    configs: dict[str, Config]  # for each of the language's grammars that accepts the rule
    words: Alternatives
    is_local: bool  # a match does not depend on the code around it

    def reads(self, path: str) -> bool:
        return BY_NAME[self.language].grammar_of(path) in self.configs

    def may_match(self, code: Code) -> bool:
        return code.words.holds(self.words)

    def hits(self, code: Code) -> list[Hit]:
        syntax = BY_NAME[self.language]
        grammar = syntax.grammar_of(code.path)
        if grammar not in self.configs or not self.may_match(code):
            return []

        config: Any = self.configs[grammar]
        nodes = code.tree(grammar).find_all(config)
        hits = [Hit(line, node.text()) for line, node in zip(lines_of(nodes), nodes, strict=True)]
        if self.is_local:
            hits += hits_near_errors(code, syntax, config, self.words, hits)
        return sorted(hits, key=lambda hit: hit.line)

    def is_in_example(self, example: str) -> bool:
        return any(self.hits(file) for file in as_files(example, BY_NAME[self.language], "example"))


def syntax_search(written: object, syntax: Syntax) -> SyntaxSearch:
    """Compile a pattern, a list of patterns or a rule. The error gives ast-grep's reason."""
    config = _config_of(written)
    _refuse_circles(config.get("utils"))
    configs = {}
    reason = ""
    for grammar in syntax.grammar_names():
        prepared = _prepared(config, syntax, grammar)
        try:
            parse("", grammar).find(prepared)
        except Exception as error:  # ast-grep raises a plain `Exception` for an unknown key
            reason = reason or _reason_of(error)
        else:
            configs[grammar] = prepared
    if not configs:
        fix = "fix the rule" if isinstance(written, dict) else "write one whole expression or statement"
        raise MemobankError(f"ast-grep refuses it ({reason}); {fix}")

    words = ANY_FILE if syntax.name in KEYWORDS_IN_ANY_CASE else needed_words(config["rule"])
    is_local = {key for key, _ in _items_in(config)}.isdisjoint(
        ("inside", "precedes", "follows", "nthChild", "range")
    )
    return SyntaxSearch(syntax.name, configs, words, is_local)


def _readings(pattern: str, syntax: Syntax, grammar: str) -> list[Reading]:
    """List the readings that ast-grep accepts. If there is none, give the pattern, so that it says why."""
    pattern = pattern.strip()
    spellings = _with_empty_rests(pattern, syntax)
    has_one_kind_of_quote = ("'" in pattern) != ('"' in pattern)
    if syntax.has_equal_quotes and has_one_kind_of_quote:
        spellings += [spelling.translate(SWAP_QUOTES) for spelling in spellings]

    # A lone generator is not an argument list.
    if syntax.name == "python" and pattern.endswith(ANY_ARGUMENTS):
        spellings += [pattern.removesuffix(ANY_ARGUMENTS) + generator for generator in GENERATORS]

    found: list[Reading] = []
    for spelling in spellings:
        found.append(spelling)
        found += _in_contexts(spelling, syntax, grammar)
    return [reading for reading in found if _is_accepted(reading, grammar)] or [pattern]


def _with_empty_rests(pattern: str, syntax: Syntax) -> list[str]:
    """ast-grep wants the comma of `f(a, $$$)` even if nothing follows it. So also spell that `f(a)`."""
    spellings = [pattern]
    for spelling in spellings:  # it grows, since a pattern may have several
        for found in re.finditer(REST_WITH_COMMA, spelling):
            rest = found[1] or found[2]
            is_compared = rest.strip("$_") and re.findall(REST, pattern).count(rest) > 1
            is_tuple = syntax.name not in WITHOUT_TUPLES and _is_in_bare_parentheses(spelling, found.start())
            shorter = spelling[: found.start()] + spelling[found.end() :]
            if not (is_compared or is_tuple or shorter in spellings) and len(spellings) < MOST_SPELLINGS:
                spellings.append(shorter)
    return spellings


def _is_in_bare_parentheses(pattern: str, position: int) -> bool:
    """Without its comma, the tuple `(a, $$$)` would be any `(a)`."""
    depth = 0
    for start in reversed(range(position)):
        depth += (pattern[start] in ")]}") - (pattern[start] in "([{")
        if depth < 0:
            return pattern[start] == "(" and not re.match(CALLEE_END, pattern[:start][-1:])
    return False


def _in_contexts(pattern: str, syntax: Syntax, grammar: str) -> list[Reading]:
    by_kind: dict[str, Reading] = {}
    plain = pattern.replace("$", "z")  # a name in every language
    for context in syntax.contexts:
        tree = parse(context.replace(HOLE, plain), grammar)
        node = _innermost_node(tree, plain)
        if node is None or has_error(tree):
            continue
        # ast-grep selects the first node of the kind, which could be one of the context's own.
        selected = tree.find(kind=node.kind())
        if selected is not None and selected.text() == plain:
            by_kind.setdefault(
                node.kind(), {"context": context.replace(HOLE, pattern), "selector": node.kind()}
            )
    return list(by_kind.values())


def _innermost_node(tree: SgNode, text: str) -> SgNode | None:
    """Find the innermost node that is exactly this text."""
    found = None
    holders = [tree]
    while holders:
        node = holders[0]
        if node.text() == text:
            found = node
        holders = [child for child in node.children() if child.is_named() and text in child.text()]
    return found


def _is_accepted(reading: Any, grammar: str) -> bool:
    try:
        parse("", grammar).find(pattern=reading)
    except RuntimeError:
        return False
    return True


def _config_of(written: object) -> Config:
    if not isinstance(written, dict):
        return {"rule": _rule_of(written)}
    if "rule" not in written:
        beside = {key: value for key, value in written.items() if key in KEYS_BESIDE_RULE}
        return {"rule": {key: value for key, value in written.items() if key not in beside}, **beside}

    for key in written:
        if key not in CONFIG_KEYS:
            raise MemobankError(f"`{key}` has no meaning beside `rule`; move it into the rule, or remove it")
    config = {key: value for key, value in written.items() if key not in KEYS_FOR_REPORTS}
    return config | {"rule": _rule_of(written["rule"])}


def _refuse_circles(utils: object) -> None:
    """A util that leads back to itself can overflow ast-grep's stack, which ends the process."""
    if not isinstance(utils, dict):
        return
    from graphlib import CycleError, TopologicalSorter

    uses = {
        name: {str(value) for key, value in _items_in(rule) if key == "matches"}
        for name, rule in utils.items()
    }
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        raise MemobankError(f"the util `{error.args[1][0]}` uses itself; use `stopBy: end` instead") from None


def _rule_of(written: object) -> object:
    if isinstance(written, list):
        return {"any": [_rule_of(each) for each in written]}
    if isinstance(written, str):
        return {"pattern": written}
    return written


def _prepared(value: Any, syntax: Syntax, grammar: str, key: str = "") -> Any:
    """Give each pattern its readings, and the few values that are not text their types."""
    if isinstance(value, list):
        return [_prepared(item, syntax, grammar) for item in value]
    if isinstance(value, str):
        return _typed(value, key)
    if not isinstance(value, dict):
        return value

    rule = {name: _prepared(inner, syntax, grammar, name) for name, inner in value.items()}
    others = rule.get("all", [])
    if isinstance(rule.get("pattern"), str) and isinstance(others, list):
        either = [{"pattern": reading} for reading in _readings(rule.pop("pattern"), syntax, grammar)]
        rule["all"] = [{"any": either}, *others]
    return rule


def _typed(text: str, key: str) -> object:
    if key in NUMBER_KEYS and re.fullmatch(SHORT_NUMBER, text):
        return int(text)
    if key == "reverse":
        return text.lower() == "true"
    return text


def _items_in(value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _items_in(item)


def _reason_of(error: Exception) -> str:
    """ast-grep lists a chain of causes, of which the last says the most."""
    causes = str(error).partition("Stack backtrace")[0]
    last_cause = re.split(NUMBERED_CAUSE, causes)[-1]
    return " ".join(last_cause.split()).rstrip(".")
