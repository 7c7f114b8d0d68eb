"""The step that clears a violation: fixing it, or an exception in the file's own kind of comment."""

from memobank.base import paths
from memobank.base.findings import Step, Violation
from memobank.enforce.kinds import Kind

# For the languages that we do not parse: by a file's extension, or by its name if it has none.
# `%s` stands for the comment's text.
FILES_BY_COMMENT = {
    "# %s": "ipynb zsh fish pl r ex exs jl nix ps1 tf hcl yml yaml toml cfg conf env cmake bzl graphql gql"
    " properties mk makefile dockerfile gemfile rakefile justfile",
    "// %s": "dart groovy gradle proto prisma zig scss less jsonc json5",
    "-- %s": "sql lua hs elm",
    "/* %s */": "css",
    "<!-- %s -->": "md mdc xml svg html htm vue svelte astro",
    "; %s": "ini clj cljs el lisp",
}
COMMENTS = {name: comment for comment, names in FILES_BY_COMMENT.items() for name in names.split()}
MARKUP_WITH_SCRIPTS = ("html", "htm", "vue", "svelte", "astro")
WITHOUT_COMMENTS = ("json", "jsonl", "csv", "tsv", "png", "jpg", "jpeg", "gif", "pdf", "zip")


def step_for(violation: Violation, kind: Kind) -> Step:
    fix = kind.advice.removesuffix(".") or "fix it"
    fix = fix[0].lower() + fix[1:]
    file_type = (paths.extension(violation.path) or paths.name(violation.path)).lower()
    if file_type in WITHOUT_COMMENTS and kind.subject != "change":
        return Step(f"{fix}, or exclude the file with a `!` glob in the check's `files`")

    words = f"{fix}, or make an exception with a comment {kind.exception_place}"
    if file_type in MARKUP_WITH_SCRIPTS:
        words += " (in a script, after `//`)"
    comment = COMMENTS.get(file_type) or _line_comment(violation.path)
    return Step(words, comment % f"memobank: allow {violation.check_id}: REASON")


def _line_comment(path: str) -> str:
    from memobank.languages.base import language_of

    language = language_of(path)
    markers = language.comment_markers.line if language else ()
    return f"{markers[0]} %s" if markers else "%s"
