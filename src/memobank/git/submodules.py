"""The submodules that a working tree declares. Reading `.gitmodules` ourselves saves a git process."""

import os

from memobank.support import paths


def submodule_roots(top: str) -> list[str]:
    try:
        declarations = os.fsdecode(paths.read_bytes(f"{top}/.gitmodules"))
    except OSError:
        return []

    roots = []
    for line in declarations.splitlines():
        key, _, value = line.partition("=")
        if key.strip() == "path":
            name = value.strip().strip('"')
            roots.append(f"{top}/{name}")
    return roots


def is_submodule(top: str, folder: str) -> bool:
    """Whether `folder` is a submodule of the working tree `top`, or lies inside one."""
    return any(paths.is_within(folder, root) for root in submodule_roots(top))
