"""The files that decide what git ignores. While none of them changes, git need not be asked again."""

import os
import re
from collections.abc import Iterable

from memobank.corpus.island import Island
from memobank.corpus.places import paths_and_folders
from memobank.git.checkouts import Checkouts
from memobank.git.repo import Repo
from memobank.support import paths
from memobank.support.stamps import stamp

EXCLUDES_FILE_SETTING = r"""(?im)^[ \t]*(?:\[core\][ \t]*)?excludesfile[ \t]*=[ \t]*"?([^"#;\n]*)"""


def ignore_files(island: Island, checkouts: Checkouts, untracked: Iterable[str]) -> set[str]:
    """List the files that can show or hide these paths. Most of them do not exist."""
    starts = {slice_.root for slice_ in island.reachable}
    starts.update(paths.parent(path) for path in untracked)

    files = set()
    for folder in paths_and_folders(starts):
        if checkouts.holding(folder) or island.slice_of(folder):
            files.add(f"{folder}/.gitignore")
            files.add(f"{folder}/.git")  # a nested repository hides all that is in it
    for checkout in checkouts:
        files.update(_exclude_files(checkout.repo))
    return files


def _exclude_files(repo: Repo) -> list[str]:
    """List a repository's exclude files, and the configuration files that can name another one."""
    home = os.path.expanduser("~")
    user_folder = os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"
    configurations = [
        os.environ.get("GIT_CONFIG_GLOBAL") or f"{home}/.gitconfig",
        f"{user_folder}/git/config",
        f"{repo.common_dir}/config",
    ]

    files = [f"{repo.common_dir}/info/exclude", f"{user_folder}/git/ignore", *configurations]
    for configuration in configurations:
        for named in _excludes_named_in(configuration):
            files.append(os.path.join(repo.top, os.path.expanduser(named.strip())))
    return files


def _excludes_named_in(configuration: str) -> list[str]:
    """Find `core.excludesFile`. Reading the file ourselves saves a git process."""
    try:
        text = os.fsdecode(paths.read_bytes(configuration))
    except OSError:
        return []
    if "excludesfile" not in text.lower():
        return []
    return re.findall(EXCLUDES_FILE_SETTING, text)


def stamps_of(files: Iterable[str]) -> dict[str, object]:
    return {path: _stamp_of(path) for path in files}


def _stamp_of(path: str) -> object:
    if path.endswith("/.git"):
        return os.path.lexists(path)  # its times change with every git command
    return stamp(path)
