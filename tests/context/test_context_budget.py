"""`memobank context` and `docs_compose_context`, when the rules do not all fit."""

import pytest
from choosing_support import filler
from support import answering, doc, ids

from memobank.base.text import tokens_of

PATH = ("--path", "src/a.py")


def bodies(reply):
    return "\n".join(section["body"] for section in reply["sections"])


@pytest.fixture
def crowded(make):
    files = doc("pay", ["src/**"]) | {"src/a.py": ""}
    for number in range(40):
        rules = filler(f"r{number}", 12) + f'\n## 字 "{number}"\n' + filler(f"字{number}", 3)
        files[f".cursor/rules/r{number}.mdc"] = f"---\nglobs: src/**\n---\n{rules}"
    return make(files)


def test_the_change_chooses_after_our_restrictions(crowded):
    with answering(crowded) as mcp:
        reply = mcp("docs_compose_context", path="src/a.py", change="r37x9()", budget_tokens=600)
    first, *_ = reply["sections"]
    (match,) = [section for section in reply["sections"] if "r37x9" in section["body"]]
    assert (first["body"], "excerpt" in first) == ("- NEVER guess.", False)
    assert match["excerpt"] is True


def test_the_text_marks_an_excerpt_and_counts_what_is_left_out(crowded):
    text = crowded.out("context", *PATH, "--change", "r37x9()", "--budget", "600")
    assert "r37x9" in text
    assert "(excerpt)" in text
    assert "sections did not fit --budget 600" in text


def test_the_whole_reply_stays_within_a_quarter_over_any_budget(crowded):
    crowded.write({"AGENTS.md": "Be brief.", "docs/specs/bad.md": b"\xff"})
    bank = crowded.bank
    for budget in [*range(250, 1000, 37), *range(1000, 16_000, 731)]:
        reply = bank.compose_context(paths=["src/a.py", "src/b.py"], budget_tokens=budget)
        assert tokens_of(reply) <= budget * 1.25
        assert reply["used_tokens"] <= budget


def test_all_omitted_sections_are_counted_though_few_are_listed(crowded):
    reply = crowded.json("context", *PATH, "--budget", "600")
    assert len(reply["sections"]) + reply["omitted_total"] == 82
    assert 0 < len(reply["omitted_for_budget"]) < reply["omitted_total"]


def test_the_same_input_gives_the_same_choice(crowded):
    replies = set()
    for seed in "123":
        env = {"PYTHONHASHSEED": seed, "MEMOBANK_CACHE_DIR": str(crowded.root.with_name(f"cache{seed}"))}
        replies.add(crowded.out("context", *PATH, "--change", "r3x1 r8x2 open request", "--json", env=env))
    assert len(replies) == 1


def test_the_added_lines_of_a_diff_choose(crowded):
    crowded.commit({"src/a.py": "r31x9()\nr32x9()\n"})
    crowded.git("switch -q -c work")
    crowded.commit({"src/a.py": "r31x9()\nr33x9()\n"})
    crowded.write({"src/a.py": "r31x9()\nr33x9()\nr34x9()\n", "src/new.py": "r35x9()\n"})
    text = bodies(crowded.json("context", "--diff", "main", "--budget", "900"))
    assert [number for number in range(31, 36) if f"r{number}x9" in text] == [33, 34, 35]


def test_every_section_that_a_reply_names_can_be_fetched(make):
    body = f"{filler('top', 60)}\n## Never guess\n## Notes\n{filler('a', 60)}\n## Notes\n{filler('b', 60)}"
    project = make({".cursor/rules/a.mdc": f"---\nglobs: src/**\n---\n{body}"})
    with answering(project) as mcp:
        reply = mcp("docs_compose_context", path="src/a.py", budget_tokens=400, change="bx50")
        excerpts = [section for section in reply["sections"] if "excerpt" in section]
        for section in excerpts + reply["omitted_for_budget"]:
            assert mcp("docs_get_section", id=section["id"], section=section["section"])["found"]


def test_a_draft_is_marked(make):
    project = make(doc("pay", ["src/**"], status="draft"))
    assert {section["status"] for section in project.json("context", *PATH)["sections"]} == {"draft"}
    assert "draft: not yet agreed" in project.out("context", *PATH)


def test_a_copy_is_given_once(make):
    project = make({"src/AGENTS.md": "- Never guess.", "src/CLAUDE.md": "* Never guess.\n* Never round."})
    text = bodies(project.json("context", *PATH))
    assert (text.count("guess"), text.count("round")) == (1, 1)


@pytest.fixture
def always_on(make):
    return make(doc("pay", ["src/**"]) | {"AGENTS.md": "- Never call `print`.\n- Keep commits small."})


@pytest.mark.parametrize("path", ["src/a.py", "src", "."])
def test_an_always_on_document_is_listed_and_not_packed(always_on, path):
    always_on.write({"src/a.py": ""})
    reply = always_on.json("context", "--path", path)
    assert ids(reply, "always_on") == ["AGENTS.md"]
    assert "print" not in str(reply)


def test_an_always_on_rule_that_matches_the_change_is_packed(always_on):
    text = bodies(always_on.json("context", *PATH, "--change", "print(total)"))
    assert "`print`" in text
    assert "commits" not in text


def test_an_always_on_rule_that_answers_the_question_is_packed(always_on):
    assert "commits small" in bodies(always_on.json("context", "how small are commits?", *PATH))


@pytest.fixture
def refunds(make):
    return make(doc("pay", ["src/pay/refunds.py"]) | {"src/pay/refunds.py": ""})


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("src/pay/refund.py", "did you mean src/pay/refunds.py?"),
        ("src/pays/refunds.py:12", "did you mean src/pay/refunds.py?"),
        ("pay/refunds.py", "did you mean src/pay/refunds.py?"),
        ("src/pay/zebra.py", "src/pay/zebra.py does not exist yet."),
    ],
)
def test_a_missing_path_says_so(refunds, written, said):
    assert said in refunds.bank.compose_context(path=written)["hint"]


@pytest.mark.parametrize(
    ("folder", "written", "offered"),
    [
        ("src", "pay/refund.py", "pay/refunds.py"),
        ("src", "src/pay/refunds.py", "pay/refunds.py"),
        ("docs", "refunds.py", "../src/pay/refunds.py"),
    ],
)
def test_in_a_subfolder_the_offered_path_works_when_typed(refunds, folder, written, offered):
    for command in (["context", "--path"], ["resolve"], ["rules"]):
        hint = refunds.json(*command, written, cwd=folder)["hint"]
        assert f"{written} does not exist; did you mean {offered}?" in hint
        assert "hint" not in refunds.json(*command, offered, cwd=folder)


@pytest.mark.parametrize("command", [["context", "--path"], ["resolve"], ["rules"], ["rules", "--todo"]])
def test_a_folder_names_the_documents_that_govern_only_some_of_its_files(make, command):
    specs = doc("pay", ["src/pay/*.py"]) | doc("styles", ["**/*.css"]) | doc("site", ["web/**"])
    project = make(specs | {"src/pay/a.py": "", "src/pay/b.ts": "", "web/a.css": "", "lib/a.py": ""})

    said = project.out(*command, "src")
    assert "Documents that govern only some files in src: pay." in said
    assert "undocumented" not in said
    assert "only some files in web: styles." in project.out(*command, "web")
    assert "only some" not in project.out(*command, "lib")
    assert "only some" not in project.out("rules", "--run", "src")


@pytest.mark.parametrize("git", [True, False])
def test_a_missing_path_says_so_with_no_commit(make, git):
    project = make(git=git)
    project.write(doc("pay", ["src/**"]))
    assert "does not exist yet" in project.out("context", *PATH)


@pytest.mark.parametrize("ending", [":12", ":12:3", ":12-20", "#L12"])
def test_a_line_number_after_a_path_is_ignored(refunds, ending):
    reply = refunds.json("context", "--path", f"refunds.py{ending}", cwd="src/pay")
    assert set(ids(reply, "sections")) == {"pay"}
    assert "hint" not in reply
