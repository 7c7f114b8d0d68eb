"""Spec Kit's feature specs and its constitution. The specs of Superpowers are read the same way."""

from memobank.formats.base import FileSet, RuleFormat, always

FORMAT = RuleFormat(
    name="spec-kit",
    files=[
        FileSet("specs/*/spec.md"),
        FileSet("docs/superpowers/specs/*.md"),
        FileSet(".specify/memory/constitution.md", always),
    ],
    in_any_folder=False,
)
