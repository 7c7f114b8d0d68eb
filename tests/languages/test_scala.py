"""Scala's cosmetic edits, real changes and declarations."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

COSMETIC = [
    ("def f(a:Int,b:Int)=a+b", "def f(a: Int, b: Int) = a + b"),
    ("val a = f(1, 2)", "val a = f(\n  1, // why\n  2,\n)"),
    ("object A:\n  def f =\n    1\n  val b = 2", "object A:\n    def f =\n        1\n\n    val b = 2"),
    ("object A {\n  val b = 1\n}", "/** Why. */\nobject A {\n\n    // Why.\n    val b = 1\n}"),
    ("val a = b\n  .c", "val a = b\n\n  .c"),
    ("val a = 1", "/* A comment. */\nval a = 1 // using b"),
]
CHANGES = [
    ("def f =\n  if a then\n    b()\n    c()", "def f =\n  if a then\n    b()\n  c()"),
    ("object A:\n  val b = 1\n  val c = 2", "object A:\n  val b = 1\nval c = 2"),
    ("val a = b\n  + c", "val a = b\n  +c"),
    ("val a = b\n(c)", "val a = b(c)"),
    ("val a = f\n{ 1 }", "val a = f\n\n{ 1 }"),
    ("val a = f\n// why\n{ 1 }", "val a = f\n\n{ 1 }"),
    ("val a = b +\n  c", "val a = b +\n\n  c"),
    ("val a = b max\n  c", "val a = b max\n\n  c"),
    ("val a = b_+(c)", "val a = b_ +(c)"),
    ('val a = s"$b c"', 'val a = s"$b  c"'),
    ('val a = """\n  b"""', 'val a = """\n    b"""'),
    ("val a = <b>c d</b>", "val a = <b>c  d</b>"),
    ("/* /* */\nval a = 1\n// */", "/* */\nval a = 1\n// */"),
    ("//> using scala 3.3\nval a = 1", "//> using scala 3.4\nval a = 1"),
    ("val a = 1 // b", "val a = 1 // \\u000a + 1"),
    ("val a = 1", "val a = 1 // scalafix:ok"),
    ("val a = 1", "// $COVERAGE-OFF$\nval a = 1"),
]
SOURCE = """\
package shop

class Pool(size: Int) {
  val free = 1
  private def take(): Int = 2
}
trait Named:
  def name: String
enum Color:
  case Red, Green
type Name = String
given order: Ordering[Pool] = ???
extension (pool: Pool)
  def give = 3
"""


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert_cosmetic("a.scala", old, new)


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert_real_change("a.scala", old, new)


def test_declarations():
    expected = """Pool Pool.free (Pool.take) Named Named.name Color Color.Red Color.Green Name order give"""
    assert outline("a.scala", SOURCE) == expected.split()


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("= 1", "= 9", "Pool Pool.free"),
        ("= 2", "= 9", "Pool Pool.take"),
        ("(pool: Pool)", "(pool: Named)", "give"),
    ],
)
def test_an_edit_touches_only_its_declarations(old, new, names):
    assert touched("a.scala", SOURCE, SOURCE.replace(old, new)) == names.split()
