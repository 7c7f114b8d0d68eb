"""The input of `apply_patch`, the tool with which GPT models change files."""

from client_tests.project import NEW_LINE, OLD_LINE


def patch_that_edits(path, line):
    return f"*** Begin Patch\n*** Update File: {path}\n@@\n-{OLD_LINE}+{line}*** End Patch"


def patch_that_creates(path):
    return f"*** Begin Patch\n*** Add File: {path}\n+{NEW_LINE}*** End Patch"
