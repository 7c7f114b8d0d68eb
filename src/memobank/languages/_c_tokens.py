"""The tokens of C and C++, as the preprocessor reads them.

Macros keep much real code from parsing. But a compiler sees only these tokens, so two files with the
same tokens behave alike, whatever their macros expand to.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from memobank.base.text import short_name

DIRECTIVE = (
    r"NOLINT|NOSONAR|IWYU|LCOV_|GCOVR?_|NOTREACHED|ARGSUSED|VARARGS|PRINTFLIKE|LINTED|\*INDENT-|TRANSLATORS"
    r"|PRQA|//\s*-V\w|^/[/*](lint\b|@(?![{}]))|\bLINT\.|\b(RUN|CHECK[\w-]*):|\[clinic "
    r"|(?i:fall(s|ing)?[\s-]*thr(ough|u)|no break|clang-(format|tidy)|cppcheck|coverity|codeql|nosemgrep"
    r"|flawfinder|polyspace|resharper|@formatter|re2c|expected-(error|warning|note)|\{ dg-)"
)
WORD = r"(?:[\w$\x80-\U0010ffff]|\\[uU])"
TOKEN = rf"""(?xs)
    (?P<space>[ \t\f\v]+|\A\ufeff)
  | (?P<line_end>\n)
  | (?P<splice>(?:\\\n)+)
  | (?P<comment>//(?:\\[ \t]*\n|[^\n])*+|/\*.*?\*(?:\\[ \t]*\n)*/)
  | (?P<literal>
        (?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]{{0,16}})\(.*?\)(?P=delimiter)"{WORD}*+
      | (?!(?:u8|[uUL])?R")(?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'){WORD}*+
      | (?:include(?:_next)?|import|embed|__has_\w+[ \t]*\()[ \t]*<[^>\n]{{0,300}}>
      | \.?[0-9](?:[eEpP][+-]|'\w|\.|{WORD})*+
    )
  | (?P<unreadable>/\*|(?:u8|[uUL])?R"|\\(?![uU]))
  | (?P<prose>["'](?:\\\n|[^\n])*+)
  | (?P<word>{WORD}++)
  | (?P<operator>
        %:%:|\.\.\.|<=>|->\*?|<<=?|>>=?|[-+*/%&|^!=<>]=|\+\+|--|&&|\|\||\^\^|::|\#\#|\.\*|<[:%]|[:%]>|%:|.
    )
"""
# Compilers disagree on trigraphs, and on a lone carriage return. Assembly in braces goes by lines.
NOT_PORTABLE = r"\?\?[/'=]|\r|\b_{0,2}asm\s*\{|\b__?asm[ \t]+(?!_*(volatile|inline|goto))\w|#\s*pragma\s+asm"
# A backslash at a line's end that may be in the middle of a token.
SPLIT_TOKEN = r"""[\w.'"](\\\n)+[\w.'"]|[-+*/%&|^!=<>:#.eEpP](\\\n)+[-+*/%&|^=<>:#.]"""
MODULE_LINE = r'(export[ \t]+)?(import|module)([ \t]+[\w<":]|[ \t]*;)'
# Macros are mostly defined in other files, so the name is all that we have.
MACRO_NAME = r"_*[A-Z][A-Z0-9_]*|_Pragma|\w*(?i:stringi[fz])\w*|_*x?str"
# These quote an argument only for the message of a failure. Like its line number, that does not count.
ASSERTION = r"\w*ASSERT\w*|(\w+_|D)?(CHECK|EXPECT|REQUIRE)(_\w+)?"
HASHES = ("#", "%:")


class Token:
    """A token, or a comment that a tool acts on. It is no dataclass, since those are slow to import."""

    __slots__ = ("follows_space", "form", "kind", "line", "preprocessor_line", "starts_line", "text")

    def __init__(
        self, kind: str, text: str, line: int, follows_space: bool, starts_line: bool, preprocessor_line: int
    ) -> None:
        self.kind = kind
        self.text = text
        self.line = line
        self.follows_space = follows_space
        self.starts_line = starts_line
        self.preprocessor_line = preprocessor_line  # where that line starts, or 0 in ordinary code
        self.form = text  # what stands for it in the normal form

    @property
    def is_code(self) -> bool:
        return self.kind != "comment" and not self.preprocessor_line


class UnreadableError(Exception):
    """We cannot be sure where a token or a statement ends."""


def is_directive(comment: str) -> bool:
    return re.search(DIRECTIVE, comment) is not None


def digest(tokens: Iterable[Token]) -> str:
    return short_name(repr([token.form for token in tokens]))


def read_tokens(content: bytes) -> list[Token] | None:
    """List the tokens with their forms. Give None if we cannot be sure of them."""
    source = content.decode(errors="surrogateescape")
    if re.search(NOT_PORTABLE, source):
        return None
    try:
        tokens = list(_scan(source + "\n"))
    except UnreadableError:
        return None

    lines = preprocessor_lines(tokens)
    quoting = _quoting_macros(lines)
    for line in lines:
        _mark_preprocessor_line(line, quoting)
    _mark_macro_arguments([token for token in tokens if token.is_code], quoting)
    _mark_comments(tokens)
    return tokens


def preprocessor_lines(tokens: list[Token]) -> list[list[Token]]:
    lines = defaultdict(list)
    for token in tokens:
        if token.preprocessor_line and token.kind != "comment":
            lines[token.preprocessor_line].append(token)
    return list(lines.values())


def command_of(line: list[Token]) -> str:
    """Give `define` for a `#define` line."""
    return line[1].text if len(line) > 1 else ""


def start_of_value(line: list[Token]) -> int:
    """Give the index of the first token after a macro's name and parameters."""
    texts = [token.text for token in line]
    if texts[3:4] == ["("] and not line[3].follows_space and ")" in texts:
        return texts.index(")") + 1
    return 3


def _scan(source: str) -> Iterator[Token]:
    module_line = re.compile(MODULE_LINE)
    line = 1
    preprocessor_line = 0
    follows_space = False
    starts_line = True
    for match in re.finditer(TOKEN, source):
        kind = match.lastgroup or ""
        text = match[0]
        _require_readable(match)
        if kind == "line_end":
            preprocessor_line = 0
            starts_line = follows_space = True
        elif kind == "space":
            follows_space = True
        elif kind == "comment":
            # A backslash at the end of a comment may swallow the next line.
            if is_directive(text) or (text.startswith("//") and "\n" in text):
                yield Token(kind, text, line, follows_space, starts_line, preprocessor_line)
            follows_space = True
        elif kind != "splice":
            if starts_line and (text in HASHES or module_line.match(source, match.start())):
                preprocessor_line = line
            yield Token(kind, text, line, follows_space, starts_line, preprocessor_line)
            starts_line = follows_space = False
        line += text.count("\n")


def _require_readable(match: re.Match[str]) -> None:
    kind = match.lastgroup
    # Text in `#error` or `#if 0` may have a lone quote. Compilers differ on whether a comment can follow.
    if kind == "unreadable" or (kind == "prose" and "/*" in match[0]):
        raise UnreadableError
    if kind == "splice" and re.match(SPLIT_TOKEN, match.string[max(match.start() - 1, 0) : match.end() + 1]):
        raise UnreadableError
    # The line is joined first, so the first backslash then escapes the start of the next line.
    if kind in ("literal", "prose") and "\\\\\n" in match[0] and match["delimiter"] is None:
        raise UnreadableError


def _mark_preprocessor_line(line: list[Token], quoting: set[str]) -> None:
    """Mark where the line starts and ends, and keep the spaces that may count."""
    command = command_of(line)
    if command == "define":
        _mark_definition(line, quoting)
    elif command not in ("if", "elif") or any(token.text.startswith("__has_") for token in line):
        for token in line[3:]:
            _keep_space(token)
    line[0].form = f"line start:{line[0].form}"
    line[-1].form += ":line end"


def _mark_definition(line: list[Token], quoting: set[str]) -> None:
    value = line[start_of_value(line) :]
    if not value:
        return
    # This tells `#define F (x)` from `#define F(x)`.
    value[0].form = f"value:{value[0].form}"
    if any(token.text in (";", "{") for token in value):
        _mark_macro_arguments(value, quoting)
    else:
        # A value that is not a statement may end up in a string, such as a version or a path.
        for token in value[1:]:
            _keep_space(token)


def _quoting_macros(lines: list[list[Token]]) -> set[str]:
    """Name the file's own macros that may turn an argument into a string, directly or through others."""
    users = defaultdict(list)
    for line in lines:
        if command_of(line) == "define":
            for token in line[3:]:
                users[token.text].append(line[2].text)

    quoting = set()
    pending = [word for word in users if word in HASHES or _may_quote(word)]
    while pending:
        for user in users.pop(pending.pop(), ()):
            quoting.add(user)
            pending.append(user)
    return quoting


def _may_quote(word: str) -> bool:
    return re.fullmatch(MACRO_NAME, word) is not None and not re.fullmatch(ASSERTION, word)


def _mark_macro_arguments(code: list[Token], quoting: set[str]) -> None:
    """`STR(a+b)` and `STR(a + b)` are different strings. Only space just inside the brackets is lost."""
    depth = 0
    for before, token in pairwise(code):
        if depth:
            is_at_edge = depth == 1 and (before.text == "(" or token.text == ")")
            if not is_at_edge:
                _keep_space(token)
            if token.text == "(":
                depth += 1
            elif token.text == ")":
                depth -= 1
        elif token.text == "(" and (before.text in quoting or _may_quote(before.text)):
            depth = 1


def _keep_space(token: Token) -> None:
    if token.follows_space:
        token.form = f" {token.form}"


def _mark_comments(tokens: list[Token]) -> None:
    """Note where each comment such as `// NOLINT` stands, since most of them act on one line."""
    for index, comment in enumerate(tokens):
        if comment.kind != "comment":
            continue
        distance = 2
        if index + 1 < len(tokens) and comment.starts_line:
            last_line = comment.line + comment.text.count("\n")
            distance = min(tokens[index + 1].line - last_line, 2)
        text = comment.text if "\\" in comment.text else " ".join(comment.text.split())
        comment.form = f"comment:{comment.starts_line}:{distance}:{text}"
