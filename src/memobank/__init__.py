"""memobank: which specs govern this file?

The names in `__all__` are the public API. Every other module is internal.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memobank.bank import Bank
    from memobank.model.replies import (
        BacklogReport,
        CheckReport,
        ContextReply,
        CoverageReport,
        DocumentReply,
        DriftReport,
        ListReply,
        Pointer,
        ResolveReply,
        SearchReply,
        SectionReply,
        TermReply,
        ValidationReport,
    )
    from memobank.support.errors import MemobankError

__version__ = "0.1.0"
__all__ = [
    "BacklogReport",
    "Bank",
    "CheckReport",
    "ContextReply",
    "CoverageReport",
    "DocumentReply",
    "DriftReport",
    "ListReply",
    "MemobankError",
    "Pointer",
    "ResolveReply",
    "SearchReply",
    "SectionReply",
    "TermReply",
    "ValidationReport",
]


def __getattr__(name: str) -> object:
    """Loads on first use, since the hooks pay for every import."""
    if name not in __all__:
        raise AttributeError(f"module 'memobank' has no attribute {name!r}")
    from importlib import import_module

    module = {"Bank": "bank", "MemobankError": "support.errors"}.get(name, "model.replies")
    return getattr(import_module(f"memobank.{module}"), name)
