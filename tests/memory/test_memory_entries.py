"""Saving, changing and deleting entries, through the memory server."""

import json
import re

import pytest
from memory_support import CODE, TOKEN, save, save_fact
from support import ids

RANDOM = "a8Fk29" + "dLq0Zx77"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_server_on_stdio(project, home, mode):
    store = home / "memory/personal"
    with project.serve("memory", "serve", mode=mode) as mcp:
        assert len(mcp.tools()) == 11
        assert len(mcp.portal.call(mcp.client.list_prompts).prompts) == 3
        assert mcp("memory_save", kind="note", title="First")["synced"] is False
    assert project.git("status --porcelain") == ""
    assert project.git("status --porcelain", cwd=store) == ""


def test_the_list_of_tools_is_short(mcp):
    tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in mcp.tools()]
    assert len(json.dumps(tools)) <= 8000


def test_the_prompts(mcp):
    prompts = mcp.portal.call(mcp.client.list_prompts).prompts
    assert [prompt.name for prompt in prompts] == ["session-start", "session-end", "pr-review-flow"]


def test_the_review_prompt_names_its_base(mcp):
    prompt = mcp.portal.call(mcp.client.get_prompt, "pr-review-flow", {"base": "v1"})
    assert "'v1'" in prompt.messages[0].content.text


def test_a_search_makes_no_store(mcp, home):
    assert mcp("memory_search")["results"] == []
    assert not (home / "memory/personal").exists()


def test_the_same_save_twice_gives_one_entry_with_all_tags(mcp):
    id = save(mcp, "Use a pool of nine", tags=["db"])
    assert save(mcp, "Use a pool of nine", tags=["pool"]) == id
    assert mcp("memory_get", id=id)["tags"] == ["db", "pool"]


def test_a_save_names_similar_entries(mcp):
    old = save(mcp, "Use a pool of nine", kind="decision")
    saved = mcp("memory_save", kind="decision", title="Use a pool of ten", body="More.")
    assert ids(saved, "similar") == [old]


def test_a_superseded_entry_names_its_successor(mcp):
    old = save(mcp, "Use a pool of nine")
    new = save(mcp, "Ten connections", supersedes=old)
    assert mcp("memory_get", id=old)["superseded_by"] == new


def test_a_superseded_entry_comes_last_even_if_it_matches_best(mcp):
    old = save(mcp, "Use a pool of nine")
    new = save(mcp, "Ten connections", "A bigger pool.", supersedes=old)
    assert ids(mcp("memory_search", query="pool of nine")) == [new, old]


def test_verifying_raises_the_confidence(mcp):
    id = save(mcp, "Ten connections")
    before = mcp("memory_get", id=id)["confidence"]
    mcp("memory_update", id=id, status="verified")
    assert mcp("memory_get", id=id)["confidence"] > before


def test_the_history_has_every_version(mcp):
    id = save(mcp, "Connections", "Ten.")
    mcp("memory_update", id=id, status="verified", body="Twenty.", tags=["db"])
    history = mcp("memory_get", id=id, history=True)["history"]
    assert [version["body"] for version in history] == ["Twenty.", "Ten."]


def test_under_eight_characters_of_an_id_delete_nothing(mcp):
    id = save(mcp, "Connections")
    assert "no entry has the id" in mcp.refusal("memory_delete", id=id[-7:])


def test_a_deleted_entry_is_found_only_at_an_earlier_commit(mcp):
    id = save(mcp, "Connections", "Twenty.")
    mcp("memory_delete", id=id)
    assert ids(mcp("memory_search", query="twenty")) == []
    assert ids(mcp("memory_search", query="twenty", at="HEAD~1")) == [id]


def test_a_date_before_the_first_commit_finds_nothing(mcp):
    save(mcp, "Connections")
    assert ids(mcp("memory_search", at="2001-01-01")) == []


@pytest.fixture
def linked(mcp):
    """The id of an entry about src/db.py."""
    return save(mcp, "It deadlocks", files=["src/db.py"])


def trust(mcp):
    (row,) = mcp("memory_search", file="src/db.py")["results"]
    return row["code_changed"], row["confidence"]


@pytest.mark.usefixtures("linked")
def test_a_new_comment_leaves_the_confidence_as_it_was(project, mcp):
    assert trust(mcp) == (False, 0.7)
    project.commit({"src/db.py": f"# Why.\n{CODE}"})
    assert trust(mcp) == (False, 0.7)


def test_a_real_change_halves_the_confidence_until_someone_verifies(project, mcp, linked):
    project.write({"src/db.py": CODE.replace("1", "2")})
    assert trust(mcp) == (True, 0.35)
    mcp("memory_update", id=linked, status="verified")
    assert trust(mcp) == (False, 1)


def test_a_deleted_file_has_changed(project, mcp, linked):
    project.write({"src/db.py": None})
    assert mcp("memory_get", id=linked)["changed_files"] == ["src/db.py"]


def test_a_missing_file_has_not_changed_for_an_entry_of_all_projects(mcp, make):
    id = save(mcp, "It deadlocks", files=["src/db.py"], everywhere=True)
    mcp("memory_context", project_path=str(make().root))
    assert mcp("memory_get", id=id)["changed_files"] == []


def test_a_folder_has_changed_after_a_later_commit(project, mcp):
    id = save(mcp, "It deadlocks", files=["src"])
    assert mcp("memory_get", id=id)["changed_files"] == []
    project.commit({"src/web.py": "A = 1\n"}, on=2)
    assert mcp("memory_get", id=id)["changed_files"] == ["src"]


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
        ({"body": f"**Password:** `{RANDOM}`"}, "credential"),
        ({"body": f"redis://:{RANDOM}@cache"}, "credential"),
        ({"body": f"API key: {RANDOM}"}, "credential"),
        ({"body": f"bearer {RANDOM}{RANDOM}"}, "credential"),
        ({"body": f"DB_PASSWORD=x${RANDOM}"}, "credential"),
        ({"body": "API_KEY=" + "a1b2c3d4e5f6g7"}, "credential"),
    ],
)
def test_a_refused_save_stores_nothing(mcp, home, arguments, said):
    arguments = {"kind": "note", "title": "Title"} | arguments
    refusal = mcp.refusal("memory_save", **arguments)
    assert said in refusal
    assert TOKEN not in refusal
    assert not (home / "memory/personal").exists()


@pytest.mark.parametrize(
    "text",
    [
        "Set password = os.environ['DB_PASSWORD'], token: refresh_token_v2()",
        "postgres://user:password@localhost at " + "3f" * 20,
        "existingSecret: postgres-credentials-v2, password: /run/secrets/db2pass3word, api_key = MY_KEY_V2",
        "Rotated the token: 2026-10-04T10:00. It must start with -----BEGIN RSA PRIVATE KEY----- exactly",
        "潮位",
        "no",
        "0012",
        "a: b #c",
        "---",
        "'\"*[",
        "2026-01-01",
        "null",
    ],
)
def test_talk_of_credentials_and_odd_text_is_kept_as_it_is(mcp, text):
    entry = mcp("memory_get", id=save(mcp, text, body=text, tags=[text]))
    assert entry["title"] == text
    assert entry["body"] == text
    assert entry["tags"] == [text]


def test_facts_are_bullets_and_the_index_links_their_topics(mcp, store):
    save_fact(mcp, "Deploys are on Tuesdays", everywhere=True)
    save_fact(mcp, "Prefers PostgreSQL", topic="db")
    core = re.sub(r"\d{4}-\d\d-\d\d", "DATE", store.read("MEMORY.md"))
    assert core == "# Memory\n\n- Deploys are on Tuesdays [added: DATE; source: Dev]\n\n## Index\n- [[db]]\n"


def test_a_reworded_fact_replaces_the_old_one(mcp):
    old = save_fact(mcp, "Prefers PostgreSQL", topic="db")
    new = mcp("memory_update", id=old, title="Prefers SQLite")["id"]
    assert ids(mcp("memory_search", query="prefers", kind="fact")) == [new]


def test_deleting_a_fact_leaves_the_rest_of_its_file(mcp, store):
    mcp("memory_delete", id=save_fact(mcp, "Prefers SQLite", topic="db"))
    assert store.read("db.md").strip() == "# db"


def test_a_superseded_fact_that_is_said_again_is_current_again(mcp):
    old = save_fact(mcp, "Prefers SQLite")
    save_fact(mcp, "Prefers PostgreSQL", supersedes=old)
    assert save_fact(mcp, "Prefers SQLite") == old
    assert mcp("memory_get", id=old)["status"] == "unverified"


def test_the_tools_have_enums_and_can_speak_chinese(project):
    with (
        project.serve("memory", "serve") as english,
        project.serve("memory", "serve", "--lang", "zh") as chinese,
    ):
        pairs = list(zip(english.tools(), chinese.tools(), strict=True))
        assert "gotcha" in english.refusal("memory_save", kind="gotcah", title="A")
    for tool, translated in pairs:
        assert tool.input_schema == translated.input_schema
        assert set(re.findall("`.*?`", translated.description)) >= set(re.findall(r"`\w+`", tool.description))
        assert not translated.description.isascii()
        for name, field in tool.input_schema["properties"].items():
            assert ("enum" in field) == (name in ("kind", "match", "scope", "status")), (tool.name, name)
