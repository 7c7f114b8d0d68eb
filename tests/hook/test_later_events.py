"""What the agent hook sends when the rules do not fit one message, and what it never repeats."""

import pytest
from choosing_support import filler
from hook_support import claude, context, send, tool_call
from support import doc

ALWAYS_ON_FILES = {
    "AGENTS.md": "Rule of agents.",
    "CLAUDE.md": "Rule of claude.",
    "GEMINI.md": "Rule of gemini.",
}
EDITS = {
    "claude-code": tool_call("Write", {"file_path": "src/a.py", "content": "bigx350()"}),
    "codex": tool_call("apply_patch", {"command": "*** Add File: src/a.py\n+bigx350()"}),
    "cursor": tool_call("Write", {"file_path": "src/a.py", "contents": "bigx350()"}, "postToolUse"),
    "gemini": tool_call("write_file", {"file_path": "src/a.py", "content": "bigx350()"}, "AfterTool"),
    "vscode": tool_call("create_file", {"filePath": "src/a.py", "content": "bigx350()"}),
}


@pytest.fixture
def crowded(make):
    """With a `CLAUDE.md`, Claude Code does not load `AGENTS.md` by itself."""
    return make({"src/AGENTS.md": filler("big", 400), "src/a.py": "", "CLAUDE.md": ""})


def edit(project, text, *flags):
    payload = tool_call("Edit", {"file_path": "src/a.py", "old_string": "", "new_string": text})
    return send(project, "claude-code", payload, *flags).get("hookSpecificOutput", {})


@pytest.mark.parametrize("client", EDITS)
def test_each_clients_edit_chooses_the_rule(crowded, client):
    assert "bigx350" in str(send(crowded, client, EDITS[client]))


def test_more_reads_bring_nothing(crowded):
    assert "in part" in context(crowded)
    assert context(crowded) == ""
    assert context(crowded, path="src/b.py") == ""


def test_an_edit_brings_only_its_matching_rule_and_only_once(crowded):
    context(crowded)
    text = edit(crowded, "bigx350()")["additionalContext"]
    assert text.count("Never call") == 1
    assert "bigx350" in text
    assert edit(crowded, "bigx350()") == {}


def test_an_edit_that_matches_every_rule_brings_a_small_message(crowded):
    context(crowded)
    names = " ".join(f"bigx{number}()" for number in reversed(range(400)))
    assert 0 < len(edit(crowded, names * 250)["additionalContext"]) < 2500


def test_a_changed_rule_is_the_only_news_of_a_long_document(crowded):
    context(crowded)
    crowded.write({"src/AGENTS.md": filler("big", 400) + "- Amounts are in cents, as of this week.\n"})
    text = context(crowded)
    assert "Amounts are in cents" in text
    assert "Never call" not in text
    assert context(crowded) == ""


def test_a_document_that_was_only_named_sends_a_rule_next_time(make):
    ours = doc("pay", ["src/**"], "## Restrictions\n" + filler("pay", 200))
    project = make(
        ours | {"src/AGENTS.md": "Amounts are in cents, and are never rounded before they are added."}
    )
    assert context(project).endswith("too: src/AGENTS.md.")
    second = context(project)
    assert "payx199" in second
    assert "Amounts are in cents" in second
    assert context(project) == ""


def test_the_gate_denies_only_an_edit_that_has_a_rule_to_deliver(crowded):
    context(crowded)
    assert edit(crowded, "harmless()", "--gate") == {}
    assert "bigx350" in edit(crowded, "bigx350()", "--gate")["permissionDecisionReason"]
    assert edit(crowded, "bigx350()", "--gate") == {}


def test_a_file_is_denied_once_and_later_rules_come_as_context(crowded):
    assert edit(crowded, "bigx350()", "--gate")["permissionDecision"] == "deny"
    assert "bigx351" in edit(crowded, "bigx399() bigx351()", "--gate")["additionalContext"]


@pytest.mark.parametrize(
    ("client", "expected"),
    [
        ("claude-code", ["AGENTS.md", "GEMINI.md"]),
        ("codex", ["CLAUDE.md", "GEMINI.md"]),
        ("cursor", ["GEMINI.md"]),
        ("gemini", ["AGENTS.md", "CLAUDE.md"]),
        ("vscode", ["CLAUDE.md", "GEMINI.md"]),
    ],
)
def test_always_on_rules_go_to_clients_that_do_not_load_them(make, client, expected):
    reply = str(send(make(ALWAYS_ON_FILES), client, EDITS[client]))
    assert [name for name, rule in ALWAYS_ON_FILES.items() if rule in reply] == expected


def test_a_file_that_the_client_imports_is_not_sent(make):
    assert claude(make({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Never guess."}), "Read") == {}


def test_a_copy_is_not_sent_to_a_client_that_loads_another(make):
    text = context(make({"CLAUDE.md": "- Never guess.", "AGENTS.md": "* Never guess.\n* Never round."}))
    assert "Never round" in text
    assert "Never guess" not in text


def test_copies_that_govern_the_same_file_go_once_in_a_conversation(make):
    project = make({"src/AGENTS.md": "Never guess.", "src/GEMINI.md": "Never guess."})
    assert context(project).count("Never guess") == 1
    assert context(project) == ""


def test_the_same_words_are_news_where_another_document_says_them_of_other_files(make):
    project = make(dict.fromkeys(["src/AGENTS.md", "lib/AGENTS.md"], "Never edit this folder by hand."))
    assert "Never edit" in context(project)
    assert "Never edit" in context(project, path="lib/a.py")


def test_a_rule_file_that_cites_a_path_that_is_gone_is_called_broken(make):
    project = make({"src/GEMINI.md": "Start from `src/old.py`.", "src/a.py": "", "src/old.py": ""})
    project.commit({"src/old.py": None})
    assert "broken" in context(project)


def test_a_rule_file_is_never_called_fresh_since_its_names_are_not_checked(make):
    project = make({"src/GEMINI.md": "Call `check_token`.", "src/a.py": "def check_token(): pass\n"})
    project.commit({"src/a.py": ""})
    assert "fresh" not in context(project)
    assert project.json("resolve", "src/a.py")["results"][0]["freshness"] == "broken"
