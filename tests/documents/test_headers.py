"""Documents as people type and save them."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import doc, ids, posix_only, spec

from memobank import MemobankError
from memobank.base.dates import parse_day
from memobank.documents.header import read_header, split

CLEAN = spec("pay", ["src/**"], last_reviewed="2026-06-27")
UNTIDY = {
    "byte order mark": ("pay.md", "\ufeff" + CLEAN),
    "CRLF": ("pay.md", CLEAN.replace("\n", "\r\n")),
    "ending in capitals": ("pay.MD", CLEAN),
    "blank lines first": ("pay.md", "\n\n" + CLEAN),
    "status with a capital": ("pay.md", CLEAN.replace("active", "Active")),
    "no-break spaces": ("pay.md", CLEAN.replace(": ", ":\xa0")),
    "date with slashes": ("pay.md", CLEAN.replace("2026-06-27", "2026/06/27")),
    "timestamp": ("pay.md", CLEAN.replace("2026-06-27", "2026-06-27T23:30:00-08:00")),
    "bare glob": ("pay.md", CLEAN.replace('["src/**"]', "src/**")),
}


def header_from(text):
    return read_header(split(f"---\n{text}\n---\n"))


@pytest.fixture(params=UNTIDY)
def untidy(request, make):
    name, text = UNTIDY[request.param]
    return make({f"docs/specs/{name}": text, "src/a.py": ""}, git=False)


def test_an_untidy_file_has_the_header_of_a_clean_one(untidy):
    untidy.run("validate", "--index", "index.json")
    (indexed,) = json.loads(untidy.read("index.json"))["docs"]
    assert indexed["status"] == "active"
    assert indexed["last_reviewed"] == "2026-06-27"
    assert indexed["applies_to"] == ["src/**"]


def test_an_untidy_file_has_the_rules_of_a_clean_one(untidy):
    reply = untidy.json("context", "--path", "src/a.py")
    assert reply["sections"][0]["body"] == "- NEVER guess."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("*.ts", ["*.ts"]),
        ("\n  - src/**\n  - !src/gen/**", ["src/**", "!src/gen/**"]),
        ("{src,lib}/**", ["{src,lib}/**"]),
        ("[src/*.{ts,tsx}]", ["src/*.{ts,tsx}"]),
        ('"a/**", "b/**"', ["a/**", "b/**"]),
        ('["a/**, b/**"]', ["a/**", "b/**"]),
        ("a/**, b/*.{c,h}", ["a/**", "b/*.{c,h}"]),
        ("[id]/[slug]", ["[id]/[slug]"]),
        ("\n- **/*.py  # all", ["**/*.py"]),
    ],
)
def test_unquoted_globs(make, typed, meant):
    project = make(doc("pay", [], applies_to=typed), git=False)
    assert project.json("get", "pay")["frontmatter"]["applies_to"] == meant


def test_text_stays_as_typed(make):
    project = make(doc("0012", [], title="Auth: the rules", tags="[no, 1.10]"), git=False)
    reply = project.json("get", "0012")
    assert reply["title"] == "Auth: the rules"
    assert reply["tags"] == ["no", "1.10"]


def test_other_keys_pass_through(make):
    project = make(doc("pay", [], title="Auth: the rules", on="push", content="x"), git=False)
    frontmatter = project.json("get", "pay")["frontmatter"]
    assert frontmatter["on"] == "push"
    assert frontmatter["content"] == "x"


def test_a_title_goes_on_after_a_hash():
    assert header_from("title: Fix #12").text("title") == "Fix #12"


def test_a_key_may_have_spaces_before_its_colon():
    assert header_from("applies_to  : *.ts").items("applies_to") == ["*.ts"]


def test_a_merge_does_not_replace_a_written_key():
    header = header_from("base: &base {id: merged, kind: state}\nid: written\n<<: *base")
    assert (header.text("id"), header.text("kind")) == ("written", "state")


@pytest.mark.parametrize("title", ["|\n  One\n\n  two", r'"One\ntwo"', r'"One\rtwo"', r'"One\u2028two"'])
def test_a_title_is_one_line(make, title):
    project = make(doc("pay", [], title=title), git=False)
    assert project.bank.get("pay")["title"] == "One two"


@posix_only
def test_a_title_from_a_file_name_is_one_line(make):
    project = make({"docs/specs/one\ntwo.md": "---\nid: pay\n---\n"}, git=False)
    assert project.bank.get("pay")["title"] == "one two.md"


def test_which_files_join_the_corpus(make):
    files = {
        "docs/state/deep/now.md": "Text.",
        "docs/specs/_drafts/hidden.md": spec("hidden", []),
        "docs/guide.md": "# No header",
        "docs/joins.md": "---\napplies_to: src\n---\n",
    }
    assert ids(make(files, git=False).json("list")) == ["joins", "now"]


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("docs/state/deep/now.md", "# Where we are\nText.", "state"),
        ("docs/now.md", "---\napplies_to: src\n---\n# Where we are\n", "spec"),
    ],
)
def test_fallbacks(make, path, text, kind):
    (listed,) = make({path: text}, git=False).json("list")["results"]
    assert listed["id"] == "now"
    assert listed["kind"] == kind
    assert listed["status"] == "active"
    assert listed["title"] == "Where we are"


def test_a_page_of_ours_in_another_encoding_is_reported(make):
    files = {
        "docs/ours.md": spec("ours", []).encode("utf-16"),
        "docs/other.md": "# Other\nkind: of".encode("utf-16"),
    }
    problems = make(files, git=False).json("validate", code=1)["problems"]
    assert [problem["path"] for problem in problems] == ["docs/ours.md"]


def header_with_growing_aliases():
    lines = ["---", "a0: &a0 [xxxxxxxx]"]
    for number in range(1, 10):
        ten_of_the_last = ", ".join([f"*a{number - 1}"] * 10)
        lines.append(f"a{number}: &a{number} [{ten_of_the_last}]")
    return "\n".join([*lines, "---", ""])


FAULTS = {
    "is ambiguous": spec("bad", [], last_reviewed="03/04/2026"),
    "is impossible": spec("bad", [], last_reviewed="2026-02-30"),
    "`status` is repeated": spec("bad", []).replace("status:", "status: draft\nstatus:"),
    "not UTF-8": spec("bad", []).encode("utf-16"),
    "never closed": "---\nid: bad\n# Title\n",
    "over 2 MiB": spec("bad", [], "x" * 2 * 1024 * 1024),
    "over 64 KiB": spec("bad", [], note="x" * 64 * 1024),
    "nested over 32": spec("bad", [], note="[" * 33 + "]" * 33),
    "aliases expand": header_with_growing_aliases(),
    "over 1,000 patterns": spec("bad", ["{a,b}" * 10]),
}


def with_one_bad_document(make, cause):
    files = {"docs/specs/bad.md": FAULTS[cause], "src/a.py": ""}
    return make(files | doc("good", ["src/**"]), git=False)


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_or_a_limit_is_named(make, cause):
    project = with_one_bad_document(make, cause)
    (line,) = project.out("validate", "--quiet", code=1).splitlines()
    assert line.startswith("docs/specs/bad.md")
    assert cause in line


@pytest.mark.parametrize("cause", FAULTS)
def test_the_other_documents_still_serve(make, cause):
    project = with_one_bad_document(make, cause)
    assert ids(project.json("resolve", "src/a.py")) == ["good"]


@pytest.mark.parametrize(
    "typed",
    ["2026.6.27", "20260627", "27/06/2026", "6/27/2026 9:30", "27 June 2026", "Jun 27th, 2026 at 10:00"],
)
def test_dates_as_people_type_them(typed):
    assert parse_day(typed) == "2026-06-27"


@pytest.mark.parametrize("character", " t,1-")
def test_a_long_run_in_a_date_finishes(character):
    with pytest.raises(MemobankError, match="is not a date"):
        parse_day("x" + character * 500_000 + "x")


def test_a_long_run_of_spaces_in_a_key_finishes():
    with pytest.raises(MemobankError, match="never closed"):
        split("---\na" + " " * 500_000 + "b: c")
    assert split("---\na" + " " * 500_000 + "b").header is None


words = st.text(st.characters(codec="utf-8", categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


@given(title=words, tags=st.lists(words.filter(str.isalnum), max_size=4), on_one_line=st.booleans())
def test_whatever_yaml_writes_reads_back(title, tags, on_one_line):
    values = {"title": title, "tags": tags}
    header = header_from(yaml.safe_dump(values, default_flow_style=on_one_line, allow_unicode=True))
    assert header.text("title") == title
    assert header.items("tags") == tags


header_pieces = st.sampled_from([*"\n\n  -:[]{},*!&\"'#|>", "id", "applies_to", "tags", "a"])


@given(st.lists(header_pieces, max_size=25))
def test_any_header_is_read_or_refused_with_a_line(pieces):
    try:
        outcome = header_from("id: x\n" + "".join(pieces)).values
    except MemobankError as error:
        outcome = error.line
    assert outcome
