"""The cosmetic edits, real changes and declarations of C and C++."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

from memobank.languages.compare import is_cosmetic

COSMETIC = [
    ("int f(int a){return a+1;}", "/* Why. */\nint\nf(int a)\n{\n    return a + 1; // why\n}"),
    ("char *a;", "char* a;"),
    ("#if A&&B\nint a;\n#endif", "#  if A && B\n\nint a;\n#  endif /* A */"),
    ("#define F(a) do { g(a); } while (0)", "#define F(a) \\\n  do { \\\n    g(a); \\\n  } while (0)"),
    ("void f() { ASSERT(a==b); }", "void f() { ASSERT(a == b); }"),
    ("template<class T> class A:public B<T>{};", "template <class T>\nclass A : public B<T> {\n};"),
]
CHANGES = [
    ("int a = b++ + c;", "int a = b + ++c;"),
    ("int a = b - -c;", "int a = b --c;"),
    ('char *a = "b c";', 'char *a = "b  c";'),
    ('char *a = "/* b */";', 'char *a = "/* c */";'),
    ('auto a = R"(\n// b\n)";', 'auto a = R"(\n// c\n)";'),
    ('auto a = L"b";', 'auto a = L "b";'),
    ('auto a = "b"_s;', 'auto a = "b" _s;'),
    ("#define F(a) b", "#define F (a) b"),
    ("#define A 1\nint b;", "#define A 1 int b;"),
    ("#define A 1 \\\n+ 2", "#define A 1\n+ 2"),
    ("#if A\nint a;\n#endif", "#if A\n#endif\nint a;"),
    ("#include <a b.h>", "#include <a  b.h>"),
    ("#include <a//b.h>", "#include <a//c.h>"),
    ("#include <a.h>\n#include <b.h>", "#include <b.h>\n#include <a.h>"),
    ("// why\nint a;", "// why \\\nint a;"),
    ("char *a = STR(b+c);", "char *a = STR(b + c);"),
    ("#define say(a) puts(#a)\nint a = say(b+c);", "#define say(a) puts(#a)\nint a = say(b + c);"),
    ("int a;", "int a; // NOLINT"),
    ("// NOLINTNEXTLINE\nint a;", "// NOLINTNEXTLINE\n\nint a;"),
    ("void f() { a(); /* fall through */ }", "void f() { a(); }"),
    ("import a;\nint b;", "import a; int b;"),
]
SOURCE = """\
#ifndef POOL_H
#define POOL_H
#define LIMIT 1
typedef struct { int size; } Options;
enum Mode { FAST = 2, SLOW };
static int count(void) { return 3; }
API_EXPORT int (*on_error)(int code);
namespace net {
class Pool : public Base {
 public:
  ~Pool();
  bool operator==(const Pool &other) const;
 private:
  int take();
};
int Pool::take() { return 4; }
}
#ifdef OLD_VERSION
void reset(void);
#endif
#endif
"""


@pytest.mark.parametrize("path", ["a.c", "a.h", "a.cpp"])
@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(path, old, new):
    assert_cosmetic(path, old, new)


@pytest.mark.parametrize("path", ["a.c", "a.cpp"])
@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(path, old, new):
    assert_real_change(path, old, new)


@pytest.mark.parametrize("source", ["// why ??/\nint a;", "in\\\nt a;", "/* open", "__asm { nop\nnop }"])
def test_where_compilers_may_disagree_every_edit_is_a_change(source):
    assert not is_cosmetic("a.c", source.encode(), f"\n{source}".encode())


def test_declarations():
    expected = """(POOL_H) LIMIT Options Options.size Mode Mode.FAST Mode.SLOW (count) on_error Pool
        Pool.~Pool Pool.operator== (Pool.take) Pool.take reset"""
    assert outline("a.h", SOURCE) == expected.split()


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("LIMIT 1", "LIMIT 9", "LIMIT"),
        ("FAST = 2", "FAST = 9", "Mode Mode.FAST Mode.SLOW"),
        ("return 3", "return 9", "count"),
        ("return 4", "return 9", "Pool.take"),
        ("OLD_VERSION", "NEW_VERSION", "reset"),
    ],
)
def test_an_edit_touches_only_its_declarations(old, new, names):
    assert touched("a.h", SOURCE, SOURCE.replace(old, new)) == names.split()
