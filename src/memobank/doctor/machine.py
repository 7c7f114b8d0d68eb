"""Checking what memobank needs from the machine: git, SQLite and a folder for the cache."""

import os
import re
import sqlite3
import tempfile
from contextlib import closing

from memobank.doctor.diagnosis import Diagnosis
from memobank.git.settings import git_version
from memobank.support.errors import MemobankError

OLDEST_GIT = [2, 31]


def diagnose_git(working_folder: str) -> Diagnosis:
    try:
        version = git_version(working_folder)
    except MemobankError as error:
        return Diagnosis("fault", "git", str(error))

    numbers = [int(number) for number in re.findall(r"\d+", version)]
    if numbers < OLDEST_GIT:
        return Diagnosis("fault", "git", f"{version} is too old", "install git 2.31 or later")
    return Diagnosis("ok", "git", version)


def diagnose_cache(folder: str) -> Diagnosis:
    if not _has_full_text_search():
        fix = "use a Python from python.org or uv"
        return Diagnosis("fault", "cache", "this Python's SQLite lacks FTS5", fix)

    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        message = f"{folder} cannot be written ({error.strerror}), so every call is slow"
        return Diagnosis("fault", "cache", message, "set MEMOBANK_CACHE_DIR to a folder of your own")
    return Diagnosis("ok", "cache", folder)


def _has_full_text_search() -> bool:
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite3.Error:
        return False
    return True
