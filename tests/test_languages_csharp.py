"""Cosmetic edits, real changes and declarations in C#."""

import pytest

from memobank.languages.compare import declarations, is_cosmetic


def body(code):
    return f"namespace N {{ public class A {{\nint b;\npublic void F() {{\n{code}\n}} }} }}".encode()


COSMETIC = [
    ("G(1, 2);", "G(\n    1, // why\n    2\n);"),
    ("#if X\na=1;\n#endif", "#if X\n\n/* Why. */\n  a = 1;\n#endif"),
]
CHANGES = [
    ('G(" a");', 'G("a");'),
    ('G(@"a\n b");', 'G(@"a\nb");'),
    ('G($"{a} {b}");', 'G($"{a}{b}");'),
    ('G($"{a:d }");', 'G($"{a:d}");'),
    ('G("""\n a\n """);', 'G("""\n a\n""");'),
    ("G(a++ + b);", "G(a + ++b);"),
    ("G();", "G(); // ReSharper disable All"),
    ("#if X\nG();\n#endif", "#if X\n#endif\nG();"),
    ("#if X\n/*\n*/\n#endif", "#if X\n/*\n#else\n*/\n#endif"),
]


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert is_cosmetic("a.cs", body(old), body(new))


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert not is_cosmetic("a.cs", body(old), body(new))


def test_members_and_their_signatures():
    old = declarations("a.cs", body("G(1);"))
    new = declarations("a.cs", body("G(2);"))
    assert [(each.name, each.public) for each in old] == [("A", True), ("A.b", False), ("A.F", True)]
    assert old[2].signature == new[2].signature
    assert old[2].form != new[2].form
