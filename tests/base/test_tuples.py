"""Our named tuples behave as those of `typing`, which is what type checkers take them for."""

import pickle
import typing

import pytest

from memobank.base import tuples


def place_class(base):
    class Place(base):
        """A place in a file."""

        path: str
        line: "int" = 1
        count: tuple[int, ...] = ()  # it hides a method of `tuple`

        @property
        def shown(self):
            return f"{self.path}:{self.line}"

    return Place


class Name(tuples.NamedTuple):
    text: object


USES = [
    lambda place: place("a"),
    lambda place: place("a", 2, (3,)),
    lambda place: place(line=2, path="a").shown,
    lambda place: place("a", count=(3,)).count,
    lambda place: place("a")._replace(line=5),
    lambda place: place("a")._asdict(),
    lambda place: place._make(iter(["a", 2, ()])),
    lambda place: (place._fields, place.__match_args__, place.__doc__, place.__module__),
    lambda place: (place("a") == ("a", 1, ()), place("a") < place("b"), hash(place("a"))),
]
MISTAKES = [
    lambda place: place(),
    lambda place: place("a", 1, (), 4),
    lambda place: place("a", path="b"),
    lambda place: place("a", column=1),
    lambda place: place("a")._replace(column=1),
    lambda place: setattr(place("a"), "line", 2),
    lambda place: setattr(place("a"), "column", 2),
]


@pytest.mark.parametrize("use", USES)
def test_it_gives_what_the_original_gives(use):
    assert repr(use(place_class(tuples.NamedTuple))) == repr(use(place_class(typing.NamedTuple)))


@pytest.mark.parametrize("mistake", MISTAKES)
def test_it_refuses_what_the_original_refuses(mistake):
    for base in (tuples.NamedTuple, typing.NamedTuple):
        with pytest.raises((TypeError, ValueError, AttributeError)):
            mistake(place_class(base))


def test_it_keeps_its_class_through_a_pickle():
    assert repr(pickle.loads(pickle.dumps(Name((Name(1), 2))))) == "Name(text=(Name(text=1), 2))"


def test_a_default_cannot_slip_to_a_later_field():
    with pytest.raises(TypeError, match="must come last"):

        class Span(tuples.NamedTuple):
            first: int = 1
            last: int
