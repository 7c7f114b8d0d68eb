"""The places where a text names code."""

import re
from collections.abc import Iterable, Iterator

from memobank.base.tuples import NamedTuple
from memobank.documents import markdown
from memobank.documents.rules.rule import Rule

# Such as `refund`, `Pool.take`, `Pool::take` or `refund(charge, amount)`.
NAME_OR_CALL = re.compile(r"((?!\d)[\w$]++(?:(?:\.|::|#)(?!\d)[\w$]++)*+)(\(.*\))?")
LOOKS_LIKE_CODE = re.compile(r"[_.(]|[a-z][A-Z]|::")

# How firmly a text speaks of a name: in passing, in an order, or in a Restriction.
# The firmer it is, the more kinds of change count as touching it.
DESCRIBES, DIRECTS, BINDS = range(3)


class Mention(NamedTuple):
    """A place where the document names something."""

    line: int
    name: str
    looks_like_code: bool  # `issue_refund` does; `total` could be any word
    is_anchor: bool = False
    force: int = BINDS
    rule: Rule | None = None

    @property
    def text_of_rule(self) -> str:
        passages = (*self.rule.lead_ins, *self.rule.passages) if self.rule else ()
        return "\n".join(passage.text for passage in passages)


def mentions_in(spans: Iterable[markdown.Span]) -> Iterator[Mention]:
    for span in spans:
        found = None if span.is_link else NAME_OR_CALL.fullmatch(span.text)
        if found:
            name = re.sub("::|#", ".", found[1])
            yield Mention(span.line, name, LOOKS_LIKE_CODE.search(span.text) is not None)
