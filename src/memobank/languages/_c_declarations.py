"""The declarations of C and C++: macros, functions, variables, types and their members.

A grammar fails on a quarter of real headers, because of their macros. So we split the tokens into statements
by their brackets and semicolons, and guess at the names that each declares. A wrong guess is safe: an anchor
on a name that we miss covers the whole file.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from memobank.base.text import short_name
from memobank.base.tuples import NamedTuple
from memobank.languages._c_tokens import (
    Token,
    UnreadableError,
    command_of,
    digest,
    preprocessor_lines,
    start_of_value,
)
from memobank.languages.base import BodyKind, Declaration
from memobank.languages.trees.declarations import MAX_NESTING

CLOSING = {"(": ")", "[": "]", "{": "}"}
TYPE_KEYWORDS = ("class", "enum", "struct", "union")
# The last two, and `slots` after any of them, are Qt's.
ACCESS_LABELS = ("private", "protected", "public", "signals", "Q_SIGNALS")
ATTRIBUTES = ("_Alignas", "__attribute", "__attribute__", "__declspec", "alignas")

SPECIFIERS = frozenset(
    """_Noreturn _Thread_local const consteval constexpr constinit explicit extern friend inline mutable
    register restrict static thread_local typedef typename virtual volatile""".split()
)
KEYWORDS = SPECIFIERS | frozenset(
    """_Atomic _Bool asm auto bool char class decltype double enum final float int long noexcept override
    short signed sizeof struct throw try typeof union unsigned void""".split()
)
POINTERS = ("*", "&", "&&", "^")
AFTER_DECLARATOR = ("=", ":", "{", "->", ";")


class Piece(NamedTuple):
    """A token, or a pair of brackets with all that they hold. The text is that of the first token."""

    text: str
    first: int  # an index into the file's tokens
    last: int
    content: Sequence["Piece"] = ()


class Name(NamedTuple):
    parts: list[str]  # `Pool::take` has two
    token: int  # an index into the file's tokens


def find_declarations(tokens: list[Token]) -> list[Declaration] | None:
    """List the declarations in the order of the source. Give None if we cannot tell where they end."""
    finder = _Finder(tokens)
    try:
        finder.search(_nest(tokens), _Scope())
    except (UnreadableError, RecursionError):
        return None
    return sorted([*finder.macros(), *finder.found], key=attrgetter("line"))


class _Scope(NamedTuple):
    """What a declaration takes from the code around it."""

    owners: tuple[str, ...] = ()  # the types around it. A namespace is not part of a name
    class_name: str = ""
    public: bool = True
    access: str = "public"
    context: str = ""  # a digest of the namespaces around it, or of the members of its enum above it
    depth: int = 0


class _Conditions:
    """A digest of the `#if` lines and the `#pragma pack` lines that hold on each line."""

    def __init__(self, lines: list[list[Token]]) -> None:
        self._line_numbers = [0]
        self._digests = [""]
        branches = [""]
        packing = ""
        for line in lines:
            command = command_of(line)
            if command.startswith("if"):
                branches.append(short_name(branches[-1] + digest(line)))
            elif command.startswith("el"):
                branches[-1] = short_name(branches[-1] + digest(line))
            elif command == "endif" and len(branches) > 1:
                branches.pop()
            elif command == "pragma" and any(token.text == "pack" for token in line):
                packing = short_name(packing + branches[-1] + digest(line))
            self._line_numbers.append(line[0].line)
            self._digests.append(branches[-1] + packing)

    def at(self, token: Token) -> str:
        return self._digests[bisect_right(self._line_numbers, token.line) - 1]


class _Finder:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._lines = preprocessor_lines(tokens)
        self._conditions = _Conditions(self._lines)
        self._pragmas = {line[0].preprocessor_line for line in self._lines if command_of(line) == "pragma"}
        self._namespaces: set[str] = set()
        self.found: list[Declaration] = []

    def macros(self) -> Iterator[Declaration]:
        for line in self._lines:
            if command_of(line) != "define" or len(line) < 3:
                continue
            name = line[2]
            head = [token.text for token in line[: start_of_value(line)]]
            signature = short_name(self._conditions.at(name) + repr(head))
            # A macro with no value is mostly an include guard.
            public = len(line) > 3 and not name.text.startswith("_")
            form = short_name(signature + digest(line))
            body_kind: BodyKind = "code" if head[-1] == ")" else "value"
            yield Declaration(name.text, name.line, public, signature, form, line[-1].line, body_kind, False)

    def search(self, content: Sequence[Piece], scope: _Scope) -> None:
        if scope.depth > MAX_NESTING:
            raise RecursionError
        scope = scope._replace(depth=scope.depth + 1)
        for statement in _statements(content):
            pieces = _without_attributes(statement)
            texts = [piece.text for piece in pieces]
            head = _type_head(pieces)
            if _access_label(statement):
                scope = scope._replace(access=_access_label(statement))
            elif _opens_namespace(texts):
                self._search_namespace(pieces, scope)
            elif head is not None:
                self._declare_type(statement, _type_name(head), scope)
            elif not _only_refers(texts):
                names = _declared_names(pieces, scope.class_name)
                # Outside a class, `static` hides a name from other files.
                is_hidden = "static" in texts and not scope.owners
                body = _function_body(pieces)
                body_kind: BodyKind = "value" if "=" in texts and "(" not in texts else "code"
                self._declare(names, statement, body, body_kind, _hidden_if(is_hidden, scope))

    def _search_namespace(self, pieces: list[Piece], scope: _Scope) -> None:
        body = next(piece for piece in pieces if piece.text == "{")
        head = [piece.text for piece in pieces[: pieces.index(body)]]
        if "namespace" in head:
            head = head[max(head.index("namespace") - 1, 0) :]
            self._namespaces.update(head[head.index("namespace") :])
        inside = scope._replace(context=short_name(scope.context + repr(head)))
        self.search(body.content, _hidden_if(head[-1] == "namespace", inside))

    def _declare_type(self, statement: list[Piece], tag: Name | None, scope: _Scope) -> None:
        pieces = _without_attributes(statement)
        texts = [piece.text for piece in pieces]
        position = texts.index("{")
        body = pieces[position]
        names = _declared_names(pieces[position + 1 :], has_type=True)
        # Members go by the first name: that of the typedef if there is one, else that of the type.
        if tag is not None and all(tag.parts != name.parts for name in names):
            names.insert(len(names) if "typedef" in texts else 0, tag)
        self._declare(names, statement, range(body.first, body.last + 1), "members", scope)

        inside = scope._replace(
            owners=self._full_name(names[0], scope) if names else scope.owners,
            class_name=tag.parts[-1] if tag else "",
            public=_is_public(scope),
            access="private" if "class" in texts and "enum" not in texts else "public",
        )
        if "enum" in texts:
            head = self._tokens[statement[0].first : body.first]
            self._declare_enum_members(
                body, inside._replace(context=short_name(scope.context + digest(head)))
            )
        else:
            self.search(body.content, inside)

    def _declare_enum_members(self, body: Piece, scope: _Scope) -> None:
        """A member takes its value from all that is above it, which may be an `#include` or a macro."""
        position = body.first
        for member in _split_at_commas(_fold_angle_brackets(body.content)):
            above = digest(self._tokens[position : member[0].first])
            scope = scope._replace(context=short_name(scope.context + above))
            position = member[0].first
            self._declare(_declared_names(member, has_type=True)[:1], member, range(0), "value", scope)

    def _declare(
        self, names: list[Name], statement: list[Piece], body: range, body_kind: BodyKind, scope: _Scope
    ) -> None:
        span = range(statement[0].first, statement[-1].last + 1)
        context = scope.context + scope.access + self._conditions.at(self._tokens[span.start])
        head = [self._tokens[index] for index in span if index not in body]
        signature = short_name(context + digest(token for token in head if token.kind != "comment"))
        form = short_name(
            context + digest([*self._directives_around(span), *self._tokens[span.start : span.stop]])
        )
        last_line = self._tokens[span[-1]].line
        is_private = scope.access in ("private", "protected")
        for name in sorted(names, key=attrgetter("token")):
            full_name = ".".join(self._full_name(name, scope))
            line = self._tokens[name.token].line
            self.found.append(
                Declaration(
                    full_name, line, _is_public(scope), signature, form, last_line, body_kind, is_private
                )
            )

    def _full_name(self, name: Name, scope: _Scope) -> tuple[str, ...]:
        """`net::Pool::take` must get the same name as the `take` that is declared inside its class."""
        classes = [part for part in name.parts[:-1] if part not in self._namespaces]
        return (*scope.owners, *classes, name.parts[-1])

    def _directives_around(self, span: range) -> Iterator[Token]:
        """Find the pragmas and the comments for tools above a statement, and such a comment after it."""
        for index in reversed(range(span.start)):
            token = self._tokens[index]
            if token.is_code:
                break
            if token.preprocessor_line in self._pragmas or (token.kind == "comment" and not _trails(token)):
                yield token
        for token in self._tokens[span.stop : span.stop + 2]:
            if _trails(token):
                yield token
            elif token.text != ",":
                break


def _trails(token: Token) -> bool:
    return token.kind == "comment" and not token.starts_line


def _is_public(scope: _Scope) -> bool:
    return scope.public and scope.access not in ("private", "protected")


def _hidden_if(is_hidden: bool, scope: _Scope) -> _Scope:
    return scope._replace(public=False) if is_hidden else scope


def _opens_namespace(texts: list[str]) -> bool:
    """`extern "C" {` counts as one too."""
    if "{" not in texts:
        return False
    head = texts[: texts.index("{")]
    return "namespace" in head or head[-2:-1] == ["extern"]


def _only_refers(texts: list[str]) -> bool:
    """Whether the statement names something that is declared elsewhere, as `using std::swap;` does."""
    return ("using" in texts and "=" not in texts) or ("friend" in texts and "{" not in texts)


def _function_body(pieces: list[Piece]) -> range:
    """Give the indexes of the tokens of a function's body, with a constructor's initialisers."""
    has_parameters = False
    for piece in pieces:
        has_parameters |= piece.text == "("
        if has_parameters and piece.text in (":", "{"):
            return range(piece.first, pieces[-1].last + 1)
    return range(0)


def _nest(tokens: list[Token]) -> list[Piece]:
    """Group the tokens of ordinary code by their brackets."""
    levels: list[list[Piece]] = [[]]
    for index, token in enumerate(tokens):
        if not token.is_code:
            continue
        if token.text in CLOSING.values():
            content = levels.pop()
            if not levels or CLOSING[levels[-1][-1].text] != token.text:
                raise UnreadableError
            levels[-1][-1] = levels[-1][-1]._replace(last=index, content=content)
        else:
            levels[-1].append(Piece(token.text, index, index))
            if token.text in CLOSING:
                levels.append([])
    if len(levels) > 1:
        raise UnreadableError
    return levels[0]


def _statements(content: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Split a file, a namespace or a class. A label such as `public:` is a statement of its own."""
    pieces = _fold_angle_brackets(content)
    statement: list[Piece] = []
    has_braces = False
    goes_to_semicolon = False
    for index, piece in enumerate(pieces):
        # As in an old-style definition, `int f(a) int a; {`. We cannot tell whose body this is.
        if piece.text == "{" and not statement:
            raise UnreadableError
        statement.append(piece)
        is_last = piece.text == ";" or bool(_access_label(statement))
        if piece.text == "{":
            if not has_braces:
                goes_to_semicolon = _is_type_or_value(_without_attributes(statement))
            has_braces = True
            is_continued = _text_at(pieces, index + 1) in (";", ",", "{", "...", "catch")
            is_last = not (goes_to_semicolon or is_continued or _ends_with_requirements(statement))
        if is_last:
            yield statement
            statement = []
            has_braces = False
    if statement:
        yield statement


def _fold_angle_brackets(content: Sequence[Piece]) -> list[Piece]:
    """Make one piece, with the text `<>`, of each list of template parameters or arguments."""
    pieces: list[Piece] = []
    opened: list[int] = []
    for piece in content:
        before = pieces[-1].text if pieces else ""
        if piece.text in (";", "{"):
            opened = []
        elif piece.text == "<" and before.isidentifier() and before != "operator":
            opened.append(len(pieces))
        elif piece.text in (">", ">>") and len(opened) >= len(piece.text):
            start = opened[-len(piece.text)]
            del opened[-len(piece.text) :]
            pieces[start:] = [Piece("<>", pieces[start].first, piece.last)]
            continue
        pieces.append(piece)
    return pieces


def _without_attributes(statement: Sequence[Piece]) -> list[Piece]:
    """Drop attributes and the parts of templates, which may stand almost anywhere and never hold the name."""
    pieces: list[Piece] = []
    for piece in statement:
        is_attribute = piece.text == "[" and _text_at(piece.content, 0) == "["
        if piece.text == "(" and pieces and pieces[-1].text in ATTRIBUTES:
            pieces.pop()
        elif not is_attribute and piece.text not in ("template", "<>"):
            pieces.append(piece)
    return pieces


def _access_label(statement: list[Piece]) -> str:
    """Give `public` for a statement that ends in `public:`. Macros may come before the label."""
    if statement[-1].text == ":":
        for piece in statement[-3:]:
            if piece.text in ACCESS_LABELS:
                return piece.text
    return ""


def _type_head(pieces: list[Piece]) -> list[Piece] | None:
    """If the statement defines a type, list the pieces between its keyword and its bases or its body."""
    texts = [piece.text for piece in pieces]
    if "{" not in texts:
        return None
    head: list[Piece] | None = None
    for piece in pieces[: texts.index("{")]:
        if piece.text in TYPE_KEYWORDS:
            head = []
        elif head is None:
            continue
        elif piece.text == ":":
            break
        elif piece.text == "(" and head and all(_is_macro(word.text) for word in head):
            head = []  # as in `struct ALIGNED(8) Pool {`
        elif piece.text.isidentifier() or piece.text == "::":
            head.append(piece)
        else:
            return None
    return head


def _is_macro(word: str) -> bool:
    """Whether a word looks like a macro, or like a compiler's own keyword."""
    return re.fullmatch(r"_*[A-Z][A-Z0-9_]+|__\w+", word) is not None


def _text_at(pieces: Sequence[Piece], index: int) -> str:
    return pieces[index].text if 0 <= index < len(pieces) else ""


def _is_type_or_value(pieces: list[Piece]) -> bool:
    texts = [piece.text for piece in pieces]
    return ("=" in texts and "operator" not in texts) or _type_head(pieces) is not None


def _ends_with_requirements(statement: list[Piece]) -> bool:
    """Whether the last braces are those of `requires requires (T a) { a + a; }`, which are not a body."""
    texts = [piece.text for piece in statement[-4:-1] if piece.text != "("]
    return texts[-1:] == ["requires"] and texts[-2:-1] in (["requires"], ["&&"], ["||"])


def _declared_names(pieces: list[Piece], class_name: str = "", has_type: bool = False) -> list[Name]:
    """List the names in `int a, *b`. With `has_type`, the pieces start after the type."""
    texts = [piece.text for piece in pieces]
    if "operator" in texts and "=" not in texts[: texts.index("operator")]:
        return [_operator_name(pieces, texts.index("operator"))]

    names = []
    for item in _split_at_commas(pieces):
        declarator = _up_to(item, AFTER_DECLARATOR)
        name = _name_in(declarator, class_name, has_type)
        if name is not None:
            names.append(name)
        if _text_at(item, len(declarator)) == ":" and "(" in texts:
            break  # the other commas are those of a constructor's initialisers
        has_type = True
    return names


def _type_name(head: list[Piece]) -> Name | None:
    """Find the name in the `EXPORT Pool final` after `class`."""
    words = [index for index, piece in enumerate(head) if _is_word(piece.text)]
    plain_words = [index for index in words if not _is_macro(head[index].text)]
    return _qualified(head, (plain_words or words)[-1]) if words else None


def _split_at_commas(pieces: Sequence[Piece]) -> list[list[Piece]]:
    items: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.text == ",":
            items.append([])
        else:
            items[-1].append(piece)
    return [item for item in items if item]


def _name_in(pieces: list[Piece], class_name: str, has_type: bool) -> Name | None:
    """Choose among the words that follow a type. One that looks like a macro is the last choice."""
    candidates = []
    plain_word = None
    # A macro with an underscore is more often an `API_EXPORT` than a type.
    surely_has_type = has_type
    for index, piece in enumerate(pieces):
        before = _text_at(pieces, index - 1)
        after = _text_at(pieces, index + 1)
        if piece.text == "(" and has_type and _holds_name(pieces, index):
            return _name_in(list(piece.content), "", has_type=True)
        if after == "(" and (piece.text == class_name or before in ("~", "::")) and _is_word(piece.text):
            return _qualified(pieces, index)

        is_type = before in TYPE_KEYWORDS or after in (*POINTERS, "::") or _holds_name(pieces, index + 1)
        if has_type and _is_word(piece.text) and not is_type:
            candidates.append(index)
            if not _is_macro(piece.text) and after == "(":
                return _qualified(pieces, index)
            if not _is_macro(piece.text) and surely_has_type:
                plain_word = index
        if piece.text.isidentifier() and piece.text not in SPECIFIERS and after != "::":
            has_type = True
            surely_has_type |= not (_is_macro(piece.text) and "_" in piece.text)

    if plain_word is not None:
        return _qualified(pieces, plain_word)
    calls = [index for index in candidates if _text_at(pieces, index + 1) == "("]
    if calls:
        return _qualified(pieces, calls[0])
    return _qualified(pieces, candidates[-1]) if candidates else None


def _holds_name(pieces: list[Piece], index: int) -> bool:
    """Whether these are the first brackets of `void (*f)(int)`, `void (CALL *f)(int)` or `int (f)(int)`."""
    if _text_at(pieces, index) != "(":
        return False
    return _text_at(pieces[index].content, 0) in POINTERS or _text_at(pieces, index + 1) == "("


def _operator_name(pieces: list[Piece], index: int) -> Name:
    """An operator is named as in `operator+`. Every conversion is `operator`, as in C#."""
    symbol = _text_at(pieces, index + 1)
    if symbol.isidentifier() and symbol not in ("new", "delete"):
        symbol = ""
    name = _qualified(pieces, index)
    name.parts[-1] += {"(": "()", "[": "[]"}.get(symbol, symbol)
    return name


def _qualified(pieces: list[Piece], index: int) -> Name:
    """Give the name that ends at `index`, with the classes that are written before it."""
    name = Name([pieces[index].text], pieces[index].first)
    if _text_at(pieces, index - 1) == "~":
        name.parts[0] = f"~{name.parts[0]}"
        index -= 1
    while _text_at(pieces, index - 1) == "::" and _is_word(_text_at(pieces, index - 2)):
        index -= 2
        name.parts.insert(0, pieces[index].text)
    return name


def _up_to(pieces: list[Piece], ends: tuple[str, ...]) -> list[Piece]:
    for index, piece in enumerate(pieces):
        if piece.text in ends:
            return pieces[:index]
    return pieces


def _is_word(text: str) -> bool:
    return text.isidentifier() and text not in KEYWORDS
