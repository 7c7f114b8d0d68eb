"""Adding an entry to a spec that exists."""

import pytest
from memory_support import save

SPEC = "docs/specs/db.md"
HEADER = (
    "---\nid: db\nkind: spec\ntitle: Database\nstatus: active\nlast_reviewed: 2026-01-01\n"
    "applies_to: [src/db.py]\n---\n# Database\n\n"
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "## Restrictions\n\n- NEVER wait.\n\n## End\n",
            "## Restrictions\n\n- NEVER wait.\nRULE\n\n## End\n",
        ),
        ("## Restrictions\n\nBe kind.", "## Restrictions\n\nBe kind.\n\nRULE\n"),
        ("## Restrictions\n\n### Tests\n\n- One.\n", "## Restrictions\n\nRULE\n\n### Tests\n\n- One.\n"),
        ("## Contract\n\n- One.\n", "## Contract\n\n- One.\n\n## Restrictions\n\nRULE\n"),
    ],
)
def test_the_rule_is_added_once(project, mcp, before, after, line_end):
    project.write({SPEC: (HEADER + before).replace("\n", line_end).encode()})
    id = save(mcp, "Keep the pool above one", "It deadlocks.", files=["src/db.py"])

    for name, is_added in [("db", True), (SPEC, False)]:
        reply = project.json("memory", "promote", id, "--into", name)
        assert (reply["added"], reply.get("warnings")) == (is_added, None)

    rule = f"- Keep the pool above one: It deadlocks. <!-- promoted_from: {id} -->"
    expected = HEADER + after.replace("RULE", rule)
    assert (project.root / SPEC).read_bytes() == expected.replace("\n", line_end).encode()
    assert mcp("memory_get", id=id)["promoted_to"] == "db"


def test_a_long_entry_stays_within_its_rule_and_ungoverned_files_are_named(project, mcp):
    project.write({SPEC: HEADER + "## Restrictions\n\n- NEVER wait.\n\n## End\n\nText.\n"})
    id = save(mcp, "Pool", "<!-- open\n\n## Heading\n\n```\nlast words", files=["src", "src/web.py"])

    (warning,) = project.json("memory", "promote", id, "--into", "db")["warnings"]
    assert "does not govern src/web.py;" in warning
    restrictions = project.run("get", "db", "--section", "Restrictions").stdout
    assert "last words" in restrictions
    assert "Text." not in restrictions


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("AGENTS.md", "- NEVER wait.\n", "not a draft or active spec"),
        (SPEC, HEADER.replace("active", "superseded"), "not a draft or active spec"),
        (SPEC, HEADER + "## Rules\n\n- NEVER wait.\n", "has rules and no Restrictions"),
    ],
)
def test_a_document_that_cannot_take_the_rule_stays_as_it_is(project, mcp, path, text, cause):
    project.write({path: text})
    id = save(mcp, "Pool")
    assert cause in project.error("memory", "promote", id, "--into", path)
    assert (project.root / path).read_text("utf-8") == text
    assert not mcp("memory_get", id=id)["promoted_to"]
