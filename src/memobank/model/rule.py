"""The unit in which a document's text reaches an agent."""

from typing import NamedTuple

from memobank.model.document import Document


class Rule(NamedTuple):
    """A passage of a document that is delivered whole or not at all."""

    document: Document
    section: str  # the heading that it stands under
    line: int
    end: int  # the line after its last
    text: str
    is_binding: bool  # it is among the document's Restrictions, or what comes closest to them

    def lies_within(self, other: "Rule") -> bool:
        if self.document.path != other.document.path:
            return False
        return other.line <= self.line and self.end <= other.end
