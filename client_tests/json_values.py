"""Ways to search a JSON value whose shape differs from client to client."""


def walk(value):
    """The value itself, and every value inside it."""
    yield value
    if isinstance(value, dict):
        for child in value.values():
            yield from walk(child)
    elif isinstance(value, list):
        for child in value:
            yield from walk(child)


def objects_in(value):
    return [part for part in walk(value) if isinstance(part, dict)]


def text_of(value):
    """All the strings in the value, joined by line breaks. Keys are left out."""
    return "\n".join(part for part in walk(value) if isinstance(part, str))
