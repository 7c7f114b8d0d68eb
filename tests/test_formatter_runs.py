"""What prettier rewrites is cosmetic, and its neighbours are not."""

import pytest

from memobank.languages.compare import is_cosmetic


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("0.20", "0.2", True),
        ("1.0", "1", True),
        (".5", "0.5", True),
        ("0xAB", "0xab", True),
        ("10", "1", False),
        ("0.02", "0.2", False),
        ("1.5e10", "1.5e1", False),
        ("1n", "1", False),
        ("{ 'id': 1 }", "{ id: 1 }", True),
        ("{ ['id']: 1 }", "{ [id]: 1 }", False),
        ("{ a: 'id' }", "{ a: id }", False),
        ("{ '1e3': 1 }", "{ 1e3: 1 }", False),
        ("{ '__proto__': __proto__ }", "{ __proto__ }", False),
    ],
)
def test_the_spelling_of_numbers_and_keys(old, new, expected):
    assert is_cosmetic("a.ts", f"f({old});".encode(), f"f({new});".encode()) is expected
