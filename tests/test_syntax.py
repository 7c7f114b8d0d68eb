"""No change of behaviour is ever called cosmetic."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.languages.compare import declarations, is_cosmetic

COSMETIC = [
    ("py", "x = f('a', 1)", 'x = f(\n    "a",  # why\n    1,\n)'),
    ("js", "const f = x => g('a')", 'const f = (x) =>\n  g("a",); // why'),
    ("ts", "interface A { a: 1, b: 2 }", "/** Why. */\ninterface A {\n  a: 1;\n  b: 2;\n}"),
    ("tsx", "const a = <b>x y</b>", "const a = (\n  <b>\n    x y\n  </b>\n);"),
    ("go", "package a\nfunc f() { g(1, 2) }", "package a\n\n// Why.\nfunc f() {\n\tg(\n1,\n2,\n)\n}\n"),
    ("rs", "fn f() { g(1, 2); }", "// Why.\nfn f() {\n    g(\n1,\n2,\n);\n}"),
    ("rs", "fn f() { match a { 1 => b } }", "fn f() { match a { 1 => b, } }"),
    ("rs", 'fn f() { log::info!("a"); }', 'fn f() { log::info!("a",); }'),
    ("go", "package a\nvar x = T{Output: 1}", "package a\n// Why.\nvar x = T{Output: 1}"),
    ("py", "x = u'a'", "x = 'a'  # about transfer encoding: chunked"),
    ("js", "/** Old.\n * @param {A} a */ f()", "/** New.\n * @param {A} a */ f() // see the eslint docs"),
    ("java", "enum E { A, B; }", "enum E { A, B,; }"),
    ("java", "class A { int a = 1; }", "/* Why. */ class A {\n  int a = 1;\n}"),
    ("json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}'),
]
REAL = [
    ("py", "if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    ("py", "x = (1,)", "x = (1)"),
    ("py", "x = 1", "x = 1.0"),
    ("py", "x = 'a b'", "x = 'a  b'"),
    ("py", "x = []", "x = []  # type: list[int]"),
    ("py", "x = 1", "#!/usr/bin/python\nx = 1"),
    ("py", "x = (", "x =  ("),
    ("js", "function f() { return a }", "function f() { return\na }"),
    ("js", "a = [1,]", "a = [1,,]"),
    ("js", "a = (b + c) * d", "a = b + c * d"),
    ("js", "a = `x y`", "a = `x  y`"),
    ("js", "/** @param {A} a */ f()", "/** @param {B} a */ f()"),
    ("ts", "f(a)", "// @ts-ignore\nf(a)"),
    ("tsx", "a = <b>x <i/></b>", "a = <b>x\n<i/></b>"),
    ("go", "package a", "//go:build linux\n\npackage a"),
    ("go", "package a\nvar x = `a b`", "package a\nvar x = `a  b`"),
    ("rs", "fn f() -> A { g() }", "fn f() -> A { g(); }"),
    ("rs", "const A: (u8,) = (1,);", "const A: (u8) = (1);"),
    ("java", 'class A { String a = "x"; }', "class A { String a = 'x'; }"),
    ("json", '{"a": 1}', '{"a": "1"}'),
    ("rb", "a = 1", "a =  1"),
]


@pytest.mark.parametrize(("extension", "old", "new"), COSMETIC + REAL)
def test_form_and_meaning(extension, old, new):
    expected = (extension, old, new) in COSMETIC
    assert is_cosmetic(f"a.{extension}", old.encode(), new.encode()) is expected
    assert is_cosmetic(f"a.{extension}", new.encode(), old.encode()) is expected


SAMPLES = {
    "py": "class Pool:\n    def take(self, n=1):\n        return a[n] + b * 2 if n < 3 else -a\n",
    "ts": "export class Pool {\n  take(n: number = 1) { return n < 3 ? a[n] + b * 2 : -a; }\n}\n",
    "go": "package a\nfunc (p *Pool) take(n int) int { if n < 3 { return a[n] + b * 2 }; return -a }\n",
    "rs": "impl Pool { pub fn take(&self, n: u8) -> u8 { if n < 3 { a[n] + b * 2 } else { -a } } }\n",
    "java": "class Pool { int take(int n) { return n < 3 ? a[n] + b * 2 : -a; } }\n",
}


@given(st.sampled_from(list(SAMPLES)), st.data())
def test_swapping_any_two_different_tokens_is_a_change(extension, data):
    pieces = re.split(r"(\w+|[-+*<])", SAMPLES[extension])
    first, second = (data.draw(st.sampled_from(range(1, len(pieces), 2))) for _ in range(2))
    pieces[first], pieces[second] = pieces[second], pieces[first]
    same = is_cosmetic(f"a.{extension}", SAMPLES[extension].encode(), "".join(pieces).encode())
    assert same == (pieces[first] == pieces[second])


@pytest.mark.parametrize("extension", SAMPLES)
def test_a_method_is_found_by_its_owner(extension):
    assert "Pool.take" in [
        found.name for found in declarations(f"a.{extension}", SAMPLES[extension].encode())
    ]


def test_what_belongs_to_a_declaration_and_to_its_signature():
    old, new = (declarations("a.go", b"package a\nconst (\nA = %d\nB\n)" % n)[1] for n in (1, 2))
    assert old.form != new.form
    old, new = (declarations("a.ts", b"const f = memo(() => { return %d })" % n)[0] for n in (1, 2))
    assert (old.form != new.form, old.signature) == (True, new.signature)
