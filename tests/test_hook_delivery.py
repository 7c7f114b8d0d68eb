"""What a conversation remembers. No repository is needed."""

import os

import pytest

from memobank.hook.conversation import Conversation
from memobank.hook.delivery import deliver
from memobank.hook.message import DocumentRules, MessageLimit, pack

RULES = DocumentRules("pay.md", "Pay", ["NEVER guess."], mark="pay")
MESSAGE = pack(["a.py"], [RULES], MessageLimit(9000))


@pytest.fixture
def conversation(tmp_path):
    return Conversation("one", str(tmp_path))


def test_of_two_hooks_with_the_same_message_only_the_first_delivers_it(conversation):
    assert "NEVER guess." in deliver(MESSAGE, conversation, is_denial=False)
    assert deliver(MESSAGE, conversation, is_denial=False) == ""


def test_a_denial_keeps_its_reason_when_another_hook_was_first(conversation):
    deliver(MESSAGE, conversation, is_denial=False)
    assert "NEVER guess." in deliver(MESSAGE, conversation, is_denial=True)


def test_only_old_conversations_are_pruned(conversation, tmp_path):
    conversation.record("mark")
    (folder,) = (tmp_path / "conversations").iterdir()
    os.utime(folder, (0, 0))

    recent = [Conversation(str(number), str(tmp_path)) for number in range(100)]
    for other in recent:
        other.record("mark")
    assert not conversation.has("mark")
    assert all(other.has("mark") for other in recent)
