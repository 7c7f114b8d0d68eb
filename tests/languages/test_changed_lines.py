"""The lines in which two versions differ."""

import random
from collections import Counter

from memobank.languages.lines import changed_lines


def test_a_line_went_or_came_if_its_count_differs():
    chance = random.Random(1)
    for _ in range(2000):
        old, new = (chance.choices([b"a", b"b", b"c"], k=chance.randrange(6)) for _ in range(2))
        removed, added = changed_lines(b"\n".join(old), b"\n".join(new))
        assert removed == set(Counter(old) - Counter(new))
        assert added == set(Counter(new) - Counter(old))
