"""Paths as clients, shells and people write them. The Windows spellings are tested on every system."""

import os
from pathlib import PureWindowsPath

import pytest
from hook_support import send, tool_call
from hypothesis import given
from hypothesis import strategies as st
from support import REGISTRY, doc, registry

from memobank.base import paths

RULE = "NEVER guess."
CODE = "def total():\n    return 1\n"


@pytest.mark.parametrize(
    ("written", "path"),
    [
        (r"c:\shop\a b.py", "C:/shop/a b.py"),
        ("/c/shop/a.py", "C:/shop/a.py"),
        ("/cygdrive/c/shop", "C:/shop"),
        ("/c:/shop", "C:/shop"),
        ("file:///c%3A/shop/a%20b.py", "C:/shop/a b.py"),
        ("file://c:/shop", "C:/shop"),
        ("file://localhost/C:/shop", "C:/shop"),
        ("file://server/share/a.py", "//server/share/a.py"),
        (r"\\?\c:\shop", "C:/shop"),
        (r"\\?\UNC\server\share", "//server/share"),
        ("D:\\", "D:"),
        ("/d", "D:"),
        ("/dev/null", "/dev/null"),
        (r"c\100%41.py", "c/100%41.py"),
    ],
)
def test_windows_spellings(written, path):
    assert paths.respelled(written, on_windows=True) == path


@pytest.mark.parametrize(
    ("written", "path"),
    [("/c/shop", "/c/shop"), (r"a\b", r"a\b"), ("file:///a%20b", "/a b"), ("file:/a", "/a")],
)
def test_other_systems_have_no_drives(written, path):
    assert paths.respelled(written, on_windows=False) == path


@given(st.lists(st.text("aB é%#3", min_size=1), min_size=1))
def test_every_spelling_of_a_windows_path_gives_the_same(names):
    below = "/".join(names)
    path = PureWindowsPath(f"c:/{below}")
    for written in (str(path), path.as_uri(), f"/c/{below}", f"/c:/{below}"):
        assert paths.respelled(written, on_windows=True) == f"C:/{below}"


@pytest.fixture
def shop(make):
    return make(doc("money", ["src/shop/prices.py", "src/shop/new_*.py"]) | {"src/shop/prices.py": CODE})


@pytest.fixture
def case_is_ignored(monkeypatch, shop):
    """Where the disk tells case apart, answer as a Mac does: the file is there, and nothing corrects it."""
    lexists = os.path.lexists

    def lexists_in_any_case(path):
        folder, name = os.path.split(path)
        return lexists(path) or (os.path.isdir(folder) and name.lower() in map(str.lower, os.listdir(folder)))

    if not (shop.root / "SRC").exists():
        if shop.real_processes:
            pytest.skip("another process would see the real disk")
        monkeypatch.setattr(os.path, "lexists", lexists_in_any_case)


@pytest.mark.parametrize("path", [r"src\shop\Prices.py", "SRC/Shop/new_tax.py", "Src/shop/PRICES.PY:2"])
def test_a_path_in_another_case_gets_its_rules(shop, case_is_ignored, path):
    assert RULE in shop.out("context", "--path", path)
    assert RULE in shop.out("context", "--root", str(shop.root).upper(), "--path", path, cwd="..")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("Write", {"file_path": "SRC/Shop/new_tax.py"}), ("Bash", {"command": "echo > src/SHOP/Prices.py"})],
)
def test_the_hook_reads_a_path_in_another_case(shop, case_is_ignored, tool, arguments):
    payload = tool_call(tool, arguments) | {"cwd": str(shop.root).upper()}
    assert RULE in str(send(shop, "claude-code", payload))


@pytest.mark.parametrize("link", ["src/Shop/Prices.py", "SRC/shop/Prices.py#total", "src/shop/Prices.py:2"])
def test_memory_stores_the_true_spelling(shop, case_is_ignored, link):
    shop.run("memory", "save", "Totals round down", "Always.", "--file", link)
    (entry,) = shop.json("memory", "search", "--file", "src/shop/prices.py")["results"]
    assert [file.partition("#")[0] for file in entry["files"]] == ["src/shop/prices.py"]


def test_where_case_counts_another_case_is_another_file(shop):
    if (shop.root / "SRC").exists():
        pytest.skip("this disk ignores case")
    assert RULE not in shop.out("context", "--path", "src/shop/PRICES.PY")
    shop.write({"src/shop/PRICES.PY": ""})
    assert RULE not in shop.out("context", "--path", "src/shop/PRICES.PY")
    assert RULE in shop.out("context", "--path", "src/shop/prices.py")


def test_a_uri_names_a_root_or_a_file(shop):
    file = (shop.root / "src/shop/prices.py").as_uri()
    assert RULE in shop.out("context", "--root", shop.root.as_uri(), "--path", file, cwd="..")
    payload = tool_call("Read", {"file_path": "src/shop/prices.py"}) | {"cwd": shop.root.as_uri()}
    assert RULE in str(send(shop, "claude-code", payload))


def test_the_hook_finds_a_registry_of_another_name(shop):
    adopted = registry(documents=[{"files": "notes.md", "applies_to": ["tax.py"]}])[REGISTRY]
    shop.commit({"slices.json": adopted, "notes.md": "# Tax\n\n- NEVER round a rate.\n", "tax.py": CODE})
    payload = tool_call("Read", {"file_path": str(shop.root / "tax.py")})
    assert "round a rate" not in str(send(shop, "claude-code", payload))
    assert "round a rate" in str(send(shop, "claude-code", payload, "--registry=slices.json"))


def test_ids_that_differ_only_in_case_would_share_a_lock(shop):
    shop.commit({"docs/specs/cash.md": shop.read("docs/specs/money.md").replace("id: money", "id: Money")})
    assert ("error", "duplicate-id") in shop.problems()
    shop.run("review", "Money", code=None)
    assert not (shop.root / ".memobank/reviews/Money.lock").exists()
