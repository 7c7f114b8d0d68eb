"""Bytes as text, text that is safe to print, and the size of text in tokens."""

import json
import re
from _blake2 import blake2b  # `hashlib` offers the same function, and is slow to import
from collections.abc import Sequence

from memobank.base import paths
from memobank.base.errors import MemobankError, located

MAX_DOCUMENT_BYTES = 2 * 1024 * 1024
CHARACTERS_PER_TOKEN = 4
# Embeddings, overrides and isolates change the direction of the rest of a line. Arabic and Hebrew need none.
DIRECTION_CONTROLS = "\u202a-\u202e\u2066-\u2069"
CONTROL_CHARACTER = f"[\x00-\x1f\x7f-\x9f\u2028\u2029{DIRECTION_CONTROLS}]"
CONTROL_IN_LINES = f"[\x00-\x08\x0b-\x1f\x7f-\x9f{DIRECTION_CONTROLS}]"  # a tab and a line feed may stay
CONTROL_IN_JSON = f"[\x7f-\x9f{DIRECTION_CONTROLS}]"  # JSON itself escapes the others
NEEDS_NO_QUOTES = r"[\w./=:+@%-]+"
SHELL_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\"}


def decode(data: bytes) -> str:
    """Read UTF-8, with or without a byte order mark, and with any line ends."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MemobankError("the file is not UTF-8; save it as UTF-8", line=line) from None
    if "\0" in text:
        raise MemobankError("the file holds NUL bytes, so it is not UTF-8 text; save it as UTF-8", line=1)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str) -> str:
    try:
        return decode(paths.read_bytes(path))
    except OSError as error:
        raise MemobankError(f"{path}: cannot be read ({error.strerror}); check the path") from None
    except MemobankError as error:
        raise located(path, error) from None


def unix_line_ends(data: bytes) -> bytes:
    """Turn CRLF into LF, unless the content is binary."""
    if b"\r" not in data or b"\0" in data:
        return data
    return data.replace(b"\r\n", b"\n")


def digest(data: bytes) -> str:
    """A short name for some content, for cache keys and file names."""
    return blake2b(data, digest_size=12).hexdigest()


def short_name(text: str) -> str:
    """A file name that stands for any text."""
    return digest(text.encode(errors="surrogatepass"))


def one_line(text: str) -> str:
    """Escape line breaks and other control characters in a name or a title.

    Without this, a file's name could pass for a line of our own output.
    """
    if text.isprintable():
        return text
    return re.sub(CONTROL_CHARACTER, _escaped, text)


def safe_lines(text: str) -> str:
    """Put `?` for each control character in a text that keeps its lines and tabs."""
    return re.sub(CONTROL_IN_LINES, "?", text)


def safe_json(text: str) -> str:
    """Escape the control characters that are left in JSON. It still reads back as the same value."""
    if text.isascii():
        return text
    return re.sub(CONTROL_IN_JSON, lambda control: f"\\u{ord(control[0]):04x}", text)


def shortened(text: str, longest: int) -> str:
    """Put a text on one line, and cut it if it is too long."""
    words = " ".join(text.split(maxsplit=longest)[:longest])
    return words if len(words) <= longest else words[: longest - 3] + "..."


def shell_command(words: Sequence[str]) -> str:
    """Write a command for a person to paste into a POSIX shell. Every word stays one word of text."""
    return " ".join(_shell_word(word) for word in words)


def plural(number: int, noun: str, plural_noun: str = "") -> str:
    """For example "1 file" or "1,200 files"."""
    if number != 1:
        noun = plural_noun or f"{noun}s"
    return f"{number:,} {noun}"


def first_few(names: Sequence[str], most: int) -> str:
    """For example "a, b and 3 more"."""
    named = ", ".join(names[:most])
    return f"{named} and {len(names) - most:,} more" if len(names) > most else named


def code_span(text: str) -> str:
    """Write one line of text as Markdown code, even if it holds backticks."""
    if "`" not in text:
        return f"`{text}`"
    fence = max(re.findall("`+", text)) + "`"
    return f"{fence} {text} {fence}"


def count_tokens(text: str) -> int:
    """Estimate tokens. Four ASCII characters make one; a Chinese character makes one and a half."""
    ascii_characters = len(text.encode("ascii", errors="ignore"))
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    size = ascii_characters + 3 * extra_bytes
    return (size + CHARACTERS_PER_TOKEN - 1) // CHARACTERS_PER_TOKEN


def compact_json(reply: object) -> str:
    """Write a reply as a server sends it."""
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def tokens_of(reply: object) -> int:
    return count_tokens(compact_json(reply))


def _escaped(control: re.Match[str]) -> str:
    return control[0].encode("unicode_escape").decode()


def _escaped_for_shell(character: re.Match[str]) -> str:
    """Write bytes, which mean the same in every locale.

    A quote is also written so: in a shell that lacks `$'...'`, `\\'` would end the word and run the rest.
    """
    if character[0] in SHELL_ESCAPES:
        return SHELL_ESCAPES[character[0]]
    return "".join(f"\\{byte:03o}" for byte in character[0].encode())


def _shell_word(word: str) -> str:
    if re.fullmatch(NEEDS_NO_QUOTES, word):
        return word
    if re.search(CONTROL_CHARACTER, word):
        # Only `$'...'` can hold a line break and still be one line.
        inner = re.sub(rf"{CONTROL_CHARACTER}|['\\]", _escaped_for_shell, word)
        return f"$'{inner}'"
    inner = word.replace("'", "'\"'\"'")
    return f"'{inner}'"
