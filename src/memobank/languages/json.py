"""JSON. The order of keys, repeated keys and the spelling of numbers all count."""

import json
from codecs import BOM_UTF8

from memobank.base.text import short_name
from memobank.languages.base import CommentMarkers, Language


class Json(Language):
    name = "json"
    endings = ("json",)
    comment_markers = CommentMarkers()
    has_declarations = False

    def is_directive(self, comment: str) -> bool:
        return False

    def may_rewrite_strings(self, code: bytes) -> bool:
        return rb"\u" in code

    def normal_form(self, source: bytes) -> str | None:
        # Many readers refuse UTF-16 and a byte order mark. Given bytes, `json` would hide both.
        has_byte_order_mark = source.startswith(BOM_UTF8)
        try:
            value = json.loads(
                source.decode("utf-8-sig"),
                object_pairs_hook=tuple,
                # As bytes, a number keeps its spelling and still differs from a string.
                parse_float=str.encode,
                parse_int=str.encode,
            )
            return short_name(repr((has_byte_order_mark, value)))
        except (ValueError, RecursionError):
            return None

    def declarations(self, source: bytes) -> None:
        return None


LANGUAGES = [Json()]
