"""Bytes as text, and the size of text in tokens."""

import json

from memobank import paths
from memobank.errors import MemobankError

MAX_DOCUMENT_BYTES = 2 * 1024 * 1024


def decode(data: bytes) -> str:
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


def located(path: str, error: MemobankError) -> MemobankError:
    return MemobankError(f"{path}:{error.line}: {error}" if error.line else f"{path}: {error}")


def count_tokens(text: str) -> int:
    """Four ASCII characters make a token; a Chinese character, three bytes long, makes one and a half."""
    ascii_chars = len(text.encode("ascii", errors="ignore"))
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return -(-(ascii_chars + 3 * extra_bytes) // 4)


def compact_json(reply: object) -> str:
    """As a server sends it."""
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def tokens_of(reply: object) -> int:
    return count_tokens(compact_json(reply))
