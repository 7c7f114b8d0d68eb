"""Which entries reach an agent with a file, and which hand-offs with its briefing."""

import json

import pytest
from memory_support import CODE, briefing, entry_file, save

from memobank.clients import load_client
from memobank.hook.limit import MessageLimit


def hook(project, event, folder="", client="claude-code", session="one", **payload):
    payload |= {"hook_event_name": event, "session_id": session, "cwd": str(project.root / folder)}
    env = {"CLAUDE_PROJECT_DIR": str(project.root)}
    done = project.run("agent-hook", client, "--memory", stdin=json.dumps(payload), env=env)
    assert done.stderr == ""
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""


def opening(project, name, **options):
    call = {"tool_name": "Bash", "tool_input": {"command": f"cat {name}"}}
    return hook(project, "PreToolUse", **call, **options)


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_entries_have_room_beside_the_rules_and_the_rest_are_named(project, store, client):
    rules = "".join(
        f"- NEVER use style {number}, since reviewers of that area object.\n" for number in range(300)
    )
    header = "---\nid: style\nkind: spec\ntitle: Style\nstatus: active\napplies_to: ['src/**']\n---\n"
    project.commit({"docs/specs/style.md": f"{header}## Restrictions\n\n{rules}"})
    for number in range(8):
        text = entry_file("Keep the pool above one. " * 30, title=f"Trap {number}", files=["src/db.py"])
        store.write({f"gotchas/{number}.md": text})

    text = opening(project, "src/db.py", client=client)
    assert all(part in text for part in ["NEVER use style", "Keep the pool", "are not shown, and memory_get"])
    assert all(f"Trap {number}" in text for number in range(8))
    hooks = load_client(client).hooks
    assert MessageLimit(hooks.max_characters, hooks.max_tokens).size_of(text) <= hooks.max_characters


def test_entries_past_the_tenth_are_named_once(project, store):
    store.write(
        {f"notes/{number}.md": entry_file(title=f"Tip {number}.", files=["src"]) for number in range(12)}
    )
    text = opening(project, "src/db.py")
    assert all(f"Tip {number}." in text for number in range(12))
    assert opening(project, "src/db.py") == ""


def test_an_active_spec_speaks_for_its_entry(project, mcp):
    id = save(mcp, "Keep two", kind="gotcha", files=["src/db.py"])
    spec = project.root / project.json("memory", "promote", id)["path"]
    assert "gotcha: Keep two" in opening(project, "src/db.py")
    spec.write_text(spec.read_text().replace("status: draft", "status: active"))
    assert "gotcha: Keep two" not in opening(project, "src/db.py", session="two")


def test_a_submodule_has_the_projects_entries_and_briefing(make, project, mcp):
    library = make({"net.py": CODE}, name="library")
    project.git("-c protocol.file.allow=always submodule add -q", library.root, "lib")
    project.git("commit -qm library")
    save(mcp, "It hangs", kind="gotcha", files=["lib/net.py"])
    assert "It hangs" in opening(project, "lib/net.py")
    assert "It hangs" in hook(project, "SessionStart", "lib")


def test_your_handoff_is_the_one_for_this_branch(project, mcp):
    save(mcp, "Here", kind="handoff")
    project.git("checkout -qb other")
    assert mcp("memory_context")["handoff"]["title"] == "Here"
    save(mcp, "There", kind="handoff")
    project.git("checkout -q -")
    assert mcp("memory_context")["handoff"]["title"] == "Here"


def test_each_teammates_handoff_comes_until_it_was_shown(project, join, serve):
    join("alice")("save", "Gzip half done", "--kind", "handoff")
    join("bob")("save", "Login half done", "--kind", "handoff")
    carol = join("carol")  # within one second, the last name counts as the latest
    carol("save", "Docs pass", "--kind", "handoff")
    with serve(carol) as mcp:
        assert mcp("memory_context", budget_tokens=0)["team_handoffs"] == []

    titles = ["Gzip half done", "Login half done", "Docs pass"]
    first, second = briefing(project, carol.env), briefing(project, carol.env)
    assert [title for title in titles if title in first] == titles
    assert [title for title in titles if title in second] == ["Docs pass"]
