"""Searching a commit for words."""

import os
from collections.abc import Collection

from memobank.git.repo import NOT_FOUND, Repo

# Each option that a user's configuration or attributes could change is spelt out.
PLAIN_GREP = (
    "--no-color",
    "--no-column",
    "--no-line-number",
    "--no-recurse-submodules",
    "--no-textconv",
    "--text",
    "-z",
)
WHOLE_WORDS_FROM_STDIN = ("--only-matching", "--word-regexp", "--fixed-strings", "-f", "-")


def files_with_words(repo: Repo, commit: str, words: Collection[str]) -> dict[str, list[str]]:
    """Find the files of a commit that hold each word. One process searches for all the words."""
    stdin = "\n".join(words).encode()
    output = repo.run("grep", *PLAIN_GREP, *WHOLE_WORDS_FROM_STDIN, commit, "--", stdin=stdin, ok=NOT_FOUND)

    # A row is `COMMIT:PATH\0WORD\n`, and a path may hold a line break of its own.
    rows = ("\n" + os.fsdecode(output).rstrip("\n")).split(f"\n{commit}:")
    found: dict[str, set[str]] = {word: set() for word in words}
    for row in rows[1:]:
        name, _, word = row.partition("\0")
        if word in found:
            found[word].add(f"{repo.top}/{name}")
    return {word: sorted(files) for word, files in found.items()}
