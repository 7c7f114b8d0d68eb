"""Do two versions of a file differ in more than form? When in doubt, they do."""

import json
import re
from collections import Counter

from memobank.languages.grammars import GRAMMARS
from memobank.model.declaration import Declaration
from memobank.support import paths

PYTHON = ("py", "pyi", "pyw")
MAX_PARSED_BYTES = 2 * 1024 * 1024
SAMPLED_LINES = 50
NAME_OR_INTEGER = re.compile(rb"(?<![\w.])(?:[A-Za-z_]\w*|\d+(?![\w.]))")


def has_declarations(path: str) -> bool:
    return paths.extension(path) in PYTHON or paths.extension(path) in GRAMMARS


def unix_lines(data: bytes) -> bytes:
    return data if b"\r" not in data or b"\0" in data else data.replace(b"\r\n", b"\n")


def is_cosmetic(path: str, old: bytes, new: bytes) -> bool:
    old, new = unix_lines(old), unix_lines(new)
    if old == new:
        return True
    if paths.extension(path) != "json" and (not has_declarations(path) or _words_differ(path, old, new)):
        return False
    form = _normal_form(path, old)
    return form is not None and form == _normal_form(path, new)


def declarations(path: str, source: bytes) -> list[Declaration] | None:
    """None for a file that does not parse, or in a language that we do not know."""
    if not has_declarations(path) or len(source) > MAX_PARSED_BYTES:
        return None
    if paths.extension(path) in PYTHON:
        from memobank.languages import python

        return python.declarations(unix_lines(source))
    from memobank.languages import treesitter

    return treesitter.declarations(unix_lines(source), GRAMMARS[paths.extension(path)])


def changed_lines(old: bytes, new: bytes) -> tuple[set[bytes], set[bytes]]:
    """The lines that went and the lines that came, in linear time. A line that only moved is neither."""
    before, after = Counter(old.splitlines()), Counter(new.splitlines())
    differing = {line for line, _ in before.items() ^ after.items()}
    went = {line for line in differing if before[line] > after[line]}
    return went, differing - went


def _words_differ(path: str, old: bytes, new: bytes) -> bool:
    """Settles most pairs without a parser: a line of code has a word that the other version lacks."""
    marker = b"#" if paths.extension(path) in PYTHON else b"//"
    for ours, theirs in ((new, old), (old, new)):
        code = ours if marker == b"#" or b"/*" not in ours else re.sub(rb"(?s)/\*.*?(\*/|\Z)", b" ", ours)
        lines = sorted(set(code.splitlines()).difference(theirs.splitlines()))[:SAMPLED_LINES]
        for line in lines:
            # Up to the first string, whose prefix, escapes and joins a formatter may rewrite.
            bare = re.split(rb"[a-zA-Z]{0,2}[\"'\\]", line[:200].partition(marker)[0])[0]
            if any(not _has_word(theirs, word) for word in NAME_OR_INTEGER.findall(bare)):
                return True
    return False


def _has_word(source: bytes, word: bytes) -> bool:
    if not word.isdigit():
        return word in source
    source = source.replace(b"_", b"") if b"_000" in source else source  # 1_000 is 1000
    at = source.find(word)
    while at >= 0 and (
        source[at - 1 : at].isdigit() or source[at + len(word) : at + len(word) + 1].isdigit()
    ):
        at = source.find(word, at + 1)
    return at >= 0


def _normal_form(path: str, source: bytes) -> str | None:
    if len(source) > MAX_PARSED_BYTES:
        return None
    if paths.extension(path) == "json":
        try:
            return repr(
                json.loads(source, object_pairs_hook=tuple, parse_float=str.encode, parse_int=str.encode)
            )
        except (ValueError, RecursionError):
            return None
    if paths.extension(path) in PYTHON:
        from memobank.languages import python

        return python.normal_form(source)
    from memobank.languages import treesitter

    return treesitter.normal_form(source, GRAMMARS[paths.extension(path)])


def holds(data: bytes, name: str) -> bool:
    """As a whole word, the way `git grep -w` sees it."""
    word = name.encode()
    at = data.find(word)
    while at >= 0:
        around = data[max(at - 1, 0) : at] + b" " + data[at + len(word) : at + len(word) + 1]
        if not re.search(rb"\w", around):
            return True
        at = data.find(word, at + 1)
    return False
