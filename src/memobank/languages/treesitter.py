"""JavaScript, TypeScript, Go, Rust and Java, through tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from memobank.languages.grammars import Grammar
from memobank.languages.tree_form import FormWriter, is_comment, text_of
from memobank.model.declaration import Declaration

PRELUDES = ("attribute_item", "decorator")
FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function", "class")


def normal_form(source: bytes, grammar: Grammar) -> str | None:
    root = _parse(source, grammar)
    return FormWriter(grammar, source).form([root]) if root else None


def declarations(source: bytes, grammar: Grammar) -> list[Declaration] | None:
    root = _parse(source, grammar)
    try:
        return list(_Finder(grammar, source).within(root, "", True, [])) if root else None
    except RecursionError:
        return None


@cache
def _language(module: str, loader: str) -> Language:
    return Language(getattr(import_module(module), loader)())


def _parse(source: bytes, grammar: Grammar) -> Node | None:
    root = (
        Parser(_language(grammar.module, grammar.loader)).parse(source + b"\n").root_node
    )  # Go needs the last line ended
    return None if root.has_error else root


class _Finder:
    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self._grammar, self._source, self._writer = grammar, source, FormWriter(grammar, source)

    def within(
        self, parent: Node, owner: str, owner_public: bool, around: list[Node]
    ) -> Iterator[Declaration]:
        """`around` holds what wraps the children: `export`, `const`, modifiers, attributes."""
        grammar = self._grammar
        nested = grammar.declarations | grammar.wrappers
        is_wrapper = parent.type in grammar.wrappers
        prelude: list[Node] = []
        for position, node in enumerate(parent.children):
            if node.type in grammar.declarations:
                # In a Go `const` group a value may come from the lines above.
                earlier = parent.named_children[:position] if node.type == "const_spec" else []
                leans_back = b"iota" in (parent.text or b"") or not node.child_by_field_name("value")
                implied = [n for n in earlier if n.start_byte < node.start_byte and leans_back]
                yield from self._declared(node, owner, owner_public, [*around, *prelude, *implied])
            elif node.type in grammar.wrappers or (is_wrapper and node.type in grammar.containers):
                yield from self.within(node, owner, owner_public, [*around, *prelude])
            if node.type in PRELUDES or is_comment(node):
                prelude.append(node)
            elif is_wrapper and node.type not in nested and node.type not in ("(", ",", ";", "\n"):
                around = [*around, *prelude, node]
                prelude = []
            else:
                prelude = []

    def _declared(
        self, node: Node, owner: str, owner_public: bool, around: list[Node]
    ) -> Iterator[Declaration]:
        value = node.child_by_field_name("value")
        body = (value if value and value.type in FUNCTION_VALUES else node).child_by_field_name("body")
        bodies = [body, *_wrapped_bodies(value)]
        members = next((n for n in (body, value) if n and n.type in self._grammar.containers), None)
        if node.type == "impl_item":
            if members and (target := node.child_by_field_name("type")):
                yield from self.within(members, f"{owner}{_type_name(target)}.", owner_public, [])
            return
        if receiver := node.child_by_field_name("receiver"):
            parameter = (
                receiver.named_children[0].child_by_field_name("type") if receiver.named_children else None
            )
            owner = f"{_type_name(parameter)}." if parameter else owner
        names = node.children_by_field_name("name") or node.children_by_field_name("property")
        for name in (name for name in names if name.is_named):
            public = owner_public and self._is_public(node, name, around, is_member=bool(owner))
            signature = self._writer.form([*(n for n in around if not is_comment(n)), node], leave_out=bodies)
            form = self._writer.form([*around, node])
            yield Declaration(owner + text_of(name), name.start_point[0] + 1, public, signature, form)
            is_function = any(word in (value or node).type for word in ("function", "method"))
            if members and not is_function:
                yield from self.within(members, f"{owner}{text_of(name)}.", public, [])

    def _is_public(self, node: Node, name: Node, around: list[Node], is_member: bool) -> bool:
        words = [text_of(part) for part in around if not is_comment(part) and part.type not in PRELUDES]
        head = " ".join([*words, self._source[node.start_byte : name.end_byte].decode(errors="replace")])
        if is_member and (self._grammar.is_script or (node.parent and node.parent.type == "interface_body")):
            return not re.search(r"\b(private|protected)\s|(^|\s)[#_]", head)
        return bool(re.search(self._grammar.public, head))


def _wrapped_bodies(value: Node | None) -> Iterator[Node | None]:
    """In `memo(() => {...})` the body is no part of the signature."""
    arguments = value.child_by_field_name("arguments") if value else None
    for argument in arguments.named_children if arguments else ():
        if argument.type in FUNCTION_VALUES:
            yield argument.child_by_field_name("body")
        yield from _wrapped_bodies(argument)


def _type_name(node: Node) -> str:
    """`Pool` for `*Pool[T]` and for `crate::db::Pool<T>`."""
    return "".join(re.findall(r"\w+", re.split(r"[<\[]", text_of(node))[0])[-1:])
