"""A `NamedTuple` whose classes are quicker to define. Type checkers see the one in `typing`.

That one compiles a constructor for each class, which adds a sixth to a hook's time.
Here all classes with the same number of fields share one compilation.
"""

from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, Self

__all__ = ["NamedTuple"]

MOST_FIELDS = 40
# Its getters read any tuple, and are quicker than a `property`.
_Model: Any = namedtuple("_Model", [f"value{number}" for number in range(MOST_FIELDS)])  # type: ignore[misc]


class _Methods(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]
    _repr_format: str

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        return cls(*values)

    def _replace(self, /, **changes: Any) -> Self:
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {min(changes)!r}")
        return changed

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        return self._repr_format % self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


def _constructor(name: str, fields: tuple[str, ...], defaults: dict[str, Any]) -> FunctionType:
    if tuple(defaults) != fields[len(fields) - len(defaults) :]:
        raise TypeError(f"the fields of {name} that have a default must come last")
    code = _constructor_code(len(fields)).replace(co_varnames=("_class", *fields), co_qualname=name)
    return FunctionType(code, {"new": tuple.__new__}, "__new__", tuple(defaults.values()))


@cache
def _constructor_code(field_count: int) -> CodeType:
    values = "".join(f"value{number}, " for number in range(field_count))
    code: CodeType = eval(f"lambda _class, {values}: new(_class, ({values}))").__code__
    return code


if TYPE_CHECKING:
    from typing import NamedTuple  # noqa: TID251
else:

    class _Maker(type):
        """Python calls this for each `class X(NamedTuple)`. What it gives back is a plain class."""

        def __new__(cls, name, bases, body):
            made = type(name, (_Methods,), body | {"__slots__": ()})
            made._fields = made.__match_args__ = fields = tuple(made.__annotations__)
            defaults = {field: body[field] for field in fields if field in body}
            made.__new__ = staticmethod(_constructor(name, fields, defaults))
            made._repr_format = f"{name}({', '.join(f'{field}=%r' for field in fields)})"
            for number, field in enumerate(fields):
                setattr(made, field, getattr(_Model, f"value{number}"))
            return made

    NamedTuple = type.__new__(_Maker, "NamedTuple", (), {})
