"""The MCP server, through the SDK's client."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support import connect, doc, ids, posix_only, registry, spec

from memobank.mcp.spec_server import build_server

TOOLS = "list get get_section resolve_path search_live search_archive resolve_term compose_context".split()
TOOLS.append("check_changes")
TERMS = """```yaml term-map
entries:
  - {term: Ledger, domain: billing, definition: The list of charges., aliases: [journal]}
  - {term: Order, domain: billing, definition: A bill.}
  - {term: order, domain: search, definition: How hits are sorted.}
```"""
SIGNING = """Intro text.

## Contract
Every request is signed by `signRequest`.

```sh
## Restrictions in a fence
```

## Restrictions (admissibility)
- NEVER log a key.

### Rotation
Monthly.
"""


@pytest.fixture
def shop(make):
    return make(
        registry("top=.", "api=services/api")
        | doc("signing", ["src/sign.ts"], SIGNING, tags="[security]", related="[spec:routes]")
        | doc("broad", ["src/**"], "## Contract\nKeep the ledger.\n## Restrictions\n- NEVER round.")
        | doc("old", ["src/**"], "The ledger, the ledger, the ledger.", status="deprecated")
        | {
            "docs/archive/keys/v1.md": spec("v1", [], "Keys were logged.", kind="archive", status="landed"),
            "docs/_terms/term-map.md": TERMS,
            "services/api/docs/specs/routes.md": spec("routes", ["lib/**"]),
            "services/api/lib/app.py": "",
            "src/sign.ts": "export function signRequest() {}\n",
        }
    )


@pytest.fixture
def mcp(shop):
    with connect(build_server(shop.bank)) as session:
        yield session


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_whole_conversation_over_stdio_writes_nothing(shop, mode):
    before = shop.files()
    with shop.serve(mode=mode) as mcp:
        assert {tool.name for tool in mcp.tools()} == {f"docs_{name}" for name in TOOLS}
        assert ids(mcp("docs_resolve_path", path="src/sign.ts")) == ["signing", "broad"]
    assert shop.files() == before


def test_every_tool_is_marked_read_only(mcp):
    for tool in mcp.tools():
        assert tool.annotations.read_only_hint


def test_every_description_is_short(mcp):
    for tool in mcp.tools():
        assert len(tool.description) < 2000


def test_a_schema_has_no_titles_and_no_empty_defaults(mcp):
    schemas = {tool.name: tool.input_schema for tool in mcp.tools()}
    assert schemas["docs_resolve_path"] == {
        "type": "object",
        "properties": {"path": {"type": "string"}, "subproject": {"type": "string"}},
        "required": ["path"],
    }


def test_the_main_tools_ask_to_be_always_loaded(mcp):
    names = {tool.name for tool in mcp.tools() if tool.meta == {"anthropic/alwaysLoad": True}}
    assert names == {"docs_compose_context", "docs_resolve_path", "docs_search_live"}


def test_a_dotted_name_answers_though_it_is_not_listed(mcp):
    assert mcp("docs.get", id="signing")["id"] == "signing"


def test_dotted_names_are_listed_on_request_and_both_forms_answer(shop):
    with shop.serve("serve", "--dotted-names", "--corpus", "api=services/api") as mcp:
        assert {tool.name for tool in mcp.tools()} == {f"docs.{name}" for name in TOOLS}
        assert ids(mcp("docs_list")) == ["routes"]
        assert ids(mcp("docs.list")) == ["routes"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, ["broad", "old", "routes", "signing"]),
        ({"subproject": "api"}, ["routes"]),
        ({"tag": "Security"}, ["signing"]),
    ],
)
def test_list_filters(mcp, arguments, expected):
    assert ids(mcp("docs_list", **arguments)) == expected


def test_list_includes_the_archive_on_request(mcp):
    assert "v1" in ids(mcp("docs_list", include_archive=True))


def test_a_page_of_the_list_is_not_a_partial_reply(mcp):
    page = mcp("docs_list", limit=1, offset=1)
    assert ids(page) == ["old"]
    assert page["total"] == 4
    assert page["partial"] is False


def test_list_gives_the_status_of_each_slice(mcp):
    page = mcp("docs_list", limit=1, offset=1)
    assert page["slice_status"][1] == {"slice": "api", "status": "ok", "docs": 1}


@pytest.mark.parametrize("name", ["routes", "spec:routes", "services/api/docs/specs/routes.md"])
def test_get_takes_an_id_a_handle_or_a_path(mcp, name):
    reply = mcp("docs_get", id=name)
    assert reply["corpus"] == "api"
    assert reply["path"] == "services/api/docs/specs/routes.md"
    assert reply["frontmatter"]["applies_to"] == ["lib/**"]
    assert reply["freshness"] == "fresh"


def test_a_section_includes_its_subsections(mcp):
    section = mcp("docs_get_section", id="signing", section="restrictions")
    assert section["body"] == "- NEVER log a key.\n\n### Rotation\nMonthly."


def test_a_part_of_a_heading_finds_its_section(mcp):
    assert mcp("docs_get_section", id="signing", section="otat")["body"] == "Monthly."


def test_a_heading_inside_a_code_fence_is_not_a_section(mcp):
    miss = mcp("docs_get_section", id="signing", section="fence")
    assert miss["found"] is False
    assert "Contract" in miss["available_sections"]


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("docs_get", {"id": "singing"}, "'signing'"),
        ("docs_get", {}, "id"),
        ("docs_list", {"knd": "spec"}, "'kind'"),
        ("docs_list", {"kind": "specs"}, "'spec'"),
        ("docs_list", {"subproject": "apii"}, "'api'"),
        ("docs_list", {"limit": "many"}, "limit"),
        ("docs_gett", {}, "'docs_get'"),
        ("docs_resolve_path", {"path": "../elsewhere.py"}, "outside every slice"),
        ("docs_search_live", {"query": "a" * 4001}, "4,000"),
        ("docs_compose_context", {}, "give a path"),
    ],
)
def test_a_failure_names_the_cause_and_the_nearest_value(mcp, tool, arguments, said):
    assert said in mcp.refusal(tool, **arguments)


def test_null_stands_for_an_argument_that_is_not_given(mcp):
    assert mcp("docs_list", kind=None, limit=None) == mcp("docs_list")


def test_a_number_is_accepted_as_an_id(shop, mcp):
    shop.write(doc("7", []))
    assert mcp("docs_get", id=7)["id"] == "7"


@pytest.mark.parametrize("tags", [["security"], "security", '["security"]'])
def test_compose_takes_tags_as_a_list_as_one_item_or_as_json(mcp, tags):
    reply = mcp("docs_compose_context", tags=tags)
    assert set(ids(reply, "sections")) == {"signing"}


def test_a_line_break_in_a_name_does_not_break_a_refusal(shop, mcp):
    shop.write(registry("top\nforged=."))
    assert "top\\nforged" in mcp.refusal("docs_resolve_path", path="../elsewhere.py")


def test_a_path_may_be_absolute(shop, mcp):
    path = shop.root / "services/api/lib/app.py"
    assert ids(mcp("docs_resolve_path", path=str(path))) == ["routes"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"path": "services\\api\\lib\\new.py"},
        {"path": "lib/new.py", "subproject": "api"},
        {"path": "lib/app.py"},
    ],
)
def test_a_relative_path_may_be_written_in_many_ways(mcp, arguments):
    assert ids(mcp("docs_resolve_path", **arguments)) == ["routes"]


def test_a_path_with_no_spec_gets_a_hint(mcp):
    assert "not unconstrained" in mcp("docs_resolve_path", path="other.py")["hint"]


def test_another_worktree_answers_from_its_own_documents(shop, mcp):
    other = shop.root.parent / "other"
    shop.git("worktree add -q", other)
    (other / "docs/specs/extra.md").write_text(spec("extra", ["tools/**"]))
    assert ids(mcp("docs_resolve_path", path=str(other / "tools/a.py"))) == ["extra"]


def test_search_ranks_retired_documents_last(mcp):
    assert ids(mcp("docs_search_live", query="ledger zeppelin")) == ["broad", "old"]


def test_search_names_the_words_that_no_document_uses(mcp):
    assert mcp("docs_search_live", query="ledger zeppelin")["unmatched_terms"] == ["zeppelin"]


def test_a_hit_shows_its_best_section(mcp):
    hit = mcp("docs_search_live", query="ledger zeppelin")["results"][0]
    assert hit["section"] == "Contract"
    assert hit["snippet"] == "Keep the ledger."


def test_the_archive_is_searched_apart(mcp):
    assert ids(mcp("docs_search_archive", query="logged keys", feature="keys")) == ["v1"]
    assert "v1" not in ids(mcp("docs_search_live", query="logged keys"))


def test_search_knows_the_aliases_of_a_term(mcp):
    assert ids(mcp("docs_search_live", query="journal"))[0] == "broad"


def test_an_alias_resolves_to_its_term(mcp):
    reply = mcp("docs_resolve_term", term="JOURNAL")
    assert reply["verdict"] == "resolved"
    assert reply["definitions"][0]["domain"] == "billing"
    assert "broad" in ids(reply, "referencing_docs")


@pytest.mark.parametrize(("term", "verdict"), [("order", "ambiguous"), ("zeppelin", "absent")])
def test_a_term_that_does_not_resolve(mcp, term, verdict):
    assert mcp("docs_resolve_term", term=term)["verdict"] == verdict


def test_compose_gives_all_restrictions_before_any_contract(mcp):
    reply = mcp("docs_compose_context", path="src/sign.ts")
    order = [(section["id"], section["section"]) for section in reply["sections"]]
    assert order == [
        ("signing", "Restrictions (admissibility)"),
        ("broad", "Restrictions"),
        ("signing", "Contract"),
        ("broad", "Contract"),
    ]


def test_compose_names_related_documents(mcp):
    reply = mcp("docs_compose_context", path="src/sign.ts")
    assert [related["ref"] for related in reply["related"]] == ["spec:routes"]


def test_a_tight_budget_gets_the_closest_restrictions(mcp):
    reply = mcp("docs_compose_context", path="src/sign.ts", budget_tokens=100)
    assert [section["section"] for section in reply["sections"]] == ["Restrictions (admissibility)"]
    assert reply["omitted_total"] == 3


def test_a_tiny_budget_gets_one_whole_rule(mcp):
    reply = mcp("docs_compose_context", path="src/sign.ts", budget_tokens=5)
    assert [section["body"] for section in reply["sections"]] == ["- NEVER log a key."]
    assert reply["used_tokens"] <= 5
    assert len(reply["omitted_for_budget"]) == 3


def test_a_budget_that_fits_no_section_gets_ids(mcp):
    reply = mcp("docs_compose_context", path="src/sign.ts", budget_tokens=1)
    assert reply["mode"] == "id_list"
    assert reply["candidates"] == ["signing", "broad"]


def test_compose_answers_a_question(mcp):
    reply = mcp("docs_compose_context", question="who keeps the ledger?")
    assert ids(reply, "sections") == ["broad"]


def test_the_next_call_sees_every_edit_of_a_document(shop, mcp):
    def governing():
        return ids(mcp("docs_resolve_path", path="lib/a.py"))

    assert governing() == []
    shop.write(doc("fresh", ["lib/**"]))
    assert governing() == ["fresh"]
    shop.write(doc("fresh", ["lob/**"]))  # the same size, and perhaps the same time stamp
    assert governing() == []
    shop.write({"lib/AGENTS.md": "Be brief.", "docs/specs/fresh.md": None})
    assert governing() == ["lib/AGENTS.md"]


def test_the_next_call_sees_an_edit_of_the_registry(shop, mcp):
    assert mcp("docs_list")["partial"] is False
    shop.write(registry("top=.", "gone=../gone"))
    reply = mcp("docs_list")
    assert reply["partial"] is True
    assert reply["slice_status"][1]["status"] == "unreachable"


def test_one_bad_document_is_named_and_the_rest_are_served(shop, mcp):
    shop.write({"docs/specs/latin.md": spec("latin", ["src/**"], "Prüfung").encode("latin-1")})
    reply = mcp("docs_resolve_path", path="src/sign.ts")
    assert ids(reply) == ["signing", "broad"]
    assert reply["partial"] is True
    assert "docs/specs/latin.md:11: the file is not UTF-8" in reply["warnings"][0]


def test_concurrent_calls(mcp):
    def search(_):
        return ids(mcp("docs_search_live", query="signed"))

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(search, range(24)))
    assert replies == [["signing"]] * 24


@posix_only
def test_no_file_outside_the_slices_is_served(shop, mcp, home):
    (home / "secret.md").write_text(spec("secret", ["**"]))
    (shop.root / "docs/specs/secret.md").symlink_to(home / "secret.md")
    reply = mcp("docs_list")
    assert "secret" not in ids(reply)
    assert "leads outside" in reply["warnings"][0]
    assert "NEVER" not in mcp.refusal("docs_get", id=str(home / "secret.md"))
