"""PHP's cosmetic edits, real changes and declarations."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

COSMETIC = [
    ("function f($a){return $a+1;}", "// Why.\nfunction f($a)\n{\n    return $a + 1; # why\n}"),
    ("$a = f([1, 2]);", "$a = f(\n    [\n        1,\n        2,\n    ],\n);"),
    (
        "/** Old.\n * @param int $a\n */\nfunction f($a) {}",
        "/** New.\n * @param  int  $a\n */\nfunction f($a) {}",
    ),
    ("if($a){ ?>\n<b>text</b>\n<?php }", "if ($a) { ?>\n<b>text</b>\n<?php  }"),
    ("$a = (int)$b;", "$a = (int) $b;"),
]
CHANGES = [
    ("f('$a');", 'f("$a");'),
    ("f('a b');", "f('a  b');"),
    ("f($a++ + $b);", "f($a + ++$b);"),
    ("f(<<<A\n  b\nA);", "f(<<<A\n  b\n  A);"),
    ("f(<<<'A'\n// b\nA);", "f(<<<'A'\n// c\nA);"),
    ("f(); ?>", "f(); ?>\n\n"),
    ("f(); ?><b>a b</b>", "f(); ?><b>a  b</b>"),
    ("f(); // a ?> b", "f(); // a ?> c"),
    ("# [A]\nfunction f() {}", "#[A]\nfunction f() {}"),
    ("/** @Route('/a') */\nfunction f() {}", "/** @Route('/b') */\nfunction f() {}"),
    ("/** @test */\nfunction f() {}", "/* @test */\nfunction f() {}"),
    ("/** @test */\nfunction f() {}", "/** @test */\n/** Why. */\nfunction f() {}"),
    ("f();", "f(); // @phpstan-ignore-line"),
    ("[$a, , $b] = f();", "[$a, $b] = f();"),
    ("__halt_compiler(); // a", "__halt_compiler(); // b"),
]
SOURCE = """\
<?php
namespace Shop;
const LIMIT = 1;
final class Pool extends Base {
    private int $free = 2;
    #[Cached(3)]
    public function take() { return 4; }
}
enum Mode { case Fast; }
if (!function_exists('open')) {
    function open() { return 5; }
}
"""


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert_cosmetic("a.php", f"<?php\n{old}", f"<?php\n{new}")


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert_real_change("a.php", f"<?php\n{old}", f"<?php\n{new}")


def test_a_line_before_the_opening_tag_is_output():
    assert_real_change("a.php", "<?php f();", "\n<?php f();")


def test_declarations():
    assert outline("a.php", SOURCE) == "LIMIT Pool (Pool.free) Pool.take Mode Mode.Fast open".split()


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("= 2", "= 9", "Pool Pool.free"),
        ("Cached(3)", "Cached(9)", "Pool Pool.take"),
        ("return 5", "return 9", "open"),
    ],
)
def test_an_edit_touches_only_its_declarations(old, new, names):
    assert touched("a.php", SOURCE, SOURCE.replace(old, new)) == names.split()
