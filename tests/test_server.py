"""The MCP server, through the SDK's client."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support import connect, doc, ids, posix_only, registry, spec

from memobank.mcp.spec_server import build_server

TOOLS = "list get get_section resolve_path search_live search_archive resolve_term compose_context".split()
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
def test_both_handshakes_over_stdio_and_nothing_is_written(shop, mode):
    before = shop.files()
    with shop.serve(mode=mode) as mcp:
        tools = mcp.tools()
        assert {tool.name for tool in tools} == {f"docs_{name}" for name in TOOLS}
        assert all(tool.annotations.read_only_hint and len(tool.description) < 2000 for tool in tools)
        assert ids(mcp("docs_resolve_path", path="src/sign.ts")) == ["signing", "broad"]
        assert mcp("docs.get", id="signing")["id"] == "signing"
    assert shop.files() == before


def test_dotted_names_are_listed_on_request_and_both_answer(shop):
    with shop.serve("serve", "--dotted-names", "--corpus", "api=services/api") as mcp:
        assert {tool.name for tool in mcp.tools()} == {f"docs.{name}" for name in TOOLS}
        assert ids(mcp("docs_list")) == ids(mcp("docs.list")) == ["routes"]


def test_list_filters_and_pages(mcp):
    assert ids(mcp("docs_list")) == ["broad", "old", "routes", "signing"]
    assert "v1" in ids(mcp("docs_list", include_archive=True))
    assert ids(mcp("docs_list", subproject="api")) == ["routes"]
    assert ids(mcp("docs_list", tag="Security")) == ["signing"]
    page = mcp("docs_list", limit=1, offset=1)
    assert (ids(page), page["total"], page["partial"]) == (["old"], 4, False)
    assert page["slice_status"][1] == {"slice": "api", "status": "ok", "docs": 1}


@pytest.mark.parametrize("name", ["routes", "spec:routes", "services/api/docs/specs/routes.md"])
def test_get_takes_an_id_a_handle_or_a_path(mcp, name):
    reply = mcp("docs_get", id=name)
    assert (reply["corpus"], reply["path"]) == ("api", "services/api/docs/specs/routes.md")
    assert (reply["frontmatter"]["applies_to"], reply["freshness"]) == (["lib/**"], "fresh")


def test_sections_follow_commonmark(mcp):
    section = mcp("docs_get_section", id="signing", section="restrictions")
    assert section["body"] == "- NEVER log a key.\n\n### Rotation\nMonthly."
    assert mcp("docs_get_section", id="signing", section="otat")["body"] == "Monthly."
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


def test_a_path_may_be_written_in_many_ways(shop, mcp):
    for arguments in (
        {"path": str(shop.root / "services/api/lib/app.py")},
        {"path": "services\\api\\lib\\new.py"},
        {"path": "lib/new.py", "subproject": "api"},
        {"path": "lib/app.py"},
    ):
        assert ids(mcp("docs_resolve_path", **arguments)) == ["routes"]
    assert "not unconstrained" in mcp("docs_resolve_path", path="other.py")["hint"]


def test_another_worktree_answers_from_its_own_documents(shop, mcp):
    other = shop.root.parent / "other"
    shop.git("worktree add -q", other)
    (other / "docs/specs/extra.md").write_text(spec("extra", ["tools/**"]))
    assert ids(mcp("docs_resolve_path", path=str(other / "tools/a.py"))) == ["extra"]


def test_search_keeps_the_archive_apart_and_ranks_retired_documents_last(mcp):
    reply = mcp("docs_search_live", query="ledger zeppelin")
    assert (ids(reply), reply["unmatched_terms"]) == (["broad", "old"], ["zeppelin"])
    assert (reply["results"][0]["section"], reply["results"][0]["snippet"]) == (
        "Contract",
        "Keep the ledger.",
    )
    assert ids(mcp("docs_search_archive", query="logged keys", feature="keys")) == ["v1"]
    assert ids(mcp("docs_search_live", query="journal"))[0] == "broad"


def test_terms(mcp):
    ledger = mcp("docs_resolve_term", term="JOURNAL")
    assert (ledger["verdict"], ledger["definitions"][0]["domain"]) == ("resolved", "billing")
    assert "broad" in ids(ledger, "referencing_docs")
    assert mcp("docs_resolve_term", term="order")["verdict"] == "ambiguous"
    assert mcp("docs_resolve_term", term="zeppelin")["verdict"] == "absent"


def test_compose_gives_restrictions_first_and_only_whole_sections(mcp):
    reply = mcp("docs_compose_context", path="src/sign.ts")
    order = [(section["id"], section["section"][:8]) for section in reply["sections"]]
    assert order == [
        ("signing", "Restrict"),
        ("broad", "Restrict"),
        ("signing", "Contract"),
        ("broad", "Contract"),
    ]
    assert [entry["ref"] for entry in reply["related"]] == ["spec:routes"]
    tight = mcp("docs_compose_context", path="src/sign.ts", budget_tokens=5)
    assert [section["body"] for section in tight["sections"]] == ["- NEVER round."]
    assert tight["used_tokens"] <= 5
    assert len(tight["omitted_for_budget"]) == 3
    none = mcp("docs_compose_context", path="src/sign.ts", budget_tokens=1)
    assert (none["mode"], none["candidates"]) == ("id_list", ["signing", "broad"])
    assert set(ids(mcp("docs_compose_context", tags="security"), "sections")) == {"signing"}
    assert ids(mcp("docs_compose_context", question="who keeps the ledger?"), "sections") == ["broad"]


def test_the_next_call_sees_every_edit(shop, mcp):
    def governing():
        return ids(mcp("docs_resolve_path", path="lib/a.py"))

    assert governing() == []
    shop.write(doc("fresh", ["lib/**"]))
    assert governing() == ["fresh"]
    shop.write(doc("fresh", ["lob/**"]))  # the same size, within the same tick
    assert governing() == []
    shop.write({"lib/AGENTS.md": "Be brief.", "docs/specs/fresh.md": None})
    assert governing() == ["lib/AGENTS.md"]
    shop.write(registry("top=.", "gone=../gone"))
    reply = mcp("docs_list")
    assert reply["partial"] is True
    assert reply["slice_status"][1]["status"] == "unreachable"


def test_one_bad_document_is_named_and_the_rest_serve(shop, mcp):
    shop.write({"docs/specs/latin.md": spec("latin", ["src/**"], "Prüfung").encode("latin-1")})
    reply = mcp("docs_resolve_path", path="src/sign.ts")
    assert (ids(reply), reply["partial"]) == (["signing", "broad"], True)
    assert "docs/specs/latin.md:11: the file is not UTF-8" in reply["warnings"][0]


def test_concurrent_calls(mcp):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: ids(mcp("docs_search_live", query="signed")), range(24)))
    assert replies == [["signing"]] * 24


@posix_only
def test_no_file_outside_the_slices_is_served(shop, mcp, home):
    (home / "secret.md").write_text(spec("secret", ["**"]))
    (shop.root / "docs/specs/secret.md").symlink_to(home / "secret.md")
    reply = mcp("docs_list")
    assert "secret" not in ids(reply)
    assert "leads outside" in reply["warnings"][0]
    assert "NEVER" not in mcp.refusal("docs_get", id=str(home / "secret.md"))
