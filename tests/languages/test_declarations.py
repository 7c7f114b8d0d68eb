"""What each language declares, and what belongs to a declaration and to its signature."""

import pytest

from memobank.languages.compare import MAX_PARSED_BYTES, declarations, has_declarations

# Each name is followed by its line, and by `+` if it is public.
DECLARED = [
    (
        "py",
        "class Pool:\n  def take(s): b = 1\n  _c = 1\nd, e = f",
        "Pool:1+ Pool.take:2+ Pool._c:3 d:4+ e:4+",
    ),
    ("py", "try:\n  a = 1\nexcept E:\n  b = 1\nif c:\n  pass\nelse:\n  d = 1", "a:2+ b:4+ d:8+"),
    ("js", "// é😀\nexport const é = '😀',\nb = 1\nfunction c() { let d }", "é:2+ b:3+ c:4"),
    ("js", "export const {a, b: c, d = 1, ...e} = f", "a:1+ c:1+ d:1+ e:1+"),
    ("js", "export const a = { b() {} }\nclass C { d }", "a:1+ a.b:1+ C:2 C.d:2"),
    (
        "ts",
        "export class Pool {\ntake() {}\nprivate a = 1\n#b = 1\n}",
        "Pool:1+ Pool.take:2+ Pool.a:3 Pool.#b:4",
    ),
    ("ts", "namespace A { type B = { c: 1 } }\ndeclare global { var d }", "A:1 A.B:1 A.B.c:1 d:2"),
    ("tsx", "export const A = () => <b />", "A:1+"),
    ("go", "package a\nfunc (p *Pool[T]) take() {}\nvar (\nA, b int\n)", "Pool.take:2 A:4+ b:4"),
    ("rs", "impl<T> db::Pool<T> {\npub fn take() {}\npub(crate) fn a() {}\n}", "Pool.take:2+ Pool.a:3"),
    ("rs", 'mod a { pub fn b() {} }\nextern "C" { pub fn c(); }', "a:1 a.b:1 c:2+"),
    (
        "java",
        "public class Pool {\nint take() {}\npublic int a, b;\n}",
        "Pool:1+ Pool.take:2 Pool.a:3+ Pool.b:3+",
    ),
    ("java", "public interface A { void b(); private void c() {} }", "A:1+ A.b:1+ A.c:1"),
]

# Each source has a `%d`, and declares `B`.
IN_FORM_ONLY = [
    ("py", "def B(): return %d"),
    ("py", "@a(%d)\ndef B(): pass"),
    ("py", "B = 1  # noqa: E%d"),
    ("ts", "const B = memo(() => { return %d })"),
    ("ts", "// @ts-ignore %d\nexport const B = 1"),
    ("ts", "export const B = 1; // eslint-disable-line a%d"),
    ("go", "package a\nfunc B() int { return %d }"),
    ("rs", "/// ```\n/// B(%d);\n/// ```\nfn B() {}"),
    ("rs", "struct B;\nimpl B { fn a() -> u8 { %d } }"),
    ("rs", "impl<T> Drop for B<T> { fn drop(&mut self) { a(%d) } }\nenum B<T> { C(T) }\nimpl B<u8> {}"),
    ("rs", "struct B;\n#[cfg(a%d)]\nimpl Copy for B {}"),
    ("rs", "struct B;\nmod a { impl C for &super::B { const D: u8 = %d; } }"),
    ("rs", "trait B {}\nimpl dyn B { const A: u8 = %d; }"),
    ("java", "class A { int B() { return %d; } }"),
]
IN_SIGNATURE = [
    ("py", "def B(a=%d): pass"),
    ("ts", "class A { @a(%d) B() {} }"),
    ("go", "package a\nconst (\nA = %d\nB\n)"),
    ("go", "package a\nconst (\nA%d = iota\nB = iota\n)"),
    ("rs", "#[a(%d)]\nfn B() {}"),
    ("java", "class A { T%d a, B; }"),
]
ELSEWHERE = [
    ("py", "a = 1  # noqa: E%d\nB = 1"),
    ("py", "B = 1\na = 1  # noqa: E%d"),
    ("ts", "// Number %d.\nexport const B = 1"),
    ("ts", "const a = %d, B = 1"),
    ("go", "package a\nconst (\nA = %d\nB = 1\n)"),
    ("rs", "#[a(%d)]\nfn a() {}\nfn B() {}"),
    ("rs", "struct B;\nimpl From<B> for A { const C: u8 = %d; }"),
    ("rs", "struct B;\nimpl B { /* Number %d. */ }"),
    ("rs", "impl A { fn B() {}\nconst C: u8 = %d; }"),
    ("java", "class A { int a = %d, B; }"),
]


def versions_of_b(ending, template):
    versions = []
    for number in (1, 2):
        found = declarations(f"a.{ending}", (template % number).encode())
        versions += [each for each in found if each.is_called("B")]
    return versions


@pytest.mark.parametrize(("ending", "source", "expected"), DECLARED)
def test_names_lines_and_what_is_public(ending, source, expected):
    found = []
    for each in declarations(f"a.{ending}", source.encode()):
        mark = "+" if each.public else ""
        found.append(f"{each.name}:{each.line}{mark}")

    assert found == expected.split()


@pytest.mark.parametrize(("ending", "template"), IN_FORM_ONLY + IN_SIGNATURE)
def test_what_belongs_to_the_form(ending, template):
    old, new = versions_of_b(ending, template)
    assert old.form != new.form


@pytest.mark.parametrize(("ending", "template"), IN_SIGNATURE)
def test_what_belongs_to_the_signature(ending, template):
    old, new = versions_of_b(ending, template)
    assert old.signature != new.signature


@pytest.mark.parametrize(("ending", "template"), IN_FORM_ONLY)
def test_bodies_and_directives_are_not_in_the_signature(ending, template):
    old, new = versions_of_b(ending, template)
    assert old.signature == new.signature


@pytest.mark.parametrize(("ending", "template"), ELSEWHERE)
def test_neighbours_do_not_belong_to_a_declaration(ending, template):
    old, new = versions_of_b(ending, template)
    assert old == new


def test_the_form_follows_a_directive_but_not_its_line():
    def form(source):
        return declarations("a.py", source)[-1].form

    original = form(b"def f(a):  # noqa\n  pass")

    assert form(b"import b\ndef f(\n  a,\n):  # noqa\n  pass") == original
    assert form(b"def f(a):\n  pass  # noqa") != original


def test_a_declaration_is_called_by_whole_parts_of_its_name():
    take = declarations("a.py", b"class Pool:\n  def take(s): pass")[1]
    names = ["Pool.take", "take", "ake", "Pool"]
    assert [name for name in names if take.is_called(name)] == ["Pool.take", "take"]


def test_a_long_iota_block_has_short_forms():
    constants = "".join(f"Code{number}\n" for number in range(5000))
    found = declarations("a.go", f"package a\nconst (\nFirst = iota\n{constants})".encode())

    assert len(found) == 5001
    assert len(repr((found[-1].form, found[-1].signature))) < 200


@pytest.mark.parametrize(
    ("path", "source"),
    [
        pytest.param("a.py", b"def (", id="python error"),
        pytest.param("a.ts", b"const a = = 1", id="tree error"),
        pytest.param("a.java", b"class A { int a }", id="missing token"),
        pytest.param("a.java", b"class A {" * 100 + b"}" * 100, id="nested too deeply"),
        pytest.param("a.py", b"a = 1".ljust(MAX_PARSED_BYTES + 1), id="too large"),
        pytest.param("a.json", b"{}", id="data"),
        pytest.param("a.txt", b"a = 1", id="unknown language"),
    ],
)
def test_there_is_no_list_for_a_file_that_we_cannot_read(path, source):
    assert declarations(path, source) is None


def test_which_endings_have_declarations():
    paths = ["a.py", "a.TSX", "a.json", "a.txt", "go"]
    assert [path for path in paths if has_declarations(path)] == ["a.py", "a.TSX"]
