"""What prettier and ruff format rewrite is cosmetic, and the nearest real changes are not."""

import pytest

from memobank.languages.compare import is_cosmetic


def documented(text):
    return f'def f():\n    """{text}"""'


# Each kind of rewrite has pairs that mean the same, and pairs that only look as if they did.
KINDS = {
    "numbers.ts": {
        "cosmetic": [
            ("f(0.20, 1.0, .5, 5.)", "f(0.2, 1, 0.5, 5)"),
            ("f(0xAB)", "f(0xab)"),
            ("f(1.50E+3, 1.0e-3)", "f(1.5e3, 1e-3)"),
        ],
        "real": [
            ("f(10)", "f(1)"),
            ("f(0.02)", "f(0.2)"),
            ("f(1.5e10)", "f(1.5e1)"),
            ("f(1e-3)", "f(1e+3)"),
            ("f(1n)", "f(1)"),
        ],
    },
    "keys.ts": {
        "cosmetic": [
            ("f({ 'id': 1 })", "f({ id: 1 })"),
            ("f({ '__proto__': a })", "f({ __proto__: a })"),  # both set the prototype
            ("f({ 'a'() {}, get 'b'() {} })", "f({ a() {}, get b() {} })"),
            ("const { 'a': b } = c", "const { a: b } = c"),
            ("interface A { 'b'?: 1; 'c'(): 2 }", "interface A { b?: 1; c(): 2 }"),
            ("enum A { 'B', 'C' = 1 }", "enum A { B, C = 1 }"),
            ("abstract class A { abstract 'b'(): 1 }", "abstract class A { abstract b(): 1 }"),
        ],
        "real": [
            ("f({ ['id']: 1 })", "f({ [id]: 1 })"),
            ("f({ a: 'id' })", "f({ a: id })"),
            ("f({ '1e3': 1 })", "f({ 1e3: 1 })"),
            ("f({ '__proto__': __proto__ })", "f({ __proto__ })"),
            ("f({ ['__proto__']: a })", "f({ __proto__: a })"),
            ("type A = keyof { '1': B }", "type A = keyof { 1: B }"),
            ("interface A { 'new'(): A }", "interface A { new(): A }"),
            ("enum A { B = 'C' }", "enum A { B = C }"),
            ("class A { '#b'() {} }", "class A { #b() {} }"),
            ("class A { 'constructor'() {} }", "class A { constructor() {} }"),
            ("class A { 'b': B }", "class A { b: B }"),
        ],
    },
    "fields.js": {
        "cosmetic": [("class A { 'b' = 1 }", "class A { b = 1 }")],
        "real": [
            ("class A { 'static'\nb() {} }", "class A { static\nb() {} }"),
            ("class A { 'get'\nb() {} }", "class A { get\nb() {} }"),
        ],
    },
    "templates.ts": {
        "cosmetic": [
            ("a = `b ${c?'d':'e'}`", 'a = `b ${\n  c ? "d" : "e"\n}`'),
            ("a = sql`b ${f( `${ c }` )} \\` \\${`", "a = sql`b ${f(`${c}`)} \\` \\${`"),
            ("type A = `b${'c'|'d'}`", 'type A = `b${"c" | "d"}`'),
        ],
        "real": [
            ("a = `${b} ${c}`", "a = `${b}${c}`"),
            ("a = `${b}\n`", "a = `${b}\n  `"),
            ("a = `${b}/* c */`", "a = `${b}/*  c */`"),
            ("a = `${b}// c\n`", "a = `${b}\n`"),
            ("a = `\\${ b }`", "a = `\\${b}`"),
            ("a = `${`b c`}`", "a = `${`b  c`}`"),
            ("a = `${'b'}`", "a = `${b}`"),
            ("a = String.raw`\\'`", "a = String.raw`'`"),
            ("a = tag`${'b'}`", "a = tag`b`"),
            ("a = css`b:c`", "a = css`b: c`"),
            ("a;\n`b`", "a\n`b`"),
            ("type A = `${B} `", "type A = `${B}`"),
            ("type A = `\\${ B }`", "type A = `\\${B}`"),
        ],
    },
    "jsx.tsx": {
        "cosmetic": [
            ("<p>a {b}</p>", '<p>\n  a{" "}\n  {b}\n</p>'),
            ("<p><b /> a</p>", "<p>\n  <b />{' '}\n  a\n</p>"),
            ("<> <b /> </>", '<>\n  {" "}\n  <b />{" "}\n</>'),
            ("<p a='\"' />", '<p a="&quot;" />'),
        ],
        "real": [
            ('<p>a{" "}\n{b}</p>', "<p>a\n{b}</p>"),
            ('<p>a{" "}\n{b}</p>', "<p>a \n{b}</p>"),
            ('<p>a {" "}{b}</p>', "<p>a {b}</p>"),
            ('<p>a{"  "}{b}</p>', "<p>a {b}</p>"),
            ('<p>{" "}{b}</p>', '<p>{b}{" "}</p>'),
            ("<p>a\u00a0\n{b}</p>", "<p>a\n{b}</p>"),
            ("<p>a&nbsp;{b}</p>", "<p>a {b}</p>"),
            ('<p a={" "} />', '<p a={""} />'),
            ("<p a={'\"'} />", '<p a={"&quot;"} />'),
        ],
    },
    "regexes.js": {
        "cosmetic": [("a = /b/ig", "a = /b/gi")],
        "real": [("a = /ig/", "a = /gi/"), ("a = /b/gi", "a = /b/g")],
    },
    "new.ts": {
        "cosmetic": [
            ("a = new B", "a = new B()"),
            ("a = new B(/* Why. */)", "a = new B()"),
            ("a = (new B).c", "a = new B().c"),
            ("a = (new B()).c", "a = new B().c"),
        ],
        "real": [
            ("a = new B.c", "a = new B().c"),
            ("a = new B[c]", "a = new B()[c]"),
            ("a = new B?.c", "a = new B()?.c"),
            ("a = new B`c`", "a = new B()`c`"),
            ("a = new B!", "a = new B()!"),
            ("a = new B()", "a = new B()()"),
            ("a = new new B(c)", "a = new new B()(c)"),
        ],
    },
    "semicolons.js": {
        "cosmetic": [
            ("function f() {};\na();;", "function f() {}\na();"),
            ("a = b.set\nc()", "a = b.set;\nc();"),
            ("a = b // eslint-disable-line\nc()", "a = b; // eslint-disable-line\nc();"),
        ],
        "real": [
            ("while (a());\nb()", "while (a())\nb()"),
            ("a = b.set\n(c)", "a = b.set;\n(c)"),
            (";'use strict'", "'use strict'"),
            ("a // eslint-disable-line\nb\n", "a\nb // eslint-disable-line\n"),
        ],
    },
    "groups.ts": {
        "cosmetic": [
            ("v = a || (b || c)", "v = a || b || c"),
            ("v = a && (b && (c && d))", "v = a && b && c && d"),
            ("v = await a() as B", "v = (await a()) as B"),
            ("v = (await a() as B as C).d", "v = ((await a()) as B as C).d"),
            ("v = await a satisfies B", "v = (await a) satisfies B"),
        ],
        "real": [
            ("v = a + (b + c)", "v = a + b + c"),
            ("v = a && (b || c)", "v = a && b || c"),
            ("v = a || (b || c) && d", "v = a || b || c && d"),
            ("v = a || !(b || c)", "v = a || !b || c"),
            ("v = await a() as B", "v = await (a() as B)"),
            ("v = await a + b as C", "v = await (a + b) as C"),
            ("v = a + await b as C", "v = a + (await b as C)"),
            ("v = await a as B", "v = await a\nas B"),
        ],
    },
    "types.ts": {
        "cosmetic": [
            ("type A = B & C | D", "type A = (B & C) | D"),
            ("type A = (B)[]", "type A = B[]"),
            ("type A = typeof b[]", "type A = (typeof b)[]"),
            ("type A = typeof b[number]", "type A = (typeof b)[number]"),
            ("type A = typeof b.c['d'][E]", "type A = (typeof b.c)['d'][E]"),
            ("type A = keyof typeof b[C]", "type A = keyof (typeof b)[C]"),
            ("let a: (() => B)", "let a: () => B"),
        ],
        "real": [
            ("type A = B & (C | D)", "type A = B & C | D"),
            ("type A = (B | C)[]", "type A = B | C[]"),
            ("type A = ((B | C))[]", "type A = B | C[]"),
            ("type A = (keyof B)[]", "type A = keyof B[]"),
            ("type A = (keyof typeof b)[C]", "type A = keyof typeof b[C]"),
            ("type A = keyof (B | C)", "type A = keyof B | C"),
            ("type A = readonly (B[] | C)", "type A = readonly B[] | C"),
            ("type A = (() => B) | C", "type A = () => B | C"),
            ("type A = (B extends C ? D : E) | F", "type A = B extends C ? D : E | F"),
        ],
    },
    "directives.py": {
        "cosmetic": [
            (
                "def f(a, b):  # pragma: no cover\n  pass",
                "def f(\n  a,\n  b,\n):  # pragma: no cover\n  pass",
            ),
            ("a = b or c  # type: ignore", "a = (\n  b\n  or c  # type: ignore\n)"),
            ("a = 'b' 'c'; d = 1\ne = 2  #noqa", "a = 'bc'\nd = 1\ne = 2  # noqa"),
            ("def f():\n  ...\nimport a  # noqa", "def f(): ...\nimport a  # noqa"),
            ("#coding: utf-8\na = 1", "# coding: utf-8\na = 1"),
        ],
        "real": [
            ("a()  # type: ignore\na()", "a()\na()  # type: ignore"),
            ("'a'  # noqa\n'b'", "'a'\n'b'  # noqa"),
            ("def f():  # noqa\n  ...", "def f():\n  ...  # noqa"),
            ("@a  # type: ignore\ndef f(): pass", "@a\ndef f(): pass  # type: ignore"),
            ("if a: b\nelse:  # pragma: no cover\n  c", "if a: b  # pragma: no cover\nelse:\n  c"),
            ("a()  # pylint: disable=b\nc()", "a()\n# pylint: disable=b\nc()"),
            ("f(\n  a,  # type: ignore\n  b,\n)", "f(\n  a,\n  b,  # type: ignore\n)"),
            ("f(\n  'a',  # nosec\n  'b',\n)", "f(\n  'a',\n  'b',  # nosec\n)"),
            ("f(\n  a,\n  # fmt: off\n)", "f(\n  a,\n)\n# fmt: off"),
            ("a  # noqa: E1", "a  # noqa: E2"),
        ],
    },
    "docstrings.py": {
        "cosmetic": [
            (documented(" A. "), documented("A.")),
            (documented("A.  \n\n  B\n    c\n  "), documented("A.\n\n    B\n      c\n    ")),
            (documented("\n  >>> f()\n  1\n  "), documented("\n    >>> f()\n    1\n    ")),
        ],
        "real": [
            (documented("A b."), documented("A  b.")),
            (documented("A.\n  B\n    c"), documented("A.\n  B\n  c")),
            (documented("A."), documented("\nA.")),
            (documented("A.\n  \\f\n  B."), documented("A.\n\n  B.")),
            (documented("\n  >>> f()\n  1 \n  "), documented("\n  >>> f()\n  1\n  ")),
            (documented(">>> f()\n  1"), documented(">>> f()\n1")),
            ('a = """b\n  c"""', 'a = """b\n    c"""'),
            ('def f():\n  return " a"', 'def f():\n  return "a"'),
        ],
    },
}


def cases(verdict):
    return [(path, old.encode(), new.encode()) for path in KINDS for old, new in KINDS[path][verdict]]


@pytest.mark.parametrize(("path", "old", "new"), cases("cosmetic"))
def test_what_a_formatter_rewrites_is_cosmetic(path, old, new):
    assert is_cosmetic(path, old, new)
    assert is_cosmetic(path, new, old)


@pytest.mark.parametrize(("path", "old", "new"), cases("real"))
def test_the_nearest_real_change_is_a_change(path, old, new):
    assert not is_cosmetic(path, old, new)
    assert not is_cosmetic(path, new, old)
