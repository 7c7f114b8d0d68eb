"""What a conversation remembers. No repository is needed."""

import os

import pytest
from choosing_support import source

from memobank.hook.conversation import Conversation
from memobank.hook.delivery import deliver
from memobank.hook.message import DocumentPart, HookMessage, MessageLimit
from memobank.hook.next_message import PendingMessage
from memobank.rules.packing import Excerpt

PAY = source("pay", "## Restrictions\nNEVER guess.")
EXCERPT = Excerpt(PAY.document, PAY.rules.sections[0], "NEVER guess.", list(PAY.rules.rules), is_whole=True)
PART = DocumentPart(PAY.document, "pay.md", [EXCERPT], is_whole=True)
MESSAGE = PendingMessage(
    HookMessage(MessageLimit(9000), ["a.py"], [PART], {"pay.md": "fresh"}, ["b.md"], []), []
)


@pytest.fixture
def folder(tmp_path):
    return str(tmp_path / "cache")


@pytest.fixture
def conversation(folder):
    return Conversation("one", folder)


def test_of_two_hooks_with_the_same_message_only_the_first_delivers_it(conversation):
    assert "NEVER guess." in deliver(MESSAGE, conversation, is_denial=False)
    assert deliver(MESSAGE, conversation, is_denial=False) == ""


def test_a_denial_keeps_its_reason_when_another_hook_was_first(conversation):
    deliver(MESSAGE, conversation, is_denial=False)
    assert "NEVER guess." in deliver(MESSAGE, conversation, is_denial=True)


def test_a_mark_belongs_to_the_hook_that_made_it_first(conversation, folder):
    assert conversation.marks == set()
    Conversation("one", folder).record(["a"])
    assert conversation.claim(["a", "b"]) == {"b"}


def test_only_old_conversations_are_pruned(conversation, folder):
    conversation.record(["mark"])
    (name,) = os.listdir(f"{folder}/delivered")
    os.utime(f"{folder}/delivered/{name}", (0, 0))

    recent = [Conversation(str(number), folder) for number in range(100)]
    for other in recent:
        other.record(["mark"])
    assert "mark" not in conversation.marks
    assert all("mark" in other.marks for other in recent)
