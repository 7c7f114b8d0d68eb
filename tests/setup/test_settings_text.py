"""Editing settings as text, and finding our entries in them. No repository is needed."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.base import jsonc
from memobank.base.errors import MemobankError
from memobank.clients import load_client
from memobank.setup.agent_hook import HookEntries
from memobank.setup.server_entry import our_servers
from memobank.setup.settings import parse_settings

CLAUDE_CODE = load_client("claude-code")
LONG = 100_000


def containers_of(inner):
    return st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner, max_size=3)


values = st.recursive(st.none() | st.integers() | st.text('a/*"\\,}'), containers_of)
tables = st.dictionaries(st.text("ab", max_size=2), values)
gaps = st.sampled_from(["", " ", "/* ,} */", " // }\n"])


def written_with(gap, table):
    text = json.dumps(table, separators=(f"{gap},{gap}", ":"))
    return text[:-1] + gap + "}"


def settings_of(table):
    return parse_settings("settings.json", json.dumps(table).encode())


@given(tables, gaps)
def test_comments_do_not_change_the_values(table, gap):
    assert jsonc.load(written_with(gap, table)) == table


@given(tables, gaps)
def test_adding_keeps_the_other_values(table, gap):
    added = jsonc.with_value(written_with(gap, table), ["new", 0], 1)
    assert jsonc.load(added) == table | {"new": [1]}


@given(tables, gaps)
def test_removing_keeps_the_other_values_and_every_comment(table, gap):
    text = written_with(gap, table)
    added = jsonc.with_value(text, ["new", 0], 1)
    comment = gap.strip()
    for key in [*table, "new"]:
        removed = jsonc.without(added, [key])
        expected = jsonc.load(added)
        del expected[key]
        assert jsonc.load(removed) == expected
        if comment:
            assert removed.count(comment) >= text.count(comment)


def test_an_object_with_only_a_comment_is_not_empty():
    text = '{"a": {/* mine */}}'
    assert jsonc.without(text, ["a"], only_if_empty=True) == text


@pytest.mark.parametrize(
    "before", [" " * LONG, "\n" * LONG, "/**/" * LONG], ids=["spaces", "lines", "comments"]
)
def test_a_long_gap_before_the_settings(before):
    assert parse_settings("a.json", f'{before}{{"a": 1}}'.encode()).load() == {"a": 1}


def test_settings_between_two_comments():
    assert parse_settings("a.json", b'/* one */ {"a": 1} /* two */').load() == {"a": 1}


@pytest.mark.parametrize("piece", ["[", "-", "/* ", "`"])
def test_a_long_run_of_nonsense_is_refused(piece):
    with pytest.raises(MemobankError, match="not valid JSON"):
        parse_settings("a.json", piece.encode() * LONG)


@pytest.mark.parametrize(
    ("command", "is_ours"),
    [
        (["/bin/memobank.exe", "serve"], True),
        (["uvx", "--from", "./memobank/", "memobank", "memory", "serve"], True),
        (["/src/memobank/other", "serve"], False),
        (["serve", "memobank"], False),
        (["memobank"] * LONG, False),
    ],
)
def test_which_servers_are_ours(command, is_ours):
    settings = settings_of({"mcpServers": {"entry": {"command": command}}})
    assert bool(our_servers(settings, CLAUDE_CODE)) == is_ours


def test_a_long_command_that_only_names_memobank_is_not_our_hook():
    settings = settings_of({"hooks": {"Stop": [{"command": "memobank " * LONG}]}})
    assert HookEntries(settings, CLAUDE_CODE.hooks, "settings.json").handlers() == []


def test_a_group_goes_with_the_last_of_our_handlers():
    handler = {"command": "memobank agent-hook claude-code"}
    settings = settings_of({"hooks": {"Stop": [{"hooks": [handler, handler]}]}})
    assert HookEntries(settings, CLAUDE_CODE.hooks, "settings.json").remove()
    assert settings.load() == {}
