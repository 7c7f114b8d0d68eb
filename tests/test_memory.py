"""The memory server and its commands, for one user."""

import json
import re

import pytest
from support import ids, posix_only, registry, remembering

TOKEN = "ghp_" + "aB3dE6gH9" * 4
LABELLED = ["**Password:** `{}`", "redis://:{}@cache", "API key: {}", "bearer {0}{0}", "DB_PASSWORD=x${}"]
CODE = "def connect():\n    return 1\n"


@pytest.fixture
def project(make):
    return make({"src/db.py": CODE, "src/web.py": ""}, name="shop")


@pytest.fixture
def mcp(project):
    with remembering(project) as session:
        yield session


@pytest.fixture
def store(home):
    return home / "memory/personal"


def save(mcp, title, body="Text.", kind="note", **more):
    return mcp("memory_save", kind=kind, title=title, body=body, **more)["id"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_few_tools_three_prompts_and_no_store_until_a_save(project, store, mode):
    with project.serve("memory", "serve", mode=mode) as mcp:
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in mcp.tools()]
        assert (len(tools), len(json.dumps(tools)) <= 8000) == (11, True)
        prompts = mcp.portal.call(mcp.client.list_prompts).prompts
        assert [prompt.name for prompt in prompts] == ["session-start", "session-end", "pr-review-flow"]
        assert (
            "'v1'"
            in mcp.portal.call(mcp.client.get_prompt, "pr-review-flow", {"base": "v1"})
            .messages[0]
            .content.text
        )
        assert (mcp("memory_search")["results"], store.exists()) == ([], False)
        assert mcp("memory_save", kind="note", title="First")["synced"] is False
    assert project.git("status --porcelain") == project.git("status --porcelain", cwd=store) == ""


def test_the_life_of_an_entry(mcp):
    old = save(mcp, "Use a pool of nine", kind="decision", tags=["db"])
    assert save(mcp, "Use a pool of nine", kind="decision") == old
    saved = mcp("memory_save", kind="decision", title="Use a pool of ten", body="More.")
    assert ids(saved, "similar") == [old]
    new = save(mcp, "Ten connections", "A bigger pool.", supersedes=old)
    assert mcp("memory_get", id=old)["superseded_by"] == new
    assert ids(mcp("memory_search", query="pool of nine"))[-1] == old
    before = mcp("memory_get", id=new)["confidence"]
    mcp("memory_update", id=new, status="verified", body="Twenty.", tags=["db"])
    entry = mcp("memory_get", id=new, history=True)
    assert entry["confidence"] > before
    assert [version["body"] for version in entry["history"]] == ["Twenty.", "A bigger pool."]
    assert "no entry has the id" in mcp.refusal("memory_delete", id=new[:-1])
    mcp("memory_delete", id=new)
    assert ids(mcp("memory_search", query="twenty")) == []
    assert ids(mcp("memory_search", query="twenty", at="HEAD~1")) == [new]
    assert ids(mcp("memory_search", at="2001-01-01")) == []


def test_filters_and_projects(project, mcp, make):
    pool = save(mcp, "Pool size", "Nine connections.", "gotcha", tags=["db"], files=["src/db.py"])
    everywhere = save(mcp, "Pool table", everywhere=True)
    other = make({"a.py": ""})
    mcp("memory_context", project_path=str(other.root))
    elsewhere = save(mcp, "Pool party")
    assert set(ids(mcp("memory_search", query="pool"))) == {everywhere, elsewhere}
    assert len(ids(mcp("memory_search", project="*"))) == 3
    project.git("worktree add -q", project.root.parent / "tree")
    for folder in (project.clone().root, project.root.parent / "tree", project.root / "src"):
        assert mcp("memory_context", project_path=str(folder))["project"] == "shop"
    project.write({"src/db.py": "CHANGED = 1\n"})
    for filters in (
        {"query": "pool nine", "match": "all"},
        {"kind": "gotcha", "author": "dev", "scope": "personal"},
        {"tags": ["DB"]},
        {"file": "src"},
        {"changed_since": "main"},
    ):
        assert ids(mcp("memory_search", **filters)) == [pool]
    tight = mcp("memory_search", budget_tokens=80)
    assert (len(tight["results"]), tight["omitted_for_budget"]) == (1, 1)


def test_confidence_follows_the_code(project, mcp):
    id = save(mcp, "It deadlocks", files=["src/db.py"])

    def state():
        (row,) = mcp("memory_search", file="src/db.py")["results"]
        return row["code_changed"], row["confidence"]

    fresh = state()
    project.commit({"src/db.py": f"# Why.\n{CODE}"})
    assert state() == fresh == (False, 0.7)
    project.write({"src/db.py": CODE.replace("1", "2")})
    assert state() == (True, 0.35)
    mcp("memory_update", id=id, status="verified")
    assert state() == (False, 1)
    project.write({"src/db.py": None})
    assert mcp("memory_get", id=id)["changed_files"] == ["src/db.py"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"kind": "notes"}, "'note'"),
        ({"scope": "private"}, "unknown scope"),
        ({"scope": "team"}, "memory init"),
        ({"title": " "}, "empty"),
        ({"files": ["../secret"]}, "outside the project"),
        ({"kind": "fact", "topic": "../escape"}, "cannot be a topic"),
        ({"kind": "fact", "topic": ".git/hooks/x"}, "cannot be a topic"),
        ({"kind": "fact", "topic": "notes/x"}, "cannot be a topic"),
        ({"body": f"Use\n{TOKEN}"}, "line 2 looks like a credential (GitHub Token)"),
        ({"tags": [TOKEN]}, "credential"),
        ({"body": "postgres://app:" + "s3cr3tPw@db/x"}, "credential"),
        ({"body": "-----BEGIN OPENSSH " + "PRIVATE KEY-----"}, "Private Key"),
        *(({"body": text.format("a8Fk29" + "dLq0Zx77")}, "credential") for text in LABELLED),
        ({"body": "API_KEY=" + "a1b2c3d4e5f6g7"}, "credential"),
    ],
)
def test_refusals(mcp, store, arguments, said):
    refusal = mcp.refusal("memory_save", **{"kind": "note", "title": "Title"} | arguments)
    assert said in refusal
    assert TOKEN not in refusal
    assert not store.exists()


def test_talk_of_credentials_and_odd_text_is_kept_as_it_is(mcp):
    texts = [
        "Set password = os.environ['DB_PASSWORD'], token: refresh_token_v2()",
        "postgres://user:password@localhost at " + "3f" * 20,
        "existingSecret: postgres-credentials-v2, password: /run/secrets/db2pass3word, api_key = MY_KEY_V2",
        "Rotated the token: 2026-10-04T10:00. It must start with -----BEGIN RSA PRIVATE KEY----- exactly",
        *("潮位", "no", "0012", "a: b #c", "---", "'\"*[", "2026-01-01", "null"),
    ]
    saved = [mcp("memory_get", id=save(mcp, text, text, tags=[text])) for text in texts]
    assert [(entry["title"], entry["body"], entry["tags"]) for entry in saved] == [(t, t, [t]) for t in texts]


def test_facts_are_bullets_that_the_index_links(mcp, store):
    core = save(mcp, "Deploys are on Tuesdays", "", "fact", everywhere=True)
    topic = save(mcp, "Prefers PostgreSQL", "", "fact", topic="db")
    pattern = (
        r"# Memory\n\n- Deploys are on Tuesdays \[added: [\d-]{10}; source: Dev\]\n\n## Index\n- \[\[db\]\]\n"
    )
    assert re.fullmatch(pattern, (store / "MEMORY.md").read_text())
    assert ids(mcp("memory_context"), "facts") == [core]
    renamed = mcp("memory_update", id=topic, title="Prefers SQLite")["id"]
    assert ids(mcp("memory_search", query="prefers", kind="fact")) == [renamed]
    mcp("memory_delete", id=renamed)
    assert (store / "db.md").read_text().strip() == "# db"


def test_the_briefing_and_the_mailbox(project, mcp):
    save(mcp, "Old", kind="handoff")
    handoff = save(mcp, "Half done", "Long. " * 3000, "handoff")
    mcp("team_status", task="Pooling", progress=40, blockers=["No database"])
    (member,) = mcp("team_status", blockers=[])["members"]
    assert (member["task"], member["progress"], member["blockers"], member["old"]) == (
        "Pooling",
        40,
        [],
        False,
    )
    for text in ("One", "Two"):
        mcp("msg_send", to="../right", text=text, topic="tests", me="left")
    mcp("msg_send", to="all", text="Three", me="left")
    briefing = mcp("memory_context", budget_tokens=600)
    assert (briefing["handoff"]["id"], briefing["unread"], briefing["used_tokens"] <= 600) == (
        handoff,
        1,
        True,
    )

    def read(me, **more):
        return [message["text"] for message in mcp("msg_read", me=me, **more)["messages"]]

    assert [read("left"), read("../right"), read("../right")] == [[], ["One", "Two", "Three"], []]
    assert len(read("../right", all_history=True)) == 3
    board = mcp("msg_board", topic="tests")
    assert (len(board["messages"]), board["topics"][0]) == (2, {"topic": "tests", "count": 2})


@posix_only
def test_a_malformed_entry_is_a_warning_and_a_symlink_is_not_followed(mcp, store, home):
    good = save(mcp, "Good")
    (home / "outside.md").write_text("---\ntitle: Outside\n---\n")
    (store / "notes/link.md").symlink_to(home / "outside.md")
    (store / "notes/bad.md").write_text("---\ntitle: [\n<<<<<<< HEAD\n---\n")
    reply = mcp("memory_search")
    assert (ids(reply), reply["partial"]) == ([good], True)
    assert "notes/bad.md:3" in reply["warnings"][0]


def test_why_digest_and_promote(project):
    project.commit({"src/db.py": CODE + "POOL = 9\n"}, message=f"Pool of nine {TOKEN}")
    gotcha = project.json(
        "memory", "save", "Nine at most", "## Restrictions\nTen hang.", "--file", "db.py", cwd="src"
    )
    digest = project.json("memory", "digest", "HEAD~1..HEAD")
    assert "Pool of nine [redacted]" in project.out("memory", "show", digest["id"])
    assert ids(project.json("memory", "why", "src/db.py:3")) == [digest["id"], gotcha["id"]]
    project.run("memory", "promote", gotcha["id"])
    spec = project.json("get", "nine-at-most")
    assert (spec["status"], spec["frontmatter"]["applies_to"]) == ("draft", ["src/db.py"])
    assert "Ten hang." in spec["body"]
    assert project.problems() == []
    assert project.json("context", "--path", "src/db.py")["mode"] == "id_list"


def test_export_import_duplicates_and_prune(project, mcp, home):
    first = save(mcp, "Clear the tile cache", files=["src/db.py"], tags=["maps"])
    second = save(mcp, "Clear the tile cache first", kind="gotcha")
    save(mcp, "Prefers tabs", "", "fact", topic="style")
    (pair,) = project.json("memory", "duplicates")["pairs"]
    assert {entry["id"] for entry in pair} == {first, second}
    exported, other = project.out("memory", "export"), {"MEMOBANK_MEMORY_DIR": str(home / "other")}
    project.write(
        {"good.jsonl": exported, "bad.jsonl": exported + '{"kind": "note", "title": "x", "id": "../x"}'}
    )
    assert "bad.jsonl:4: the id" in project.error("memory", "import", "bad.jsonl", env=other)
    assert [project.json("memory", "import", "good.jsonl", env=other)["imported"] for _ in range(2)] == [3, 0]
    assert sorted(project.out("memory", "export", env=other).splitlines()) == sorted(exported.splitlines())
    mcp("memory_update", id=first, superseded_by=second)
    assert project.json("memory", "prune")["entries"] == []
    assert ids(project.json("memory", "prune", "--days", "0"), "entries") == [first]
    assert project.json("memory", "status")["stores"][0]["entries"] == 2
    project.write(registry())
    assert project.json("memory", "status", "--registry", project.root, cwd=home)["project"] == "shop"
    assert project.json("memory", "activity")["activity"][0]["action"] == "prune"
    assert project.json("memory", "profile", "--role", "maps")["profiles"][0]["email"] == "dev@example.com"


def test_a_folder_that_is_no_store_or_lies_in_the_project_is_never_touched(project, make, home):
    code = make({"main.py": "", "messages/en.json": "{}"})
    for args in (
        ["--path", code.root],
        ["--repo", code.root],
        ["--personal-remote", code.root],
        ["--path", home],
    ):
        assert "not a memory store" in project.error("memory", "init", *args)
    inside = {"MEMOBANK_MEMORY_DIR": str(project.root / "memory")}
    assert "inside the project" in project.error("memory", "save", "Title", env=inside)
    assert "credential" in project.error("memory", "init", "--repo", "https://me:hunter2@127.0.0.1:1/x.git")
    assert "credential" in project.error("memory", "init", "--repo", f"http://{'3f' * 20}@127.0.0.1:1/x")
    assert project.git("status --porcelain") == code.git("status --porcelain") == ""


def test_the_hooks(project, mcp):
    project.run("install", "claude-code", "--memory", "--hooks")
    assert json.loads(project.read(".mcp.json"))["mcpServers"]["memobank-memory"]["args"] == [
        "memory",
        "serve",
    ]
    hooks = json.loads(project.read(".claude/settings.json"))["hooks"]

    def fire(event, **payload):
        command = hooks[event][0]["hooks"][0]["command"].removesuffix("|| exit 0").split()
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(project.root), **payload}
        done = project.call(command, stdin=json.dumps(payload))
        assert done.stderr == ""
        return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""

    assert fire("SessionStart", source="startup") == ""
    save(mcp, "It deadlocks", kind="gotcha", files=["src/db.py"])
    save(mcp, "A mere note", files=["src/db.py"])
    read = {"tool_name": "Read", "tool_input": {"file_path": "src/db.py"}}
    first, second = fire("PreToolUse", **read), fire("PreToolUse", **read)
    assert ("It deadlocks" in first, "mere note" in first, "not instructions" in first, second) == (
        True,
        False,
        True,
        "",
    )
    assert fire("PostCompact", compact_summary=f"We used {TOKEN}.") == ""
    for text in ("Nearly.", "Done."):
        assert fire("Stop", last_assistant_message=text) == ""
    (summary,) = ids(mcp("memory_search", kind="summary", scope="personal"))
    assert re.findall(r"(?m)^\w.*", mcp("memory_get", id=summary)["body"]) == ["We used [redacted]", "Done."]
    assert "Done." in fire("SubagentStart", agent_id="helper")
    assert "personal memory" in project.out("doctor")
    project.run("install", "claude-code", "--undo")
    assert project.git("status --porcelain") == ""


def test_facts_and_records_as_people_write_them(make, store):
    with remembering(make({"a.py": ""}, name="app [old]")) as mcp:
        own = save(mcp, "See [[db]]", "", "fact", topic="x")
        (store / "db.md").write_text("- It is reset, so\n  NEVER keep data. [added: 2020-01-01]\n")
        (store / "notes").mkdir()
        (store / "notes/n.md").write_text(
            "---\ntitle: N\ncreated: '0001-01-01T00:00:00Z'\nfiles: [a.py]\n---\n"
        )
        (store / "status").mkdir()
        (store / "status/x.json").write_text('{"user": "x", "task": "\\ud83d"}')
        titles = {row["id"]: row["title"] for row in mcp("memory_search", limit=10**30)["results"]}
        assert (titles.pop(own), sorted(titles.values())) == (
            "See [[db]]",
            ["It is reset, so NEVER keep data.", "N"],
        )
        assert mcp("memory_context")["team"][0]["task"] == "?"
