"""Delivering each document once to a conversation, and holding an edit back once for its rules."""

from memobank.hook.conversation import Conversation
from memobank.hook.message import DocumentRules, HookMessage, render


def is_delivered(document: DocumentRules, conversation: Conversation) -> bool:
    return conversation.has(document.mark)


def is_reported(unreadable_path: str, conversation: Conversation) -> bool:
    return conversation.has(_unreadable_mark(unreadable_path))


def record_loaded_by_client(document: DocumentRules, conversation: Conversation) -> None:
    """Record that the client has shown a document to the agent itself, so it holds no edit back."""
    conversation.record(_loaded_mark(document))


def hold_edit_back(message: HookMessage, files: list[str], conversation: Conversation) -> bool:
    """Decide whether to deny an edit, and record the denial.

    Each file is denied once at most. A denial that cannot be recorded is not made: it would never end.
    """
    if not _has_unseen_rules(message, conversation):
        return False
    recorded = [conversation.record(f"held {path}") for path in files]  # every file, so not in `any`
    return any(recorded)


def deliver(message: HookMessage, conversation: Conversation, *, is_denial: bool) -> str:
    """Mark a message as delivered, and give its text.

    What another hook has delivered in the meantime is dropped, except from a denial, which needs a reason.
    """
    documents = []
    for document in message.documents:
        is_first = conversation.claim(document.mark)
        if is_first or is_denial:
            documents.append(document)

    unreadable = []
    for path in message.unreadable:
        if conversation.claim(_unreadable_mark(path)):
            unreadable.append(path)

    remaining = message._replace(documents=documents, unreadable=unreadable)
    return render(remaining, is_denial=is_denial)


def _has_unseen_rules(message: HookMessage, conversation: Conversation) -> bool:
    if message.left_out:
        return True
    return not all(conversation.has(_loaded_mark(document)) for document in message.documents)


def _loaded_mark(document: DocumentRules) -> str:
    return f"loaded {document.mark}"


def _unreadable_mark(path: str) -> str:
    return f"fault {path}"
