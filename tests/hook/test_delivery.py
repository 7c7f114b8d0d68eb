"""What a conversation remembers. No repository is needed."""

import pytest
from choosing_support import source

from memobank.context.choose import Excerpt
from memobank.hook.conversation import Conversation
from memobank.hook.deliver import PendingMessage, deliver
from memobank.hook.limit import MessageLimit
from memobank.hook.message import DocumentPart, HookMessage

PAY = source("pay", "## Restrictions\nNEVER guess.")
EXCERPT = Excerpt(PAY.document, PAY.rules.sections[0], "NEVER guess.", list(PAY.rules.rules), is_whole=True)
PART = DocumentPart(PAY.document, "pay.md", [EXCERPT], is_whole=True)
MESSAGE = PendingMessage(
    HookMessage(MessageLimit(9000), ["a.py"], [PART], {"pay.md": "fresh"}, ["b.md"], []), []
)


@pytest.fixture
def conversation():
    return Conversation("one", "agent")


def test_of_two_hooks_with_the_same_message_only_the_first_delivers_it(conversation):
    assert "NEVER guess." in deliver(MESSAGE, conversation, is_denial=False)
    assert deliver(MESSAGE, conversation, is_denial=False) == ""


def test_a_denial_keeps_its_reason_when_another_hook_was_first(conversation):
    deliver(MESSAGE, conversation, is_denial=False)
    assert "NEVER guess." in deliver(MESSAGE, conversation, is_denial=True)


def test_a_mark_belongs_to_the_hook_that_made_it_first(conversation):
    assert conversation.marks == set()
    Conversation("one", "agent").record(["a"])
    assert conversation.claim(["a", "b"]) == {"b"}
