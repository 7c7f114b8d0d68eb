"""memobank: which specs govern this file?

The names in `__all__` are the public API. Every other module is internal.
"""

from importlib import import_module

TYPE_CHECKING = False  # `typing` has the same constant, and is slow to import
if TYPE_CHECKING:
    from memobank.bank import Bank
    from memobank.base.errors import MemobankError
    from memobank.base.replies import (
        BacklogReport,
        ChangesReply,
        CheckReport,
        ChecksReply,
        ContextReply,
        CoverageReport,
        DocumentReply,
        DriftReport,
        ListReply,
        Pointer,
        ResolveReply,
        RulesReply,
        SearchReply,
        SectionReply,
        TermReply,
        ValidationReport,
    )

__version__ = "0.3.0"
__all__ = [
    "BacklogReport",
    "Bank",
    "ChangesReply",
    "CheckReport",
    "ChecksReply",
    "ContextReply",
    "CoverageReport",
    "DocumentReply",
    "DriftReport",
    "ListReply",
    "MemobankError",
    "Pointer",
    "ResolveReply",
    "RulesReply",
    "SearchReply",
    "SectionReply",
    "TermReply",
    "ValidationReport",
]

_MODULES = {"Bank": "memobank.bank", "MemobankError": "memobank.base.errors"}


def __getattr__(name: str) -> object:
    """Load a public name on first use, since the hooks pay for every import."""
    if name not in __all__:
        raise AttributeError(f"module 'memobank' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "memobank.base.replies")), name)
