"""Statuses, the mailbox and the briefing."""

import pytest
from memory_support import briefing, save, save_fact
from support import ids


def own_status(mcp, **changes):
    (member,) = mcp("team_status", **changes)["members"]
    return [member[key] for key in ("task", "progress", "blockers", "old")]


def test_a_status_keeps_what_is_not_given(mcp):
    mcp("team_status", task="Pooling", progress=40, blockers=["No database"])
    assert own_status(mcp, blockers=[]) == ["Pooling", 40, [], False]


def test_a_new_task_starts_with_no_progress_and_no_blockers(mcp):
    mcp("team_status", task="Pooling", progress=40, blockers=["No database"])
    assert own_status(mcp, task="Caching") == ["Caching", None, [], False]


def test_a_status_that_is_not_valid_unicode_is_shown(mcp, store):
    store.write({"status/x.json": '{"user": "x", "task": "\\ud83d"}'})
    assert mcp("memory_context")["team"][0]["task"] == "?"


@pytest.fixture
def mail(mcp):
    mcp("msg_send", to="../right", text="One", topic="tests", me="left")
    mcp("msg_send", to="../right", text="Two", topic="tests", me="left")
    mcp("msg_send", to="all", text="Three", me="left")


def read_mail(mcp, window, **more):
    return [message["text"] for message in mcp("msg_read", me=window, **more)["messages"]]


@pytest.mark.usefixtures("mail")
class TestMailbox:
    def test_a_window_does_not_get_what_it_sent(self, mcp):
        assert read_mail(mcp, "left") == []

    def test_a_message_is_given_once(self, mcp):
        assert read_mail(mcp, "../right") == ["One", "Two", "Three"]
        assert read_mail(mcp, "../right") == []

    def test_the_history_has_what_was_read(self, mcp):
        read_mail(mcp, "../right")
        assert len(read_mail(mcp, "../right", all_history=True)) == 3

    def test_the_board_filters_and_counts_topics(self, mcp):
        board = mcp("msg_board", topic="tests")
        assert len(board["messages"]) == 2
        assert board["topics"][0] == {"topic": "tests", "count": 2}

    def test_the_briefing_counts_unread_mail(self, mcp):
        assert mcp("memory_context")["unread"] == 1


def test_the_briefing_has_the_latest_handoff_within_its_budget(mcp):
    save(mcp, "Old", kind="handoff")
    handoff = save(mcp, "Half done", "Long. " * 3000, "handoff")
    briefing = mcp("memory_context", budget_tokens=600)
    assert briefing["handoff"]["id"] == handoff
    assert briefing["used_tokens"] <= 600


def test_the_briefing_has_the_facts_without_a_topic_oldest_first(mcp):
    first = save_fact(mcp, "Deploys are on Tuesdays", everywhere=True)
    save_fact(mcp, "Prefers PostgreSQL", topic="db")
    second = save_fact(mcp, "Backups are on Mondays")
    assert ids(mcp("memory_context"), "facts") == [first, second]


def test_the_briefing_leaves_stale_entries_out(mcp):
    current = save(mcp, "Current")
    mcp("memory_update", id=save(mcp, "Outdated"), status="stale")
    assert ids(mcp("memory_context"), "recent") == [current]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--blocker", "No database"], "no task; blocked by: No database"),
        (["--progress", "0"], "no task (0%)"),
    ],
)
def test_a_status_with_no_task_is_shown(project, mcp, options, words):
    assert project.out("memory", "status", *options).endswith(f": {words}\n")
    assert len(mcp("memory_context")["team"]) == 1
    assert project.json("memory", "activity")["activity"][0]["detail"] == words


def test_an_empty_task_clears_a_status_that_has_no_task(mcp):
    mcp("team_status", progress=40, blockers=["No database"])
    assert own_status(mcp, task="") == ["", None, [], False]
    assert mcp("memory_context")["team"] == []


def test_a_misspelt_recipient_gets_a_warning(join, serve):
    join("alice")("save", "Pool size")
    with serve(join("bob")) as bob:
        assert "did you mean 'alice'?" in bob("msg_send", to="alcie", text="Hi")["warnings"][0]
        assert "warnings" not in bob("msg_send", to="Alice", text="Hi")


def test_your_own_handoff_stays_and_a_teammates_fact_has_its_author(project, join):
    alice, bob = join("alice"), join("bob")
    alice("save", "Gzip half done", "Next: brotli", "--kind", "handoff")
    alice("save", "Deploys are on Tuesdays", "--kind", "fact")
    bob("save", "Docs pass", "Next: changelog", "--kind", "handoff")
    bob("save", "I prefer terse answers", "--kind", "fact", "--everywhere")
    alice("sync")

    text = briefing(project, alice.env)
    assert all(
        part in text for part in ("Next: brotli", "Next: changelog", "Fact: Deploys", "Fact from bob: I")
    )
