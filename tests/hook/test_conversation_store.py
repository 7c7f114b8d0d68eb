"""What the hook keeps between its runs: nothing secret, and nothing for ever."""

import os
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

import pytest
from hook_support import send, tool_call
from hypothesis import given
from hypothesis import strategies as st
from support import doc

from memobank.base import paths
from memobank.base.credentials import mask, unmask
from memobank.hook import store

TOKEN = "ghp_" + "a1B2c3" * 6
SPEC = """## Restrictions
- NEVER leave a note or a token.
  ```yaml check
  id: no-notes
  forbid_regex: 'TODO.*|ghp_\\w+'
  bad: TODO
  ```
"""


@pytest.fixture
def project(make):
    return make({**doc("notes", ["**"], SPEC), "a.py": "", ".gitignore": ".env\n"})


def event(project, name, tool, path="", *flags):
    arguments = {"command": "make"} if tool == "Bash" else {"file_path": str(project.root / path)}
    reply = send(project, "claude-code", tool_call(tool, arguments, name), *flags)
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def call(project, tool, files):
    """What the agent is told after a call that writes these files."""
    event(project, "PreToolUse", tool, next(iter(files)))
    project.write(files)
    return event(project, "PostToolUse", tool, next(iter(files)))


def stop(project):
    reply = send(project, "claude-code", {"hook_event_name": "Stop"})
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def kept_files():
    return [path for path in Path(paths.cache_folder()).rglob("*") if path.is_file()]


def is_kept(text):
    return any(text.encode() in path.read_bytes() for path in kept_files())


@pytest.mark.parametrize("tool", ["Edit", "Bash"])
def test_an_ignored_file_is_not_copied(project, tool):
    project.write({".env": "plain words\n"})
    event(project, "PreToolUse", tool, ".env")
    assert not is_kept("plain words")


@pytest.mark.parametrize("name", [".env.local", "deploy/prod.env", "server.key", "rows.csv"])
def test_secrets_and_data_are_not_copied_for_reminders(make, name):
    project = make({**doc("notes", ["**"]), "a.py": ""})
    project.write({name: "plain words\n", "b.py": "new code\n"})
    event(project, "PreToolUse", "Bash")
    assert is_kept("new code")
    assert not is_kept("plain words")


def test_nor_is_a_file_that_a_nested_repository_ignores(project):
    project.git("init -q inner")
    project.write({"inner/.gitignore": "local.txt\n", "inner/local.txt": "plain words\n"})
    event(project, "PreToolUse", "Edit", "inner/local.txt")
    assert not is_kept("plain words")


def test_a_tracked_file_is_judged_although_a_pattern_would_ignore_it(project):
    project.commit({".gitignore": "a.py\n"})
    assert "a.py:1" in call(project, "Edit", {"a.py": "# TODO\n"})


@pytest.mark.parametrize("tool", ["Edit", "Bash"])
def test_a_credential_is_masked_in_a_copy_and_is_still_not_new(project, tool):
    project.write({"a.py": f"key = '{TOKEN}'\nplain words\n"})
    event(project, "PreToolUse", tool, "a.py")
    assert is_kept("plain words")
    assert not is_kept(TOKEN)

    project.write({"a.py": f"key = '{TOKEN}'\n# TODO\n"})
    said = event(project, "PostToolUse", tool, "a.py")
    assert [line for line in said.split("\n") if line.startswith("- ")] == ["- a.py:2: # TODO"]


def test_a_credential_that_moves_with_its_file_is_not_new(project):
    text = f"key = '{TOKEN}'\n"
    project.write({"old.py": text})
    assert call(project, "Bash", {"old.py": None, "new.py": text}) == ""


def test_a_credential_that_the_agent_writes_is_told_and_not_kept(project):
    assert "a.py:1" in call(project, "Edit", {"a.py": f"key = '{TOKEN}'\n"})
    assert not is_kept(TOKEN)
    assert "a.py:1" in stop(project)


def test_a_prompt_is_kept_without_its_credential(project):
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": f"deploy it with {TOKEN}"}
    send(project, "claude-code", prompt, "--memory")
    assert is_kept("deploy it with")
    assert not is_kept(TOKEN)


@given(
    st.lists(
        st.sampled_from([TOKEN, "password=", "Xk29dmQ7", "a", "é", "\udcff", *" \n'\"(.=@"]), max_size=12
    )
)
def test_masking_hides_a_token_and_loses_nothing(parts):
    data = "".join(parts).encode(errors="surrogateescape")
    assert unmask(mask(data), [data]) == data
    assert TOKEN.encode() not in mask(f"{TOKEN} ".encode() + data)[: len(TOKEN)]


def test_a_copy_goes_when_its_file_changes_or_the_agent_stops(project):
    project.write({"b.txt": "first words", "c.txt": "other words"})
    call(project, "Bash", {"b.txt": None})
    assert (is_kept("first words"), is_kept("other words")) == (False, True)
    event(project, "PreToolUse", "Bash")  # the user refuses this one
    stop(project)
    assert not is_kept("other words")


def test_a_copy_stays_while_another_call_needs_it(project):
    project.write({"a.py": "# TODO old\n"})
    event(project, "PreToolUse", "Bash")
    call(project, "Edit", {"a.py": "# TODO old\nx = 1\n"})
    assert event(project, "PostToolUse", "Bash") == ""


def test_a_busy_cache_loses_no_violation(project):
    event(project, "PreToolUse", "Read", "a.py")
    (database,) = [path for path in kept_files() if path.suffix == ".sqlite"]
    project.write({"a.py": "x = 1\n"})
    with closing(sqlite3.connect(database, isolation_level=None)) as other_process:
        other_process.execute("BEGIN IMMEDIATE")
        event(project, "PreToolUse", "Edit", "a.py")
    project.write({"a.py": "x = 1\n# TODO\n"})
    assert "a.py:2" in event(project, "PostToolUse", "Edit", "a.py")


def test_many_violations_take_one_record(project):
    assert "and 492 more" in call(project, "Edit", {"a.py": "".join(f"# TODO {n}\n" for n in range(500))})
    kinds = [path.name.partition("-")[0] for path in kept_files() if "conversations" in path.parts]
    assert "violations" in kinds
    assert len(kinds) == len(set(kinds))
    assert "and 492 more" in stop(project)


def age(days, pattern):
    moment = time.time() - days * store.DAY
    for path in Path(paths.cache_folder()).glob(f"conversations/{pattern}"):
        os.utime(path, (moment, moment))


def test_old_records_are_pruned_and_copies_sooner():
    session = store.Store("one")
    for name in ("old", "recent", "copy-old", "copy-new"):
        session.write(name, 1)
    age(15, "*/old")
    age(2, "*/recent")
    age(2, "*/copy-old")
    age(1, store.PRUNED)
    store.Store("two").write("a", 1)
    assert session.names("") == ["copy-new", "recent"]


def test_a_store_that_is_too_large_loses_copies_and_then_the_oldest(monkeypatch):
    monkeypatch.setattr(store, "LARGEST_SIZE", 250)
    session = store.Store("one")
    for name in ("oldest", "older", "new", "copy-new"):
        session.write_bytes(name, bytes(100))
    age(2, "*/oldest")
    age(1, "*/older")
    age(1, store.PRUNED)
    store.Store("two").write("a", 1)
    assert session.names("") == ["new", "older"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_only_its_owner_can_read_the_store(project):
    call(project, "Edit", {"a.py": "# TODO\n"})
    root = Path(paths.cache_folder()) / "conversations"
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [root, *root.rglob("*")])
