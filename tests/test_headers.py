"""Documents as people type and save them."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import doc, ids, spec

from memobank import MemobankError
from memobank.corpus.header import read_header, split

CLEAN = spec("pay", ["src/**"], last_reviewed="2026-06-27")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pay.md", "\ufeff" + CLEAN),
        ("pay.md", CLEAN.replace("\n", "\r\n")),
        ("pay.MD", CLEAN),
        ("pay.md", "\n\n" + CLEAN),
        ("pay.md", CLEAN.replace("active", "Active")),
        ("pay.md", CLEAN.replace(": ", ":\xa0")),
        ("pay.md", CLEAN.replace("2026-06-27", "2026/06/27")),
        ("pay.md", CLEAN.replace("2026-06-27", "2026-06-27T23:30:00-08:00")),
        ("pay.md", CLEAN.replace('["src/**"]', "src/**")),
    ],
)
def test_reads_the_same_as_a_clean_file(make, name, text):
    project = make({f"docs/specs/{name}": text, "src/a.py": ""}, git=False)
    project.run("validate", "--index", "index.json")
    (entry,) = json.loads(project.read("index.json"))["docs"]
    assert (entry["status"], entry["last_reviewed"], entry["applies_to"]) == (
        "active",
        "2026-06-27",
        ["src/**"],
    )
    assert project.json("context", "--path", "src/a.py")["sections"][0]["body"] == "- NEVER guess."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("*.ts", ["*.ts"]),
        ("\n  - src/**\n  - !src/gen/**", ["src/**", "!src/gen/**"]),
        ("{src,lib}/**", ["{src,lib}/**"]),
        ("[src/*.{ts,tsx}]", ["src/*.{ts,tsx}"]),
        ('"a/**", "b/**"', ["a/**", "b/**"]),
        ("a/**, b/*.{c,h}", ["a/**", "b/*.{c,h}"]),
        ("[id]/[slug]", ["[id]/[slug]"]),
        ("\n- **/*.py  # all", ["**/*.py"]),
    ],
)
def test_unquoted_globs(make, typed, meant):
    project = make(doc("pay", [], applies_to=typed), git=False)
    assert project.json("get", "pay")["frontmatter"]["applies_to"] == meant


def test_text_stays_as_typed_and_other_keys_pass_through(make):
    text = spec("0012", [], title="Auth: the rules", tags="[no, 1.10]", on="push", content="x")
    reply = make({"docs/specs/a.md": text}, git=False).json("get", "0012")
    assert (reply["title"], reply["tags"]) == ("Auth: the rules", ["no", "1.10"])
    assert (reply["frontmatter"]["on"], reply["frontmatter"]["content"]) == ("push", "x")


def test_fallbacks_and_which_files_join(make):
    files = {
        "docs/state/deep/now.md": "# Where we are\nText.",
        "docs/specs/_drafts/hidden.md": spec("hidden", []),
        "docs/guide.md": "# No header",
        "docs/joins.md": "---\napplies_to: src\n---\n",
    }
    results = make(files, git=False).json("list")["results"]
    assert [(p["id"], p["kind"], p["status"]) for p in results] == [
        ("joins", "spec", "active"),
        ("now", "state", "active"),
    ]
    assert results[1]["title"] == "Where we are"


BOMB = "a0: &a0 [xxxxxxxx]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}*a{n}]\n" for n in range(9))
FAULTS = {
    "is ambiguous": spec("bad", [], last_reviewed="03/04/2026"),
    "is impossible": spec("bad", [], last_reviewed="2026-02-30"),
    "`status` is repeated": spec("bad", []).replace("status:", "status: draft\nstatus:"),
    "not UTF-8": spec("bad", []).encode("utf-16"),
    "never closed": "---\nid: bad\n# Title\n",
    "over 2 MiB": spec("bad", [], "x" * (2 << 20)),
    "over 64 KiB": spec("bad", [], note="x" * (64 << 10)),
    "nested over 32": spec("bad", [], note="[" * 33 + "]" * 33),
    "aliases expand": f"---\n{BOMB}---\n",
    "over 1,000 patterns": spec("bad", ["{a,b}" * 10]),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_or_a_limit_is_named_and_the_rest_still_serves(make, cause):
    project = make(doc("good", ["src/**"]) | {"docs/specs/bad.md": FAULTS[cause], "src/a.py": ""}, git=False)
    (line,) = project.out("validate", "--quiet", code=1).splitlines()
    assert line.startswith("docs/specs/bad.md")
    assert cause in line
    assert ids(project.json("resolve", "src/a.py")) == ["good"]


words = st.text(st.characters(codec="utf-8", categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


@given(words, st.lists(words.filter(str.isalnum), max_size=4), st.sampled_from([True, False]))
def test_whatever_yaml_writes_reads_back(title, tags, flow):
    text = yaml.safe_dump({"title": title, "tags": tags}, default_flow_style=flow, allow_unicode=True)
    header = read_header(split(f"---\n{text}---\n"))
    assert (header.text("title"), header.items("tags")) == (title, tags)


@given(st.lists(st.sampled_from([*"\n\n  -:[]{},*!&\"'#|>", "id", "applies_to", "tags", "a"]), max_size=25))
def test_any_header_is_read_or_refused_with_a_line(pieces):
    try:
        outcome = read_header(split(f"---\nid: x\n{''.join(pieces)}\n---\n")).values
    except MemobankError as error:
        outcome = error.line
    assert outcome
