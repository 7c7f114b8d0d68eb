"""The cosmetic edits, real changes and declarations of C#."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

from memobank.languages.compare import declarations

COSMETIC = [
    ("G(1, 2);", "G(\n    1, // why\n    2\n);"),
    ("#if X\na=1;\n#endif", "#if X\n\n/* Why. */\n  a = 1;\n#endif"),
    ("G(new B { C = 1 });", "G(new B\n{\n    C = 1,\n});"),
]
CHANGES = [
    ('G(" a");', 'G("a");'),
    ('G(@"a\n b");', 'G(@"a\nb");'),
    ('G($"{a} {b}");', 'G($"{a}{b}");'),
    ('G($"{a:d }");', 'G($"{a:d}");'),
    ('G("""\n a\n """);', 'G("""\n a\n""");'),
    ("G(a++ + b);", "G(a + ++b);"),
    ("int[] a;", "int[,] a;"),
    ("G();", "G(); // ReSharper disable All"),
    ("#if X\nG();\n#endif", "#if X\n#endif\nG();"),
    ("#if X\n/*\n*/\n#endif", "#if X\n/*\n#else\n*/\n#endif"),
]
SOURCE = """\
namespace Shop;
public class Pool {
    int free;
    public int Size { get { return 1; } }
    public int this[int index] => 2;
    public static Pool operator +(Pool a, Pool b) { return null; }
    ~Pool() {}
}
public interface IPool { void Take(); }
public enum Mode { Fast = 3, Slow }
"""


def in_method(code):
    return f"namespace N {{ public class A {{\npublic void F() {{\n{code}\n}} }} }}"


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert_cosmetic("a.cs", in_method(old), in_method(new))


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert_real_change("a.cs", in_method(old), in_method(new))


def test_declarations():
    expected = """Pool (Pool.free) Pool.Size Pool.this Pool.operator+ (Pool.~Pool) IPool IPool.Take
        Mode Mode.Fast Mode.Slow"""
    assert outline("a.cs", SOURCE) == expected.split()


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("return 1", "return 9", "Pool Pool.Size"),
        ("=> 2", "=> 9", "Pool Pool.this"),
        ("= 3", "= 9", "Mode Mode.Fast Mode.Slow"),
    ],
)
def test_an_edit_touches_only_its_declarations(old, new, names):
    assert touched("a.cs", SOURCE, SOURCE.replace(old, new)) == names.split()


def test_a_new_body_keeps_the_signature():
    old = declarations("a.cs", in_method("G(1);").encode())[-1]
    new = declarations("a.cs", in_method("G(2);").encode())[-1]
    assert old.signature == new.signature
    assert old.form != new.form
