"""For each language, edits that are cosmetic, and real changes that look cosmetic."""

import pytest

from memobank.languages.compare import MAX_PARSED_BYTES, is_cosmetic


def go(code):
    return f"package a\n{code}\n"


def go_body(code):
    return go(f"func f() {{\n{code}\n}}")


def js_body(code):
    return f"async function* f() {{\n{code}\n}}"


def rust_docs(*lines):
    return "".join(f"/// {line}\n" for line in lines) + "fn f() {}\n"


COSMETIC = {
    "py": [
        ("x = f('a', 1)", 'x = f(\n    "a",  # why\n    1,\n)'),
        ("x = u'a'", "x = 'a'  # about transfer encoding: chunked"),
        ("x = 1000", "x = 1_000"),
        ("x = [" + "12345," * 60 + "]", "x  = [" + "12345," * 60 + "]"),
        ("x = 1  #noqa", "x  =  1  #noqa"),
        ("x = 1  # type:  ignore", "x = 1  # type: ignore"),
        ("#!/bin/python\nx = 1", "#!/bin/python\n\n# Why.\nx = 1"),
        ("# coding: utf-8\nx = 1", "# Why.\n# coding: utf-8\nx = 1"),
        ("# %%\nx=1", "# %%\nx = 1"),
        ("x = 1", "# %s is replaced.\nx = 1"),
        ("# /// script\n# a = 1\n# ///\n# Old.", "# /// script\n# a = 1\n# ///\n# New."),
    ],
    "json": [
        ('{"a":[1,2]}', '{\n  "a": [1, 2]\n}'),
        ("\ufeff[1]", "\ufeff[ 1 ]"),
    ],
    "js": [
        ("const f = x => g('a')", 'const f = (x) =>\n  g("a",); // why'),
        ("/** Old.\n * @param {A} a */ f()", "/** New.\n * @param {A} a */ f() // see the eslint docs"),
        ("a = 'it\\'s'", 'a = "it\'s"'),
        ("a = b && c || d", "a = (b && c) || d"),
        ("a = b ? c : d ? e : f", "a = b ? c : (d ? e : f)"),
        ("(function () {}())", "(function () {})()"),
        ("a();\n[b] = c;", "a()\n;[b] = c"),
        ("a;\n++b;", "a\n++b"),
        (js_body("return a + b;"), js_body("return (\na +\nb\n)")),
        (js_body("return;"), js_body("return")),
        ("a = 'é😀'; b(1)", "// é😀\na = 'é😀'\nb(1)"),
        ("", "// Why."),
    ],
    "ts": [
        ("interface A { a: 1, b: 2 }", "/** Why. */\ninterface A {\n  a: 1;\n  b: 2;\n}"),
        ("type A = 1 | 2", "type A =\n  | 1\n  | 2"),
        ("f = (a) => a", "f = a => a"),
        ("/** @param a old */ f()", "/** @param a new */ f()"),
        ("v = await f<T>(a)", "v = await f<T>(\na,\n);"),
        (js_body("return a + b!"), js_body("return (\na + b!\n)")),
    ],
    "tsx": [
        ("const a = <b>x y</b>", "const a = (\n  <b>\n    x y\n  </b>\n);"),
        ("a = <b>x y</b>", "a = <b>x  \n  y</b>"),
    ],
    "go": [
        (go("func f() { g(1, 2) }"), go("\n// Why.\nfunc f() {\n\tg(\n1,\n2,\n)\n}")),
        (go("var x = T{Output: 1}"), go("// Why.\nvar x = T{Output: 1}")),
        (go_body("a(); b();"), go_body("a()\nb()")),
        (go_body("switch a { case 1: b(); default: }"), go_body("switch a {\ncase 1:\nb()\ndefault:\n}")),
        (go("type A struct { b int; c int }"), go("type A struct {\nb int\nc int\n}")),
        (go("var x = a + b"), go("var x = a +\nb")),
        (go("var x = ``"), go("var x =  ``")),
        (go("// Output: old"), go("// Output: new")),
    ],
    "rs": [
        ("fn f() { g(1, 2); }", "// Why.\nfn f() {\n    g(\n1,\n2,\n);\n}"),
        ("fn f() { match a { 1 => b } }", "fn f() { match a { 1 => b, } }"),
        ('fn f() { log::info!("a"); }', 'fn f() { log::info!("a",); }'),
        ("fn f() { assert!(a==-1); }", "fn f() { assert!(a == -1); }"),
        ("type A = (u8, u8);", "type A = (u8, u8,);"),
        ("#![no_std]", "\n#![no_std]"),
        (rust_docs("Old.", "```", "f();", "```", "Old."), rust_docs("New.", "```", "f();", "```", "New.")),
    ],
    "java": [
        ("enum E { A, B; }", "enum E { A, B,; }"),
        ("class A { int a = 1; }", "/* Why. */ class A {\n  int a = 1;\n}"),
        ("class A { int[] a = {1}; }", "class A { int[] a = {1,}; }"),
    ],
    "lua": [("a = 1\n", "a = 1\r\n")],
}

REAL = {
    "py": [
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
        ("x = (1,)", "x = (1)"),
        ("x = 1", "x = 1.0"),
        ("x = 'a b'", "x = 'a  b'"),
        ("x = (", "x =  ("),
        ('"""\n>>> f()\n1\n"""', '"""\n>>> f()\n 1\n"""'),
        # Directives.
        ("x = []", "x = []  # type: list[int]"),
        ("x = 1  # noqa\ny = 2", "x = 1\ny = 2  # noqa"),
        ("x = '#'  #| a", "x = '#'  #| b"),
        ("# /// script\n# dependencies = ['a']\n# ///", "# /// script\n# dependencies = ['b']\n# ///"),
        # The first lines of a file.
        ("x = 1", "#!/usr/bin/python\nx = 1"),
        ("#!/usr/bin/python\nx = 1", "\n#!/usr/bin/python\nx = 1"),
        ("#!/usr/bin/python\nx = 1", "\ufeff#!/usr/bin/python\nx = 1"),
        ("# coding: latin-1\nx = 1", "\n\n# coding: latin-1\nx = 1"),
        ("# Its encoding: ascii\nx = 1", "# Its encoding: latin-1\nx = 1"),
        # Notebooks.
        ("# MAGIC %sql DELETE FROM a", "# MAGIC %sql DELETE FROM b"),
        ("# MAGIC x = 'a b'", "# MAGIC x = 'a  b'"),
        ("a()\n# COMMAND ----------\nb()", "a()\nb()"),
        ("# %%\n1\n2", "1\n# %%\n2"),
        ("# In[1]:\na()", "a()"),
        ("# %%bash\n# rm a", "# %%bash\n# rm b"),
        ("# !pip install a", "# !pip install b"),
        ("# %run a.py", "# %run b.py"),
    ],
    "json": [
        ('{"a": 1}', '{"a": "1"}'),
        ("[1.0]", "[1.00]"),
        ('{"a": 1, "b": 2}', '{"b": 2, "a": 1}'),
        ("{}", "[]"),
        ("{}", "\ufeff{}"),
        ("{}", "{}".encode("utf-16")),
        ("{}", "{}".encode("utf-16-le")),
    ],
    "js": [
        ("a = [1,]", "a = [1,,]"),
        ("a = []", "a = [,]"),
        ("a = `x y`", "a = `x  y`"),
        ("for (a;;) {}", "for (;a;) {}"),
        ("if (a) b()", "if (a); b()"),
        ("a();", "a();\u200b"),
        (b"a = '\xe9'", b"a = '\xe8'"),
        (b"a = '\xe9'", b"a = '\\xe9'"),
        ("#!/bin/node\na()", "\ufeff#!/bin/node\na()"),
        # Parentheses.
        ("a = (b + c) * d", "a = b + c * d"),
        ("(a?.b).c", "a?.b.c"),
        ("((a?.b)).c", "a?.b.c"),
        ("new (a())", "new a()"),
        ("('use strict')", "'use strict'"),
        ("(f) = () => {}", "f = () => {}"),
        ("a = (b ?? c) || d", "a = b ?? c || d"),
        ("a = (-b) ** c", "a = -b ** c"),
        ("(function () {})()", "function () {}()"),
        ("export default (class {});", "export default class {};"),
        ("class A extends (b || c) {}", "class A extends b || c {}"),
        ("a = /** @type {B} */ (b)", "a = /** @type {B} */ b"),
        # Line breaks.
        ("function f() { return a }", "function f() { return\na }"),
        (js_body("return [a]"), js_body("return\n[a]")),
        (js_body("return [a]"), js_body("return /*\n*/ [a]")),
        (js_body("return (a)"), js_body("return\n(a)")),
        (js_body("return `a`"), js_body("return // why\n`a`")),
        (js_body("yield [a]"), js_body("yield\n[a]")),
        ("throw a", "throw\na"),
        ("async function f() {}", "async\nfunction f() {}"),
        ("f = a => b", "f = a\n=> b"),
        ("a++\nb", "a\n++\nb"),
        ("a;\n(b)", "a\n(b)"),
        ("class A { get;\na() {} }", "class A { get\na() {} }"),
        ("class A { static;\na() {} }", "class A { static\na() {} }"),
        # Directives.
        ("/** @param {A} a */ f()", "/** @param {B} a */ f()"),
        ("/** @param {A} a */ f()", "/* @param {A} a */ f()"),
        ("// eslint-disable-next-line\nf()", "// eslint-disable-next-line\n\nf()"),
        ("// eslint-disable-next-line\nf()", "// eslint-disable-next-line\n// Why.\nf()"),
        ("f() // eslint-disable-line\ng()", "f()\n// eslint-disable-line\ng()"),
    ],
    "ts": [
        ("f(a)", "// @ts-ignore\nf(a)"),
        ("v = (a + b!) * c", "v = a + b! * c"),
        ("v = a + (b * c)!.d", "v = a + b * c!.d"),
        ("v = c * (a + b!)", "v = c * a + b!"),
        ("v = (a ?? b)!.c", "v = a ?? b!.c"),
        ("v = (!a)!.b", "v = !a!.b"),
        ("v = (await f)<T>(a)", "v = await f<T>(a)"),
        ("v = (a + b)<T>`c`", "v = a + b<T>`c`"),
        ("v = (new A)!", "v = new A!"),
        ("f = (a?) => b", "f = a => b"),
        ("type A = B[]", "type A = B\n[]"),
        ("v = a as B", "v = a\nas B"),
        ("abstract class A {}", "abstract\nclass A {}"),
        ("class A { private a }", "class A { private\na }"),
        ("interface A { a;\n(): B }", "interface A { a\n(): B }"),
    ],
    "tsx": [
        ("a = <b>x <i/></b>", "a = <b>x\n<i/></b>"),
        ("a = <b><i/> x</b>", "a = <b><i/>\nx</b>"),
        ("a = <b>x y</b>", "a = <b>x  y</b>"),
        ("a = <b>// x\n</b>", "a = <b>// y\n</b>"),
        ('a = <b c="\\\'" />', 'a = <b c="\'" />'),
        (js_body("return (\n<A />\n)"), js_body("return\n<A />")),
    ],
    "go": [
        (go("var x = `a b`"), go("var x = `a  b`")),
        (go_body("for a();; {}"), go_body("for ;a(); {}")),
        (go("var x = a < -b"), go("var x = a <-b")),
        # Line breaks.
        (go_body("switch g() { case true: }"), go_body("switch g()\n{ case true: }")),
        (go_body("switch g() { case true: }"), go_body("switch g() /*\n*/ { case true: }")),
        (go_body("g(a,\n)"), go_body("g(a\n)")),
        (go_body("return a"), go_body("return\na")),
        (go("func f() {}\nfunc g() {}"), go("func f() {} func g() {}")),
        (go("var a int; var b int"), go("var a int\n; var b int")),
        # Comments that are code.
        ("package a", "//go:build linux\n\npackage a"),
        ("// +build linux\n\npackage a", "// +build linux\npackage a"),
        (go('// char *s = "a b";\nimport "C"'), go('// char *s = "a  b";\nimport "C"')),
        (go('// int a;\nimport "C"'), go('// int a;\n\nimport "C"')),
        (go('import (\n// int a;\n"C"\n)'), go('import (\n// int b;\n"C"\n)')),
        (go("func Example() {\n// output:\n// a b\n}"), go("func Example() {\n// output:\n// a  b\n}")),
    ],
    "rs": [
        ("fn f() -> A { g() }", "fn f() -> A { g(); }"),
        ("const A: (u8,) = (1,);", "const A: (u8) = (1);"),
        ("fn f() { let (a,) = b; }", "fn f() { let (a) = b; }"),
        ("fn f() { g(); }", "fn f() { g() ;"),
        # Macros.
        ("m!(a);", "m!(a,);"),
        ("m!(a <- b);", "m!(a < - b);"),
        ("m!(/** a */ b);", "m!(/** b */ b);"),
        ("macro_rules! m { ($($a:expr),*) => {} }", "macro_rules! m { ($($a:expr);*) => {} }"),
        # Doctests.
        (rust_docs("```", "f(1);", "```"), rust_docs("```", "f(2);", "```")),
        (rust_docs("~~~", "f(1);", "~~~"), rust_docs("~~~", "f(2);", "~~~")),
        (rust_docs("```", "f();", "```"), rust_docs("```ignore", "f();", "```")),
        (rust_docs("````", "```", "f(1);", "````"), rust_docs("````", "```", "f(2);", "````")),
        (rust_docs("", "    f(1);"), rust_docs("", "    f(2);")),
        ("//! ```\n//! f(1);\n//! ```", "//! ```\n//! f(2);\n//! ```"),
        ('/** ```\nf("a b");\n``` */ fn f() {}', '/** ```\nf("a  b");\n``` */ fn f() {}'),
        ('#[doc = "```"]\n' + rust_docs("f(1);"), '#[doc = "```"]\n' + rust_docs("f(2);")),
    ],
    "java": [
        ('class A { String a = "x"; }', "class A { String a = 'x'; }"),
        ('class A { String a = """\n x\n"""; }', 'class A { String a = """\n x\n """; }'),
        ("class A { // \\u000a int a;\n}", "class A { // \\u000a int b;\n}"),
        ("class A { // why\rint a;\n}", "class A { // why\rint b;\n}"),
        ("class A { int a }", "class A {  int a }"),
        ("class A {}", "\ufeffclass A {}"),
        ("//DEPS a:b:1\nclass A {}", "//DEPS a:b:2\nclass A {}"),
    ],
    "lua": [("a = 1", "a =  1")],
}


def cases(table):
    rows = []
    for ending, pairs in table.items():
        for pair in pairs:
            old, new = [text.encode() if isinstance(text, str) else text for text in pair]
            rows.append((f"a.{ending}", old, new))
    return rows


@pytest.mark.parametrize(("path", "old", "new"), cases(COSMETIC))
def test_a_cosmetic_edit_is_cosmetic_both_ways(path, old, new):
    assert is_cosmetic(path, old, new)
    assert is_cosmetic(path, new, old)


@pytest.mark.parametrize(("path", "old", "new"), cases(REAL))
def test_a_real_change_is_a_change_both_ways(path, old, new):
    assert not is_cosmetic(path, old, new)
    assert not is_cosmetic(path, new, old)


def test_a_comment_that_is_not_utf8_is_still_a_comment():
    assert is_cosmetic("A.java", b"/* caf\xe9 */ class A {}", b"/* th\xe9 */\nclass A {}")


def test_a_file_at_the_size_limit_is_parsed():
    assert is_cosmetic("a.json", b"1", b"1".ljust(MAX_PARSED_BYTES))


def test_any_edit_to_a_file_over_the_size_limit_counts():
    assert not is_cosmetic("a.json", b"1", b"1".ljust(MAX_PARSED_BYTES + 1))


@pytest.mark.parametrize("ending", ["js", "json", "py"])
def test_deep_nesting_does_not_hide_a_change(ending):
    def nested(depth):
        return b"[" * depth + b"]" * depth

    assert not is_cosmetic(f"a.{ending}", nested(20_000), nested(20_001))
