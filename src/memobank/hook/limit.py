"""How long a reply may be."""

from codecs import utf_16_le_encode  # `str.encode` would import a module for it

from memobank.base.text import count_tokens
from memobank.base.tuples import NamedTuple

PARAGRAPH_BREAK = "\n\n"


def join_paragraphs(*texts: str) -> str:
    """Join the texts that are not empty."""
    return PARAGRAPH_BREAK.join(filter(None, texts))


class MessageLimit(NamedTuple):
    """How long a message a client takes."""

    characters: int
    tokens: int | None = None

    def size_of(self, text: str) -> int:
        """How much of `characters` a text uses up. If it uses a larger share of `tokens`, that counts."""
        size = len(utf_16_le_encode(text, "replace")[0]) // 2  # as JavaScript counts characters
        if self.tokens is None:
            return size
        share_of_tokens = count_tokens(text) * self.characters // self.tokens
        return max(size, share_of_tokens + 1)

    def without(self, text: str) -> "MessageLimit":
        """What is left for the rest of a message that also holds this text."""
        return self.less(self.size_of(text + PARAGRAPH_BREAK) if text else 0)

    def less(self, used: int) -> "MessageLimit":
        tokens = self.tokens and self.tokens - self.tokens * used // self.characters
        return MessageLimit(self.characters - used, tokens)
