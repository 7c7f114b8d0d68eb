"""A language is one file, and its parser loads only when it is needed."""

import gc
import subprocess
import sys

import pytest

import memobank.languages
from memobank.languages.base import languages_by_ending
from memobank.languages.compare import declarations, is_cosmetic

LUA = """
from memobank.languages.base import CommentMarkers
from memobank.languages.trees.declarations import DeclarationParts, DeclarationRules
from memobank.languages.trees.language import TreeLanguage


class LuaDeclarations(DeclarationRules):
    def parts(self, node):
        if node.kind == "function_declaration":
            return DeclarationParts(node.fields("name"), node.fields("body"))
        if node.kind == "assignment_statement":
            return DeclarationParts(names=node.children[:1])
        return None

    def is_public(self, node, name, keywords, is_member):
        return "local" not in keywords


class Lua(TreeLanguage):
    name = "lua"
    endings = ("lua",)
    comment_markers = CommentMarkers(line=("--",), block=(("--[[", "]]"),))
    grammar = "lua"
    comment_kinds = ("comment",)
    verbatim_kinds = ("string",)
    declaration_rules = LuaDeclarations()

    def is_directive(self, comment):
        return comment.startswith("-- luacheck:")

    def normalise(self, tree):
        for semicolon in tree.of_kind("empty_statement"):
            semicolon.leave_out()


LANGUAGES = [Lua()]
"""


@pytest.fixture
def lua(tmp_path, monkeypatch):
    folder = tmp_path / "more_languages"
    folder.mkdir()
    (folder / "lua.py").write_text(LUA)
    monkeypatch.setattr(memobank.languages, "__path__", [*memobank.languages.__path__, str(folder)])
    languages_by_ending.cache_clear()
    yield
    languages_by_ending.cache_clear()
    sys.modules.pop("memobank.languages.lua", None)


def modules_loaded_by(call):
    script = f"import sys; from memobank.languages.compare import *; {call}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_an_added_language_has_cosmetic_edits(lua):
    assert is_cosmetic("a.lua", b"a = f(1);", b"--[[ Many\nwords ]]\na = f( -- why\n1)")


@pytest.mark.parametrize("new", [b"a = 7 // 2", b"a = 7 -- luacheck: ignore"])
def test_an_added_language_has_real_changes(lua, new):
    assert not is_cosmetic("a.lua", b"a = 7", new)


def test_an_added_language_has_declarations(lua):
    found = declarations("a.lua", b"function f() end\nlocal function g() end\nh = 1")
    assert [(each.name, each.line, each.public) for each in found] == [
        ("f", 1, True),
        ("g", 2, False),
        ("h", 3, True),
    ]


def test_importing_the_package_loads_no_language():
    assert "memobank.languages.go" not in modules_loaded_by("pass")


@pytest.mark.parametrize(
    "call",
    [
        "has_declarations('a.go')",
        "is_cosmetic('a.py', b'a = 1', b'a = 12')",
        "is_cosmetic('a.py', b'a = 12', b'a = 12 + 2')",
        "is_cosmetic('a.ts', b'a(b)', b'a()')",
        r"is_cosmetic('a.ts', b'let b\na()', b'let b\na(b)')",
    ],
)
def test_no_parser_is_loaded_for_an_ending_or_a_new_word(call):
    assert not modules_loaded_by(call) & {"ast", "ast_grep_py"}


def test_parsing_leaves_the_garbage_collector_on():
    declarations("a.go", b"package a")
    assert gc.isenabled()
