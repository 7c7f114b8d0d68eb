"""What the tests of single languages share."""

from memobank.languages.compare import declarations, is_cosmetic


def assert_cosmetic(path, old, new):
    assert is_cosmetic(path, old.encode(), new.encode())
    assert is_cosmetic(path, new.encode(), old.encode())
    assert forms(path, old) == forms(path, new)


def assert_real_change(path, old, new):
    """Both versions must parse, or any edit would pass."""
    assert declarations(path, old.encode()) is not None
    assert declarations(path, new.encode()) is not None
    assert not is_cosmetic(path, old.encode(), new.encode())


def outline(path, source):
    """List the declared names. One that is not public is in parentheses."""
    found = declarations(path, source.encode())
    return [each.name if each.public else f"({each.name})" for each in found]


def forms(path, source):
    return [(each.name, each.form) for each in declarations(path, source.encode())]


def touched(path, old, new):
    """List the declarations that an edit changes."""
    new_forms = forms(path, new)
    return [name for name, form in forms(path, old) if (name, form) not in new_forms]
