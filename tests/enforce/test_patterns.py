"""Searching code by pattern and for imports, with no repository."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.base import regex
from memobank.base.errors import MemobankError
from memobank.languages.patterns.imports import imports_of, names_of
from memobank.languages.patterns.search import syntax_search
from memobank.languages.patterns.syntaxes import ALL, Code, lines_of, syntax_named
from memobank.languages.patterns.words import ANY_FILE, WordFinder, words_of_expression

# The language, a pattern, an example, and a file with one match on each of its last two lines.
PATTERNS = [
    ("bash", "rm -rf $$$", "rm -rf a", "rm -rf a b\nif x; then rm -rf c; fi"),
    ("c", "strcpy($$$)", "strcpy(a, b);", "void f() { strcpy(a, b);\nx = strcpy(c, d); }"),
    ("c", "free($A);", "free(a);", "void f() { free(a);\nfree(*b); }"),
    ("c", "$A * $B", "a * b", "int f() { return a * b;\ng(c * d); }"),
    ("cpp", "std::printf($$$)", "std::printf(a)", "void f() { std::printf(a);\nx = std::printf(c, d); }"),
    (
        "csharp",
        "Thread.Sleep($$$)",
        "Thread.Sleep(1);",
        "class A { void f() { Thread.Sleep(1);\ng(() => Thread.Sleep(2)); } }",
    ),
    ("css", "color: red", "color: red;", "a { color: red; }\nb { color: red; }"),
    ("dart", "print($$$)", "print(1);", "void f() { print(1);\nvar a = print(2, 3); }"),
    ("elixir", "IO.inspect($$$)", "IO.inspect(a)", "IO.inspect(a)\nx = IO.inspect(b, c)"),
    (
        "go",
        "fmt.Println($$$)",
        'fmt.Println("x")',
        "package a\nfunc f() { fmt.Println(1)\nx := fmt.Println() }",
    ),
    ("go", "$A, _ := $B", "a, _ := f()", "package a\nfunc f() { a, _ := g()\nb, _ := h(1) }"),
    ("haskell", "trace $X", "trace y", "a = trace b\nc = d (trace e)"),
    ("hcl", "file($X)", 'file("x")', 'a = file("x")\nb = [file(y)]'),
    ("html", "<b>$$$</b>", "<b>x</b>", "<p><b>a</b>\n<b>c</b></p>"),
    ("java", "new Date()", "new Date()", "class A { Date d = new Date();\nvoid f() { g(new Date()); } }"),
    ("javascript", "eval($$$)", "eval(a)", "eval(a)\nx = <a b={eval(c)} />"),
    ("json", '"private": false', '"private": false', '{"private": false,\n"a": {"private": false}}'),
    ("kotlin", "$X!!", "a!!", "val a = b!!.c\nval d = g(e!!)"),
    ("lua", "print($$$)", "print(1)", "print(1)\nlocal a = print(2, 3)"),
    ("markdown", {"kind": "thematic_break"}, "***", "***\n___"),
    ("nix", "builtins.trace $A", "builtins.trace a", "{ a = builtins.trace b;\nc = builtins.trace d; }"),
    ("php", "var_dump($$$)", "var_dump($a);", "<?php var_dump($a);\n$x = var_dump(1);"),
    ("python", "open($F, 'w')", "open(a, 'w')", "open(a, 'w')\nx = open(b, \"w\")"),
    ("ruby", "binding.pry", "binding.pry", "binding.pry\ndef f() binding.pry end"),
    ("rust", "$A.unwrap()", "a.unwrap()", "fn f() { a.unwrap();\nlet b = c.d().unwrap(); }"),
    ("scala", "println($$$)", "println(1)", "object A { println(1)\nval a = println(2) }"),
    (
        "solidity",
        "require($$$)",
        "require(a);",
        "contract A { function f() public { require(a);\nrequire(b, 'c'); } }",
    ),
    ("swift", "print($$$)", "print(1)", "print(1)\nlet a = print(2, 3)"),
    ("typescript", "$X as any", "a as any", "const a = b as any\nconst c = <T>(d as any)"),
    ("yaml", "privileged: true", "privileged: true", "- privileged: true\n- privileged: true"),
    ("zig", "debug.print($$$)", "debug.print(a);", "fn f() void { debug.print(a);\ndefer debug.print(b); }"),
]


def file_in(language, text, stem="/project/a"):
    ending = next(iter(syntax_named(language).grammars))
    return Code(f"{stem}.{ending}", text + "\n")


def lines_found(language, pattern, text):
    return [hit.line for hit in syntax_search(pattern, syntax_named(language)).hits(file_in(language, text))]


@pytest.mark.parametrize(("language", "pattern", "example", "text"), PATTERNS)
def test_an_ordinary_pattern_works(language, pattern, example, text):
    last = text.count("\n") + 1
    assert lines_found(language, pattern, text) == [last - 1, last]
    assert syntax_search(pattern, syntax_named(language)).is_in_example(example)


def test_every_language_is_in_the_table():
    assert {row[0] for row in PATTERNS} == {syntax.name for syntax in ALL}


@pytest.mark.parametrize("ending", ["ts", "tsx", "js", "jsx", "mjs", "CTS"])
def test_typescript_covers_its_relatives(ending):
    search = syntax_search("eval($$$)", syntax_named("typescript"))
    assert len(search.hits(Code(f"a.{ending}", "eval(a) // eval(b)\n'eval(c)'"))) == 1


def test_a_rule_for_jsx_is_valid_although_one_grammar_refuses_it():
    search = syntax_search({"kind": "jsx_self_closing_element"}, syntax_named("typescript"))
    assert search.hits(Code("a.tsx", "<img />"))
    assert not search.reads("a.ts")


def test_a_whole_rule_with_constraints_and_keys_for_reports():
    rule = {"rule": {"pattern": "fmt.$F($$$)"}, "constraints": {"F": {"regex": "^Print"}}, "message": "no"}
    assert lines_found("go", rule, "func f() {\nfmt.Errorf(a)\nfmt.Printf(a)\n}") == [3]


def test_constraints_may_stand_beside_a_pattern():
    assert lines_found("python", {"pattern": "$F()", "constraints": {"F": {"regex": "b"}}}, "a()\nb()") == [2]


def test_a_pattern_inside_a_relation_is_read_in_a_function_body():
    rule = {"kind": "for_statement", "has": {"pattern": "time.Sleep($$$)", "stopBy": "end"}}
    assert lines_found("go", rule, "func f() {\nfor { g() }\nfor { time.Sleep(1) }\n}") == [3]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("a\nb", "Multiple AST nodes"),
        ({"kind": "nope"}, "nope"),
        ({"patern": "a"}, "unknown field"),
        (None, ""),
    ],
)
def test_a_bad_rule_gives_the_reason_in_one_line(written, cause):
    with pytest.raises(MemobankError, match=rf"^ast-grep refuses it \(.*{cause}.*\); .*$"):
        syntax_search(written, syntax_named("python"))


PYTHON_LINES = [
    "def a():",
    '    """Never call datetime.now() here."""',
    "    b = c(1)  # datetime.now()",
    "    if b:",
    "        return datetime.now(",
    "            UTC)",
    '    d = "text"',
    '    return [datetime.now(), "datetime.now()"]',
]
JUNK = [" (", " {", " }", " def (", " = =", " '", ' "', " )", " [", " class"]


@given(st.sampled_from([0, 3, 6]), st.sampled_from(JUNK))
def test_a_syntax_error_elsewhere_hides_no_match_and_adds_none(line, junk):
    lines = list(PYTHON_LINES)
    lines[line] += junk
    assert lines_found("python", "datetime.now($$$)", "\n".join(lines)) == [5, 8]


CALLS = st.sampled_from(["a($$$)", "b($X)", "$O.c()", "a(b)"]).map(lambda pattern: {"pattern": pattern})
RULES = st.recursive(
    CALLS,
    lambda inner: st.one_of(
        st.lists(inner, min_size=1, max_size=3).map(lambda rules: {"any": rules}),
        st.tuples(inner, inner).map(lambda pair: {"all": [pair[0], {"not": pair[1]}]}),
        st.tuples(inner, inner).map(
            lambda pair: {"all": [pair[0], {"inside": {**pair[1], "stopBy": "end"}}]}
        ),
    ),
    max_leaves=5,
)


@given(RULES, st.lists(st.sampled_from(["a()", "b(1)", "x.c()", "a(b)", "b(a())", "z"]), max_size=4))
def test_looking_for_words_first_changes_no_result(rule, lines):
    search = syntax_search(rule, syntax_named("python"))
    code = file_in("python", "\n".join(lines))
    assert search.hits(code) == search._replace(words=ANY_FILE).hits(code)


EXPRESSION_PIECES = r"""
    a b a b ab A é . ^ $ | | ( ( (?: (?s: (?P<n> (?i: ) ) ) (?s) (?i) * + ? *? {0} {2} {0,1} {1,} {,1} { } ] -
    [ [^ [ab] [^a] []a] [^]|] [\]|] [(|] [[:alpha:]|] \. \| \( \\ \? \b \w \pL \p{Ll} \x61 \x{61} \141 \Q \E
    """.split()


def test_a_text_that_an_expression_matches_holds_its_words():
    random = Random(1)
    matched = 0
    for _ in range(6000):
        expression = "".join(random.choices(EXPRESSION_PIECES, k=random.randint(1, 6)))
        try:
            regex.require_valid(expression)
        except MemobankError:
            continue
        words = words_of_expression(expression)
        for _ in range(30):
            text = "".join(random.choices("aaaabbbAé.|(]{}-\\?\n\ud800", k=random.randint(0, 6)))
            if regex.is_found(expression, text):
                matched += 1
                assert WordFinder(text).holds(words), (expression, text)
    assert matched > 5000


def test_a_word_is_found_alike_however_many_were_looked_for_before():
    random = Random(2)
    for _ in range(50):
        text = "".join(random.choices("ab_1é. (\n", k=60))
        finder = WordFinder(text)
        for _ in range(200):
            word = "".join(random.choices("ab_1é. (", k=random.randint(1, 3)))
            assert finder.holds(((word,),)) == (word in text), (word, text)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        (r"\bconsole\.(log|warn)\s*\(", (("console.log", "("), ("console.warn", "("))),
        (r"colou?r|gr[ae]y+s", (("colo", "r"), ("gr", "y", "s"))),
        (r"(?i)todo", ANY_FILE),
        ("(a|b|c|d|e|f|g|h|i)_id", (("_id",),)),
    ],
)
def test_the_words_of_an_expression(expression, words):
    assert words_of_expression(expression) == words


@given(st.lists(st.sampled_from(["f();", "\n", "'é';"]), max_size=40))
def test_lines_are_those_that_ast_grep_gives(pieces):
    nodes = file_in("javascript", "".join(pieces)).tree("javascript").find_all(pattern="f()")
    assert lines_of(nodes) == [node.range().start.line + 1 for node in nodes]


@pytest.mark.parametrize(
    ("language", "text", "modules"),
    [
        ("c", '#include <a/b.h>\n#include "c.h"', "a/b.h c.h"),
        ("csharp", "global using static A.B; using X = A.C;", "A/B A/C"),
        ("dart", "import 'package:a/b.dart' as b;", "package:a/b.dart"),
        ("go", 'import (\n a "x/y"\n "z"\n)', "x/y z"),
        ("java", "import static a.B.c; import a.*;", "a/B/c a"),
        ("kotlin", "import a.B as C\nimport a.d.* // e", "a/B a/d"),
        ("php", r"<?php use A\{C, D as E}; use function A\f;", "A/C A/D A/f"),
        ("python", "import a.b as c, d\nfrom ..p import (r as s,  # t\n u)", "a/b d ./../p/r ./../p/u"),
        ("python", "importlib.import_module('v.w')\n# import x\n'import y'", "v/w"),
        ("ruby", "require 'a/b'", "a/b"),
        ("rust", "pub(crate) use a::{b as z, c::{d, e::*}}; extern crate x;", "a/b a/c/d a/c/e x"),
        ("scala", "import a.{C, D => E}", "a/C a/D"),
        ("solidity", 'import {A} from "./a.sol";', "./a.sol"),
        ("swift", "@testable import struct A.B", "A/B"),
        (
            "typescript",
            "import a = require('x'); export * from 'z'; export const b = 'c'; import('y')",
            "x z y",
        ),
    ],
)
def test_imports(language, text, modules):
    found = imports_of(file_in(language, text), syntax_named(language))
    assert [each.module for each in found] == modules.split()


def test_a_relative_python_import_is_not_taken_for_a_library():
    importer = Code("/p/src/shop/logging/a.py", "", package="/p/src/shop")
    names = names_of("./handlers/x", "python", importer, ["/p"])
    assert "shop/logging/handlers/x" in names
    assert not [name for name in names if name.startswith(("logging", "handlers"))]


@given(
    st.lists(st.text("ab é", max_size=4), max_size=6),
    st.sampled_from(["a", "^a", "b$", r"a\s+b", "^$", "[^a]b"]),
)
def test_each_line_is_matched_by_itself(lines, expression):
    expected = [number for number, line in enumerate(lines, 1) if regex.is_found(expression, line)]
    assert regex.matching_lines(expression, "".join(f"{line}\n" for line in lines)) == expected


@pytest.mark.parametrize(
    ("language", "text", "module"),
    [
        ("python", "x = [1,\nfrom shop.db import q\nprint(q)", "shop/db/q"),
        ("python", "f(1, 2\n\ndef f():\n    import shop.db\n    return q", "shop/db"),
        ("typescript", "import {a,\nimport x from '../db'", "../db"),
    ],
)
def test_a_syntax_error_hides_no_import(language, text, module):
    found = imports_of(file_in(language, text), syntax_named(language))
    assert [each.module for each in found].count(module) == 1


def test_any_arguments_may_be_a_lone_generator():
    assert lines_found("python", "print($$$)", "print(x for x in y)\nprint(x for x in y if x)") == [1, 2]


@pytest.mark.parametrize(
    ("language", "pattern", "text", "lines"),
    [
        ("typescript", 'stub("log", $$$)', "stub('log')\nstub('log', a, b)\nstub('x')\nstub()", [1, 2]),
        ("typescript", "f({a: 1, $$$REST})", "f({a: 1})\nf({a: 1, b})\nf({b})", [1, 2]),
        ("python", "f($$$, a=1, $$$)", "f(a=1)\nf(b, a=1)\nf(a=1, c=2)\nf(b, a=1, c=2)\nf(b)", [1, 2, 3, 4]),
        ("python", "f(a, $$$, b)", "f(a, b)\nf(a, c, b)\nf(a)", [1, 2]),
        ("go", "log.Print(a, $$$)", "func f() {\nlog.Print(a)\nlog.Print(a, b)\nlog.Print(b)\n}", [2, 3]),
        ("python", "x = (a, $$$)", "x = (a)\nx = (a, b)", [2]),
        ("python", "f($$$A) + g(a, $$$A)", "f(b) + g(a)\nf(b) + g(a, b)", [2]),
    ],
)
def test_the_rest_of_a_list_may_be_empty(language, pattern, text, lines):
    assert lines_found(language, pattern, text) == lines
