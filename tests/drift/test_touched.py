"""What touches a document, by what it names and how firmly it speaks of that."""

import pytest
from support import doc

from memobank.drift.alterations import Interest, alterations_of
from memobank.drift.changed_file import ChangedFile
from memobank.drift.contents import Contents
from memobank.drift.verdict import RealChange

CODE = """\
RATE_TABLE = {
    "a": 1,
}


class ConnectionPool:
    def __init__(self, size):
        self.size = size

    def take(self, wait):
        return 10

    def _log(self, text):
        return 20


def pay_back(amount):
    return 30
"""
CODE += "LONG_LIST = [\n" + "    0,\n" * 5 + "    777,\n]\n"
RESTRICTIONS = "## Restrictions\n- "
HOOK = ("check", "--mode", "staged")


def touched(make, body, old, new, path="src/a.py", globs=("src/**",)):
    project = make({**doc("pay", list(globs), body), path: CODE})
    project.stage({path: CODE.replace(old, new)})
    finding = project.findings("--mode", "staged")["pay"]
    assert finding["changed"] == [path]
    return [row["name"] for row in finding["touched"]]


@pytest.mark.parametrize(
    ("body", "old", "new", "is_touched"),
    [
        ("`pay_back` returns the amount.", "return 30", "return 3", False),
        ("`pay_back` returns the amount.", "(amount)", "(amount, fee)", True),
        ("`pay_back` must round down.", "return 30", "return 3", True),
        ("`pay_back` rounds down. Keep it so.", "return 30", "return 3", True),
        ("Never guess. `pay_back` returns the amount.", "return 30", "return 3", False),
        ("## Conventions\n- `pay_back` rounds down", "return 30", "return 3", True),
        ("- [x] Add rounding to `pay_back`", "return 30", "return 3", False),
        ("`pay_back` returns it.\n\nAlways round in `pay_back`.", "return 30", "return 3", True),
        ("`pay_back` 必须向下取整", "return 30", "return 3", True),
        ("`RATE_TABLE` holds rates.", '"a": 1,', '"a": 1,\n    "b": 2,', False),
        ("`RATE_TABLE` holds rates.", '"a": 1,', '"a": 2,', True),
        (RESTRICTIONS + "`RATE_TABLE` MUST be sorted.", '"a": 1,', '"a": 1,\n    "b": 2,', True),
        ("`LONG_LIST` holds numbers.", "777", "7", False),
        ("`LONG_LIST` must be sorted.", "777", "7", True),
        ("`LONG_LIST` must be sorted.", "777", "777,\n    8", False),
        ("- `a.py` \u2014 extend `pay_back`", "return 30", "return 3", False),
        ("Code (later, not now):\n- `pay_back` pays", "return 30", "return 3", False),
        ("Extend `pay_back` to take fees.", "return 30", "return 3", False),
        ("Extend `pay_back` whenever there is a new fee.", "return 30", "return 3", True),
        ("`pay_back` returns the amount; callers must log.", "return 30", "return 3", False),
        (RESTRICTIONS + "`ConnectionPool` MUST be safe.", "return 10", "return 1", False),
        (RESTRICTIONS + "`ConnectionPool` MUST be safe.", "return 10", "return ConnectionPool(1)", False),
        (RESTRICTIONS + "`ConnectionPool` MUST be safe.", "size):", "size, limit):", True),
        (RESTRICTIONS + "`ConnectionPool` MUST be safe in `_log`.", "return 20", "return 2", True),
        (RESTRICTIONS + "NEVER make a `ConnectionPool`.", "return 30", "return ConnectionPool(1)", True),
        ("`ConnectionPool` must be safe. It has `take`.", "return 10", "return 1", True),
        ("`ConnectionPool` has `take`.", "return 10", "return 1", False),
        ("`ConnectionPool` is a pool.", "class Conn", "@final\nclass Conn", True),
    ],
)
def test_the_firmer_a_text_the_more_touches_it(make, body, old, new, is_touched):
    assert bool(touched(make, body + "\n", old, new)) == is_touched


def test_an_anchor_is_not_touched_by_a_use(make):
    globs = ["src/a.py#pay_back", "src/**"]
    assert touched(make, "It pays.\n", "return 10", "return pay_back(1)", globs=globs) == []


def test_an_anchor_on_a_class_is_not_touched_by_the_inside_of_a_method(make):
    assert touched(make, "A pool.\n", "return 10", "return 1", globs=["src/a.py#ConnectionPool"]) == []


@pytest.mark.parametrize(
    ("body", "globs", "new", "is_touched"),
    [
        ("`pay_back` must round.", ["src/**"], "return 3", False),
        ("`pay_back` must round.", ["src/tests/**"], "return 3", True),
        (RESTRICTIONS + "`pay_back` MUST round.", ["src/**"], "return 3", True),
        (RESTRICTIONS + "NEVER call `sleep()`.", ["src/**"], "sleep(1)", False),
        (RESTRICTIONS + "Tests MUST NOT call `sleep()`.", ["src/**"], "sleep(1)", True),
    ],
)
def test_a_change_to_tests_touches_what_is_about_tests(make, body, globs, new, is_touched):
    assert bool(touched(make, body + "\n", "return 30", new, "src/tests/a.py", globs)) == is_touched


@pytest.mark.parametrize(
    ("rule", "edit", "code"),
    [
        ("`pay_back` must round.", ("# ", "# The "), 0),
        ("`pay_back` must round.", ("last_reviewed:", "last_reviewed: "), 1),
        (RESTRICTIONS + "`pay_back` MUST round.", ("# ", "# The "), 1),
    ],
)
def test_a_document_that_the_commit_edits_gets_the_short_line(make, rule, edit, code):
    ((path, text),) = doc("pay", ["src/**"], rule + "\n").items()
    project = make({path: text, "src/a.py": CODE})
    project.stage({path: text.replace(*edit, 1), "src/a.py": CODE.replace("return 30", "return 3")})

    said = project.out(*HOOK, "--fail-on", "touched", code=code)
    assert ("due for a review" in said) == (code == 0)


def test_the_short_line_names_first_the_spec_whose_code_changed_most(make):
    specs = {**doc("a", ["src/**"], "It pays.\n"), **doc("b", ["src/**"], "`pay_back` pays.\n")}
    project = make({**specs, "src/a.py": CODE})
    project.stage({"src/a.py": CODE + "pay_back(1)\n"})

    assert "memobank review b a --diff" in project.out(*HOOK)


def test_a_cited_function_that_moves_into_a_test_has_only_moved(make):
    project = make({**doc("pay", ["src/**"], "`pay_back` pays.\n"), "src/a.py": CODE})
    function = "def pay_back(amount):\n    return 30\n"
    project.stage({"src/a.py": CODE.replace(function, ""), "src/tests/test_a.py": function})

    assert project.findings("--mode", "staged")["pay"]["touched"] == []


def test_the_warning_gives_the_line_of_the_rule_that_it_quotes(make):
    body = f"## Contract\n`pay_back` returns it.\n\n{RESTRICTIONS}`pay_back` MUST round.\n"
    ((path, text),) = doc("pay", ["src/**"], body).items()
    project = make({path: text, "src/a.py": CODE})
    project.stage({"src/a.py": CODE.replace("(amount)", "(amount, fee)")})

    line = text.splitlines().index("- `pay_back` MUST round.") + 1
    assert f"line {line} cites `pay_back`, whose signature changed" in project.out(*HOOK)


@pytest.mark.parametrize("rest", ["", "print(pay_back)\n"], ids=["gone", "still used"])
def test_a_deleted_function_is_shown_where_it_stood(make, rest):
    project = make({**doc("pay", ["src/**"], "`pay_back` returns it.\n"), "src/a.py": CODE})
    project.stage({"src/a.py": CODE.partition("def pay_back")[0] + rest})

    said = project.out(*HOOK)
    assert "was removed from src/a.py:17\n" in said
    assert "src/a.py:17: - def pay_back(amount):" in said


def alterations(ending, old, new, name, uses=False):
    versions = {"old": old.encode(), "new": new.encode()}
    contents = Contents(lambda _path, blob, _limit: versions[blob], cache=None)
    file = ChangedFile(RealChange(f"/a.{ending}", "old", "new", 1), contents, [name])
    assert not file.cannot_be_parsed(name)
    interest = Interest(name, True, True, [file] * uses, [], [])
    return [each.kind for each in alterations_of(interest, [file], [file])]


# In each, `HEAD` is in the header, `Take(size)` is public, and `text` is in a private member.
TYPES = {
    "py": "class Pool(HEAD):\n  def Take(s, size): return 10\n  def _log(s, text): return 2\n  #NEW\n",
    "js": "class Pool extends HEAD {\n Take(size) { return 10 }\n _log(text) {}\n //NEW\n}\n",
    "ts": "class Pool extends HEAD {\n Take(size: A) { return 10 }\n private _log(text: A) {}\n //NEW\n}\n",
    "go": (
        "package a\ntype Pool struct {\n HEAD\n text int\n //NEW\n}\n"
        "func (p *Pool) Take(size int) int { return 10 }\n"
    ),
    "rs": "struct Pool<HEAD> { text: A }\nimpl Pool {\n pub fn Take(size: A) -> A { 10 }\n //NEW\n}\n",
    "java": "class Pool extends HEAD {\n int Take(int size) { return 10; }\n private int text;\n //NEW\n}\n",
    "cs": "class Pool : HEAD {\n public int Take(int size) { return 10; }\n int text;\n //NEW\n}\n",
    "kt": "class Pool : HEAD {\n fun Take(size: Int): Int { return 10 }\n private val text = 1\n //NEW\n}\n",
    "swift": (
        "class Pool: HEAD {\n func Take(size: Int) -> Int { return 10 }\n private var text = 1\n //NEW\n}\n"
    ),
    "scala": (
        "class Pool extends HEAD {\n  def Take(size: Int) = { 10 }\n  private val text = 1\n  //NEW\n}\n"
    ),
    "php": (
        "<?php\nclass Pool extends HEAD {\n function Take($size) { return 10; }\n private $text;\n //NEW\n}\n"
    ),
    "rb": (
        "class Pool < HEAD\n  def Take(size)\n    10\n  end\n  #NEW\n  private\n  def log(text)\n  end\nend\n"
    ),
    "cpp": "class Pool : HEAD {\n int text;\npublic:\n int Take(int size) { return 10; }\n //NEW\n};\n",
    "sol": (
        "contract Pool is HEAD {\n function Take(uint size) public { f(10); }\n"
        " uint private text;\n //NEW\n}\n"
    ),
}
NEW_MEMBERS = {
    "py": "def more(s): pass",
    "js": "more() {}",
    "ts": "more() {}",
    "go": "More int",
    "rs": "pub fn more() {}",
    "java": "public int more;",
    "cs": "public int More;",
    "kt": "fun more() {}",
    "swift": "func more() {}",
    "scala": "def more = 1",
    "php": "function more() {}",
    "rb": "attr_reader :more",
    "cpp": "int more();",
    "sol": "function more() public {}",
}


@pytest.mark.parametrize("ending", TYPES)
def test_a_type_is_touched_by_its_header_and_its_public_members(ending):
    code = TYPES[ending]

    def after(old, new):
        assert old in code
        return alterations(ending, code, code.replace(old, new), "Pool")

    assert after("HEAD", "Other") == ["signature"]
    assert after("size", "count") == ["signature"]
    assert after("Take", "Give") == ["removed"]
    assert after("10", "11") == []
    assert after("text", "words") == []
    assert after("#NEW" if "#NEW" in code else "//NEW", NEW_MEMBERS[ending]) == []


@pytest.mark.parametrize(
    ("ending", "code", "more"),
    [
        ("ts", "enum Pool { First, Last }", ", More"),
        ("ts", "enum Pool { First = 1, Last }", ", More = 5"),
        ("ts", "type Pool = { First: A; Last }", "; More: A"),
        ("ts", "interface Pool { First: A; Last }", "; More: A"),
        ("go", "package a\ntype Pool interface {\n First()\n Last()\n}", "()\n More"),
        ("go", "package a\ntype Pool struct {\n First int\n Last int\n}", " int\n More"),
        ("rs", "enum Pool { First, Last }", ", More"),
        ("rs", "trait Pool { fn First(); fn Last(); }", "(); fn More"),
        ("java", "enum Pool { First, Last }", ", More"),
        ("sol", "enum Pool { First, Last }", ", More"),
        ("sol", "struct Pool { uint First; uint Last; }", "; uint More"),
        ("c", "struct Pool { int First; int Last; };", "; int More"),
    ],
)
def test_fields_and_cases_are_members(ending, code, more):
    assert alterations(ending, code, code.replace("First", "Other"), "Pool") == ["removed"]
    assert alterations(ending, code, code.replace("Last", f"Last{more}"), "Pool") == []


def test_the_fields_of_a_tuple_are_its_header():
    assert alterations("rs", "struct Pool(u8);", "struct Pool(u16);", "Pool") == ["signature"]


@pytest.mark.parametrize(
    ("ending", "code", "texts", "uses"),
    [
        (
            "py",
            "x = @\n",
            ['"a refund"', "1  # refund", '"""\nrefund\n"""', 'f"refund {a}"'],
            ['f"{refund()}"'],
        ),
        ("ts", "x = @\n", ['"refund"', "1 // refund", "`\nrefund\n`", "/refund/"], ["`${refund()}`"]),
        ("tsx", "x = @\n", ["<b>refund</b>"], ["<b>{refund()}</b>"]),
        ("go", "package a\nvar x = @\n", ['"refund"', "`refund`", "1 /* refund */"], []),
        ("rs", "fn f<'a>() { @; }\n", ['"refund"', 'r#"refund"#'], []),
        ("java", "class A { int x = @; }\n", ['"refund"', '"""\nrefund"""'], []),
        ("cs", "class A { int x = @; }\n", ['"refund"', '$"refund"'], ['$"{refund()}"']),
        ("kt", "val x = @\n", ['"refund"'], ['"${refund()}"']),
        ("swift", "let x = @\n", ['"refund"'], ['"\\(refund())"']),
        ("scala", "val x = @\n", ['"refund"', 's"refund"'], ['s"${refund()}"']),
        ("php", "<?php\n$x = @;\n", ['"refund"', "'refund'", "<<<A\nrefund\nA"], []),
        ("rb", "x = @\n", ['"refund"', "<<~A\nrefund\nA"], ['"#{refund()}"']),
        ("c", "int x = @;\n", ['"refund"', "1 /* refund */"], []),
        ("sol", "contract A { uint x = @; }\n", ['"refund"'], []),
        ("sh", "x=@\n", ['"refund"', "'refund'"], ['"$(refund)"']),
    ],
)
def test_a_word_in_a_string_or_a_comment_is_not_a_name(ending, code, texts, uses):
    def kinds(value):
        return alterations(ending, code.replace("@", "0"), code.replace("@", value), "refund", uses=True)

    assert [text for text in texts if kinds(text)] == []
    assert [use for use in uses or ["refund()"] if kinds(use) != ["use"]] == []
