"""Swift's cosmetic edits, real changes and declarations."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

COSMETIC = [
    ("func f(a:Int,b:Int)->Int{return a+b}", "func f(a: Int, b: Int) -> Int\n{\n  return a + b\n}"),
    ("let a = [1, 2]", "let a = [\n  1, // why\n  2,\n]"),
    ("let a = b.c().d", "let a = b\n  .c()\n  .d"),
    ("let a = b && c", "let a =\n  b\n  && c"),
    ("if a { b() } else { c() }", "if a {\n  b()\n}\nelse {\n  c()\n}"),
    ("let a = 1", "/// Why.\n/* A comment. */\nlet a = 1"),
    ("class A {\n#if B\nvar c = 1\n#endif\n}", "class A {\n  #if B\n    var c = 1\n  #endif\n}"),
    ("let a = f(())", "let a = f(()) // why"),
]
CHANGES = [
    ("let a = b\n-c", "let a = b\n- c"),
    ("let a = b\n(c)", "let a = b(c)"),
    ("let a = b\n[c]", "let a = b[c]"),
    ("let a = b ? .c : .d", "let a = b ? .d : .c"),
    ("let a = b! - c", "let a = b!-c"),
    ("func f() { return\ng() }", "func f() { return;\ng() }"),
    ('let a = " "', 'let a = ""'),
    ('let a = """\n  b\n  """', 'let a = """\n  b\n"""'),
    ('let a = #"b c"#', 'let a = #"b  c"#'),
    ("let a = /b c/", "let a = /b  c/"),
    ('let a = """\n#if b\n"""', 'let a = """\n//#if b\n"""'),
    ("#if A\nf()\n#endif", "#if !A\nf()\n#endif"),
    ("#if A\nf()\n#endif\ng()", "#if A\nf()\ng()\n#endif"),
    ("#if A\nf()\n#endif", "//#if A\nf()\n//#endif"),
    ('#error("a")\nf()', '#error("b")\nf()'),
    ('#error("a")\nf()', '// #error("a")\nf()'),
    ("f(())", "f()"),
    ("/* /* */\nlet a = 1\n// */", "/* */\nlet a = 1\n// */"),
    ("// swift-tools-version:5.9\nf()", "// swift-tools-version:6.0\nf()"),
    ("// swift-tools-version:5.9\nf()", "\n// swift-tools-version:5.9\nf()"),
    ("f()", "f() // swiftlint:disable:this all"),
    ("class A {}", "// sourcery: AutoMockable\nclass A {}"),
]
SOURCE = """\
public struct Pool {
    public private(set) var free = 1
    init() {}
    #if DEBUG
    func dump() {}
    #endif
    public func take() -> Int { 2 }
}
public extension Pool {
    func give() {}
}
public enum Level: Int {
    case low = 3
    case high
}
protocol Named {
    var name: String { get }
}
public typealias Name = String
"""


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert_cosmetic("a.swift", old, new)


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert_real_change("a.swift", old, new)


def test_declarations():
    expected = """Pool Pool.free (Pool.init) (Pool.dump) Pool.take Pool Pool.give Level Level.low Level.high
        (Named) (Named.name) Name"""
    assert outline("a.swift", SOURCE) == expected.split()


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("{ 2 }", "{ 9 }", "Pool Pool.take"),
        ("DEBUG", "TEST", "Pool Pool.dump"),
        ("= 3", "= 9", "Level Level.low Level.high"),
    ],
)
def test_an_edit_touches_only_its_declarations(old, new, names):
    assert touched("a.swift", SOURCE, SOURCE.replace(old, new)) == names.split()
