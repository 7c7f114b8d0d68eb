"""Matching a rule's topic to code that does not name it: a rule about "logging" concerns `print(...)`."""

import re
from collections.abc import Iterator
from functools import cache

from memobank.documents.rules import terms

# The words of a topic, and the words of code that show it.
BY_WORD = {
    "error exception": "catch except panic raise rescue throw try unwrap",
    "log": "console eprintln logger print printf println",
    "import dependency": "import require using",
    "cast assertion": "as cast",
    "comment": "// # /* /** todo fixme",
    "environment": "env environ getenv",
    "http request api": "axios fetch httpclient requests urlopen",
    "sql query database": "alter insert join select",
    "mock": "mock monkeypatch patch spyon stub",
    "secret credential": "apikey api_key password secret",
    "time clock date": "datetime now utcnow",
    "wait sleep timeout": "delay settimeout sleep",
    "regex": "re regexp",
    "loop": "for foreach while",
    "type": "any interface unknown",
}
# These search whole files. Each starts with a character and then looks back, which is several times quicker.
BY_LITERAL = {
    "hardcode absolute path": r"""["'](/\w+/|[A-Z]:\\)""",
    "hardcode url": r"https?://",
    "hardcode magic number numeric": r"\d(?<!\w\d)[\d_]{2}",
    "hardcode color": r"#([0-9a-fA-F]{3}){1,2}\b|rgb(?<!\wrgb)a?\(",
    "pixel px": r"px(?<=\dpx)\b",
}

# Constructs that rules call by a name which the code does not hold: the name, and how a line of code looks.
CONSTRUCTS = (
    (
        r"(dynamic|inline|local|lazy|mid-file) `?import|imports? .{0,30}\btop (of|level)|top-level import",
        r"\bimport\(|^\s+(import [\w.]+$|from [\w.]+ import |use \w+::)",
    ),
    (r"(wildcard|star|namespace|glob) import", r"\bimport \*|\.\*;|::\*;"),
    (r"(relative|absolute) import|path alias", r"""from ["']\.\./|^\s*from \.+\w* import"""),
    (r"(default|named) export", r"\bexport default\b"),
    (r"barrel|re-export", r"^export (\*|\{.*\}) from "),
    (r"non-null assert|null-forgiving|force.unwrap", r"[\w)\]]!+[.,;)\[]"),
    (r"type (assertion|cast)|\bcast(s|ing)?\b", r"\bas (any|unknown|never|[A-Z]\w*)\b(?!.* from )"),
    (r"types? (alias(es)? )?(over|instead of) interface", r"^\s*(export )?interface \w"),
    (r"\benums?\b", r"^\s*(export )?(const )?enum \w"),
    (r"\bfor.{1,3}in\b`? loop|`for\W+in`", r"\bfor \((const|let|var) \w+ in "),
    (r"\b(ticket|issue|task|jira).(id|number|reference)", r"(//|#|\*).*(\b[A-Z]{2,}-|\s#)\d{2,}\b"),
    (r"nested ternar", r" \? .* \? "),
    (r"inline style", r"\bstyle=[{\"']"),
    (r"try.catch|try.except", r"^\s*try\b"),
    (
        r"(bare|broad|blanket|empty|generic) (except|catch)|swallow|silently (ignor|catch|fail)",
        r"\bexcept( (Base)?Exception\b.*)?:|\bcatch\s*(\{|\(Exception\b)|^\s*(let )?_ = ",
    ),
    (
        r"suppress|disabl\w+ .{0,20}(lint|warning)|(lint|type) ignore",
        r"(eslint-|warning )disable|(@ts-|biome-|type: )ignore|@ts-nocheck|\bnoqa\b|nolint|#\[allow",
    ),
    (
        r"\b(mocks?|mocking|stubs?|test doubles?)\b",
        r"(?i)\b(vi|jest)\.(mock|fn|spyOn)\b|\b(magic|async)?mock(er)?[(<.]|@patch|monkey.?patch|Substitute\.For",
    ),
    (
        r"\bassert(ion)?s\b|assertion (librar|style|method)",
        r"\b(Assert\.\w+|self\.assert\w+|assert\.\w+|t\.(Fatal|Error)f?)\(",
    ),
    (
        r"test (method |function |case )?nam(e|ing)|nam\w+ (of |for )?tests?\b|`test(_?<|_\w+_)",
        r"\b(def|func|fn|void) (test|Test)\w|^\s*(it|test)\([\"'`]",
    ),
    (
        r"\b(sleeps?|fixed (delay|wait)s?|arbitrary (delay|wait)s?)\b",
        r"(?i)\b(sleep|waitForTimeout)\(|\.Delay\(",
    ),
    (r"collection expression", r"\bnew(\[\]| \w+\[\]| List<)|Array\.Empty<"),
    (r"type (hint|annotation)", r"^\s*(async )?def \w+\(.*\):"),
    (r"\b(em|en).?dash", "[\u2013\u2014]"),
    (r"\bemojis?\b", "[\u2600-\u27bf\U0001f300-\U0001faff]"),
)
CONSTRUCT_PREFIX = "construct:"


def words_shown_by(code: str, whole_terms: set[str]) -> set[str]:
    """List the terms of each topic that some code shows. `whole_terms` are those of its words and signs."""
    found: set[str] = set()
    for topic, shown_by in _terms_by_word():
        if not whole_terms.isdisjoint(shown_by):
            found |= topic
    for words, literal in BY_LITERAL.items():
        if re.search(literal, code):
            found |= terms.whole_terms(words.split())
    return found


def named_in(sentence: str) -> Iterator[str]:
    """Yield a key for each construct that a sentence of a rule names."""
    for number, (name, _code) in enumerate(CONSTRUCTS):
        if re.search(name, sentence, re.IGNORECASE):
            yield f"{CONSTRUCT_PREFIX}{number}"


def has_construct(line: str, key: str) -> bool:
    _name, code = CONSTRUCTS[int(key.removeprefix(CONSTRUCT_PREFIX))]
    return re.search(code, line) is not None


@cache
def _terms_by_word() -> list[tuple[set[str], set[str]]]:
    return [(terms.whole_terms(a.split()), terms.whole_terms(b.split())) for a, b in BY_WORD.items()]
