"""Solidity's cosmetic edits, real changes and declarations."""

import pytest
from language_support import outline

from memobank.languages.compare import declarations, is_cosmetic


def body(code):
    return f"contract A {{\nfunction f() public {{\n{code}\n}}\n}}".encode()


COSMETIC = [
    ("g(1, 2);", "g(\n    1, // why\n    2\n);"),
    ("a=1;", "\n\n/* Why. */\n  a = 1;"),
    ("g('a');", 'g("a");'),
]
CHANGES = [
    ('g("a b");', 'g("a  b");'),
    ('g(" a");', 'g("a");'),
    ('g(" ");', 'g("");'),
    ('g(unicode" a");', 'g(unicode"a");'),
    ('g(hex"00");', 'g("00");'),
    ("a = 1 ether;", "a = 1 gwei;"),
    ("a = - -b;", "a = --b;"),
    ("/// @custom:storage-location erc7201:a\ng();", "/// @custom:storage-location erc7201:b\ng();"),
    ('g("// a");', 'g("// b");'),
    ("(a, b,) = g();", "(a, b) = g();"),
    ("// SPDX-License-Identifier: MIT", "// SPDX-License-Identifier: ISC"),
    ("g();", "g(); // solhint-disable-line"),
    ("assembly {}", "/// @solidity memory-safe-assembly\nassembly {}"),
]


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert is_cosmetic("a.sol", body(old), body(new))


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert declarations("a.sol", body(old))
    assert declarations("a.sol", body(new))
    assert not is_cosmetic("a.sol", body(old), body(new))


def test_members_are_named_after_their_contract():
    found = declarations("a.sol", b"contract A {\nuint b;\nfunction c() external {}\n}")
    assert [(each.name, each.public) for each in found] == [("A", True), ("A.b", False), ("A.c", True)]


def test_constructors_and_fallbacks_are_named_by_their_keyword():
    source = "contract A {\nconstructor() {}\nreceive() external payable {}\nfallback() external {}\n}"
    assert outline("a.sol", source) == ["A", "A.constructor", "A.receive", "A.fallback"]


def test_a_body_is_not_part_of_the_signature():
    old = declarations("a.sol", body("g(1);"))[1]
    new = declarations("a.sol", body("g(2);"))[1]
    assert old.signature == new.signature
    assert old.form != new.form
