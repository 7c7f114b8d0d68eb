"""C and C++. The normal form is the tokens, since a file has no syntax tree until its macros are expanded."""

from collections.abc import Collection

from memobank.languages._c_declarations import find_declarations
from memobank.languages._c_tokens import digest, is_directive, read_tokens
from memobank.languages.base import CommentMarkers, Declaration, Language


class C(Language):
    """Both languages are read alike, since a `.h` file may hold either."""

    name = "c"
    endings: tuple[str, ...] = ("c",)
    comment_markers = CommentMarkers(line=("//",), block=(("/*", "*/"),))
    has_declarations = True

    def is_directive(self, comment: str) -> bool:
        return is_directive(comment)

    def normal_form(self, source: bytes) -> str | None:
        tokens = read_tokens(source)
        return None if tokens is None else digest(tokens)

    def declarations(self, source: bytes) -> list[Declaration] | None:
        tokens = read_tokens(source)
        return None if tokens is None else find_declarations(tokens)

    def lines_naming(self, source: bytes, words: Collection[str]) -> dict[str, set[int]]:
        tokens = read_tokens(source)
        if tokens is None:
            return {}
        return {word: {token.line for token in tokens if token.text == word} for word in words}


class Cpp(C):
    name = "cpp"
    endings = ("c++", "cc", "cpp", "cxx", "h", "h++", "hh", "hpp", "hxx", "inl", "ipp", "tpp")


LANGUAGES = [C(), Cpp()]
