"""Finding a repository and running git in it."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import IO, TYPE_CHECKING

from memobank.support import paths
from memobank.support.errors import MemobankError

if TYPE_CHECKING:
    from subprocess import Popen

# A hook inherits these from the repository being committed, and they would redirect us in any other.
REPOSITORY_VARIABLES = frozenset(
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_OBJECT_DIRECTORY"
    " GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_GRAFT_FILE GIT_SHALLOW_FILE GIT_IMPLICIT_WORK_TREE".split()
)
# Left alone, `git log` takes 250 MB on a long history, and is no faster for it.
MEMORY_LIMITS = ("-c", "core.deltaBaseCacheLimit=24m")
OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")


def environment() -> dict[str, str]:
    kept = {
        key: value
        for key, value in os.environ.items()
        if key not in REPOSITORY_VARIABLES and not key.endswith("_PATHSPECS")
    }
    return kept | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_REPLACE_OBJECTS": "1", "GIT_TERMINAL_PROMPT": "0"}


def start_git(
    folder: str, args: Sequence[str], env: Mapping[str, str], output: IO[bytes] | None = None
) -> Popen[bytes]:
    import subprocess

    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", *MEMORY_LIMITS, *args],
            cwd=folder,
            env=env,
            stdin=pipe,
            stdout=output or pipe,
            stderr=pipe,
        )
    except FileNotFoundError:
        raise MemobankError("git is not on PATH; install git 2.31 or later") from None


def failure(folder: str, command: str, stderr: bytes) -> MemobankError:
    said = " ".join(stderr.decode(errors="replace").split())[:400]
    return MemobankError(f"git {command} failed in {folder}: {said or 'no message'}")


def split_names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def quoted(name: str) -> bytes:
    """A path for the commands that read one a line."""
    return b'"' + re.sub(rb'["\\\x00-\x1f]', lambda found: b"\\%03o" % found[0][0], os.fsencode(name)) + b'"'


def find_top(folder: str) -> str | None:
    """The top of the working tree that holds `folder`, found without starting git."""
    for top in paths.lineage(folder):
        if os.path.isfile(f"{top}/.git") or os.path.exists(f"{top}/.git/HEAD"):
            return top
    return None


class Repo:
    """One working tree, for the length of one call: what it learns is not looked up twice."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._helpers: dict[tuple[str, ...], Popen[bytes]] = {}
        self._early: dict[tuple[str, ...], tuple[Popen[bytes], IO[bytes]]] = {}
        self._overrides: dict[str, str] = {}

    def close(self) -> None:
        while self._helpers:
            self._helpers.popitem()[1].communicate()
        while self._early:
            process, spool = self._early.popitem()[1]
            with process, spool:
                process.kill()

    def start_early(self, *args: str) -> None:
        """Runs a slow command beside our own work, for `stream` to pick up."""
        import tempfile

        with suppress(OSError):
            spool = tempfile.TemporaryFile()  # noqa: SIM115  # `stream` or `close` closes it
            self._early[args] = self.start(*args, output=spool), spool

    def start(self, *args: str, output: IO[bytes] | None = None) -> Popen[bytes]:
        env = environment() | self._overrides
        # `git commit -a` and `git commit PATH` stage into a temporary index.
        if (index := os.environ.get("GIT_INDEX_FILE")) and find_top(paths.real(".")) == self.top:
            env["GIT_INDEX_FILE"] = os.path.join(self.top, index)
        return start_git(self.top, args, env, output)

    def run(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> bytes:
        process = self.start(*args)
        stdout, stderr = process.communicate(stdin)
        if process.returncode not in ok:
            raise failure(
                self.top, next((word for word in args if word[0] != "-" and "=" not in word), args[0]), stderr
            )
        return stdout

    def text(self, *args: str, ok: Sequence[int] = (0,)) -> str:
        return os.fsdecode(self.run(*args, ok=ok)).rstrip("\n")

    def stream(self, *args: str, separator: str = "\0") -> Generator[str, None, None]:
        """The fields of a long output, as they arrive. Git is stopped if the reader stops."""
        process, spool = self._early.pop(args, None) or (self.start(*args), None)
        output = spool or process.stdout
        assert output
        assert process.stderr
        with process, output:
            try:
                stderr = process.stderr.read() if spool else b""  # it ends when git does
                if spool:
                    spool.seek(0)
                unfinished = b""
                while chunk := os.read(output.fileno(), 1 << 18):
                    whole, found, unfinished = (unfinished + chunk).rpartition(separator.encode())
                    if found:
                        yield from os.fsdecode(whole).split(separator)
                stderr += process.stderr.read()
                if process.wait():
                    raise failure(self.top, args[0], stderr)
            finally:
                process.kill()

    def resolve(self, revision: str) -> str | None:
        """The commit that a name given by a user stands for."""
        query = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return self.text(*query, ok=(0, 1)) or None

    @cached_property
    def git_dir(self) -> str:
        link = f"{self.top}/.git"
        if os.path.isdir(link):
            return link
        return paths.real(os.path.join(self.top, _read_text(link).removeprefix("gitdir: ")))

    @cached_property
    def common_dir(self) -> str:
        shared = _read_text(f"{self.git_dir}/commondir")
        return paths.real(os.path.join(self.git_dir, shared)) if shared else self.git_dir

    @cached_property
    def head(self) -> str | None:
        """None before the first commit. Every call asks, so the usual layouts are read without git."""
        if self.branch:
            return self.commit_at(f"refs/heads/{self.branch}")
        value = _read_text(f"{self.git_dir}/HEAD")
        return value if OBJECT_ID.fullmatch(value) else self.resolve("HEAD")

    @cached_property
    def branch(self) -> str:
        """Empty on a detached HEAD."""
        value = _read_text(f"{self.git_dir}/HEAD")
        if value == "ref: refs/heads/.invalid":  # the refs are in a reftable
            value = f"ref: {self.text('symbolic-ref', '--quiet', 'HEAD', ok=(0, 1))}"
        return value.removeprefix("ref: refs/heads/") if value.startswith("ref: refs/heads/") else ""

    def commit_at(self, ref: str) -> str | None:
        if not (value := _read_text(f"{self.common_dir}/{ref}")):
            packed = _read_text(f"{self.common_dir}/packed-refs") + "\n"
            before, found, _ = packed.partition(f" {ref}\n")
            value = before.rpartition("\n")[2] if found else ""
        return value if OBJECT_ID.fullmatch(value) else self.resolve(ref)

    @property
    def is_sparse(self) -> bool:
        return os.path.exists(f"{self.git_dir}/info/sparse-checkout")

    @property
    def merge_heads(self) -> list[str]:
        return _read_text(f"{self.git_dir}/MERGE_HEAD").split()

    @cached_property
    def shallow_commits(self) -> list[str]:
        return _read_text(f"{self.common_dir}/shallow").split()

    def empty_tree(self) -> str:
        """What stands for the commit before the first."""
        return self.text("hash-object", "-t", "tree", "--stdin")

    def read_blob(self, blob: str) -> bytes | None:
        """None where this clone lacks the object."""
        try:
            process, reply = self._ask(("cat-file", "--batch"), os.fsencode(blob))
        except MemobankError:
            # In a partial clone git dies when it cannot fetch the object. Do not wait for that twice.
            if not any(name.endswith(".promisor") for name in os.listdir(f"{self.common_dir}/objects/pack")):
                raise
            self._overrides = {"GIT_ALLOW_PROTOCOL": "none"}
            return None
        assert process.stdout
        *_, kind, size = reply.split()
        if not size.isdigit():
            return None
        data = process.stdout.read(int(size) + 1)[:-1]
        return data if kind == b"blob" else None

    def hash_file(self, path: str) -> str:
        """The id that `git add` would give the file, after line-end conversion and filters."""
        command = ("-c", "core.safecrlf=false", "hash-object", "--stdin-paths")
        return self._ask(command, quoted(paths.relative(path, self.top)))[1].decode().strip()

    def ignored(self, candidates: Sequence[str]) -> set[str]:
        asked = {f"./{paths.relative(path, self.top)}{end}": path for path in candidates for end in ("", "/")}
        stdin = os.fsencode("".join(f"{name}\0" for name in asked))
        # 128: git will not judge a path beyond a symlink, which is then not ignored.
        found = self.run("check-ignore", "--no-index", "-z", "--stdin", stdin=stdin, ok=(0, 1, 128))
        return {asked[name] for name in split_names(found)}

    def _ask(self, command: tuple[str, ...], request: bytes) -> tuple[Popen[bytes], bytes]:
        """One long-lived process answers every question of a kind, however many files there are."""
        if command not in self._helpers:
            self._helpers[command] = self.start(*command)
        process = self._helpers[command]
        assert process.stdin
        assert process.stdout
        try:
            os.write(process.stdin.fileno(), request + b"\n")
            reply = process.stdout.readline()
        except OSError:
            reply = b""
        if not reply:
            raise failure(self.top, command[-2], self._helpers.pop(command).communicate()[1])
        return process, reply


def blob_id(data: bytes, like: str = "") -> str:
    """Git's id for this content, in the hash that the id `like` uses."""
    import hashlib

    algorithm = "sha256" if len(like) == 64 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _read_text(path: str) -> str:
    try:
        return os.fsdecode(paths.read_bytes(path)).strip()
    except OSError:
        return ""
