"""Kotlin's cosmetic edits, real changes and declarations."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

COSMETIC = [
    ("fun f(a:Int,b:Int)=a/b+1", "fun f(a: Int, b: Int) =\n    a / b + 1"),
    ("fun f() { g(1, 2) }", "fun f()\n{\n  g(\n    1, // why\n    2,\n  )\n}"),
    ("val a = b.c()?.d ?: e", "val a = b\n  .c()\n  /* Why. */\n  ?.d\n  ?: e"),
    ("fun f() { if(a) b() else c() }", "fun f() {\n  if (a)\n    b()\n  else\n    c()\n}"),
    ("class A: B()", "class A :\n  B()"),
    ("val a = 1\nenum class B", "val a = 1\n\n/**\n * An enum.\n */\nenum class B"),
    ("val a = 1", "/* A comment. */\nval a = 1"),
    ("val a = b.map{it*2}", "val a = b.map { it * 2 }"),
]
CHANGES = [
    ("val a = b\n-c", "val a = b -c"),
    ("val a = b\n(c)", "val a = b(c)"),
    ("val a = b\n[c]", "val a = b[c]"),
    ("fun f() { return\ng() }", "fun f() { return g() }"),
    ("fun f() { return@a b }", "fun f() { return @a b }"),
    ("fun f() { a\n++\nb }", "fun f() { a++\nb }"),
    ("fun f() { g()\n{ } }", "fun f() { g();\n{ } }"),
    ("fun f() { while (a);\ng() }", "fun f() { while (a)\ng() }"),
    ("val a = - -b", "val a = --b"),
    ("val a = 1L", "val a = 1"),
    ('val a = " "', 'val a = ""'),
    ('val a = "$b c"', 'val a = "$b  c"'),
    ('val a = """\n  b\n"""', 'val a = """\n    b\n"""'),
    ('val a = """\n/* b */\n"""', 'val a = """\n/* c */\n"""'),
    ('val a = """\n/* b */\n"""', 'val a = """\n// /* b */\n"""'),
    ('val a = """\n/* """ + b + """ */\n"""', 'val a = """\n/* """ - b - """ */\n"""'),
    ("/* /* */\nval a = 1\n// */", "/* */\nval a = 1\n// */"),
    ("val `a b` = 1", "val `a  b` = 1"),
    ("val a = 1", "val a = 1 // ktlint-disable"),
    ("/* ktlint-disable\n a */\nval b = 1", "/* ktlint-disable\n c */\nval b = 1"),
    ("val a = 1\n/* ktlint-disable */\nenum class B", "val a = 1\nenum class B"),
    ("//DEPS a:b:1\nval a = 1", "//DEPS a:b:2\nval a = 1"),
    ("#!/usr/bin/env kotlin\nval a = 1", "#!/usr/bin/env kscript\nval a = 1"),
]
SOURCE = """\
@Marked("pool")
class Pool(size: Int) {
    constructor() : this(4)
    val free: Int
        get() = 1
    private fun take() = 2
    companion object {
        const val LIMIT = 3
    }
}
enum class Color { RED }
internal object Registry
typealias Name = String
fun List<Int>.total() = 5
"""


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert_cosmetic("a.kt", old, new)


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert_real_change("a.kt", old, new)


def test_declarations():
    expected = """Pool Pool.constructor Pool.free (Pool.take) Pool.LIMIT Color Color.RED (Registry) Name
        List.total"""
    assert outline("a.kt", SOURCE) == expected.split()


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("= 1", "= 9", "Pool Pool.free"),
        ("= 2", "= 9", "Pool Pool.take"),
        ('"pool"', '"all"', "Pool"),
    ],
)
def test_an_edit_touches_only_its_declarations(old, new, names):
    assert touched("a.kt", SOURCE, SOURCE.replace(old, new)) == names.split()
