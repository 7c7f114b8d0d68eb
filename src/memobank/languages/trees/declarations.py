"""Finding the declarations in a tree, by the rules of its language."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence

from memobank.base.tuples import NamedTuple
from memobank.languages.base import BodyKind, Declaration
from memobank.languages.trees.form import Form, NormalForm
from memobank.languages.trees.nodes import Node, Tree

# A member's name and text are part of every declaration around it, so the cost grows with the depth.
MAX_NESTING = 50


class DeclarationParts(NamedTuple):
    """The parts of one declaring node."""

    names: Sequence[Node]
    bodies: Sequence[Node] = ()  # what the signature leaves out, in the order of the source
    members: Node | None = None  # the node whose children are the members
    # The type that this node adds to from outside, as a Go method does.
    # If the node has no names, its members belong to that type.
    extends: str = ""
    # Whether the form also covers each node without names that extends this one, as in Rust's `impl`.
    covers_extensions: bool = False


class DeclarationRules(ABC):
    """Where a language's grammar puts declarations."""

    # Nodes that hold declarations and add words to them, as `export` and `const` do.
    wrapper_kinds: tuple[str, ...] = ()
    # Nodes that belong to the declaration after them, such as decorators.
    prefix_kinds: tuple[str, ...] = ()

    @abstractmethod
    def parts(self, node: Node) -> DeclarationParts | None:
        """Take a declaring node apart. Give None for any other node."""

    @abstractmethod
    def is_public(self, node: Node, name: Node, keywords: frozenset[str], is_member: bool) -> bool:
        """`keywords` are those before the name, in the node and in its wrappers."""

    def is_private(self, node: Node, name: Node, keywords: frozenset[str]) -> bool:
        """Whether a member is kept from the users of its type."""
        return not self.is_public(node, name, keywords, is_member=True)

    def is_wrapper(self, node: Node) -> bool:
        return node.kind in self.wrapper_kinds

    def is_ordered(self, parent: Node) -> bool:
        """Whether each declaration in this node depends on the declarations before it."""
        return False


def find_declarations(tree: Tree, rules: DeclarationRules) -> list[Declaration] | None:
    """List the declarations in the order of the source. Give None if they nest too deeply."""
    finder = _DeclarationFinder(tree, rules)
    try:
        finder.search(tree.root, _Surroundings())
    except RecursionError:
        return None
    finder.cover_extensions()
    return finder.found


class _Surroundings(NamedTuple):
    """What a declaration takes from the code around it. Digests keep that small in a long list."""

    prefix: str = ""  # as in `Outer.Inner.`
    public: bool = True
    depth: int = 0
    keywords: frozenset[str] = frozenset()
    signature: Form = Form()
    form: Form = Form()


class _DeclarationFinder:
    def __init__(self, tree: Tree, rules: DeclarationRules) -> None:
        self._tree = tree
        self._rules = rules
        self._form = NormalForm(tree)
        self.found: list[Declaration] = []
        self._extensions: dict[str, Form] = defaultdict(Form)  # by the name of each type
        self._covering: dict[int, tuple[str, Form]] = {}  # places in `found`, with a type's name and form

    def search(self, parent: Node, around: _Surroundings) -> None:
        if around.depth > MAX_NESTING:
            raise RecursionError
        in_wrapper = self._rules.is_wrapper(parent)
        is_ordered = self._rules.is_ordered(parent)

        prefixes: list[Node] = []
        for node in parent.children:
            if node.kind in self._tree.comment_kinds or node.kind in self._rules.prefix_kinds:
                prefixes.append(node)
                continue

            parts = self._rules.parts(node)
            if parts is not None:
                self._declare(node, parts, self._with(around, prefixes + self._comment_after(node)))
                if is_ordered:
                    around = self._with(around, [node])
            elif self._rules.is_wrapper(node):
                inside = self._with(around, prefixes + self._comment_after(node))
                self.search(node, inside._replace(depth=around.depth + 1))
            elif in_wrapper and node.kind not in ("(", ",", ";"):
                around = self._with(around, [*prefixes, node])
                around = around._replace(keywords=around.keywords | _keywords([node]))
            prefixes = []

    def cover_extensions(self) -> None:
        """This comes last, since an extension may stand before its type, or in another module."""
        for index, (name, form) in self._covering.items():
            self.found[index] = self.found[index]._replace(form=form.followed_by(self._extensions[name]))

    def _declare(self, node: Node, parts: DeclarationParts, around: _Surroundings) -> None:
        prefix = around.prefix
        if parts.extends:
            prefix += f"{parts.extends}."

        public = around.public
        if parts.names:
            signature = around.signature.followed_by(self._form.of(node, without=parts.bodies))
            form = around.form.followed_by(self._form.of(node))
            head = [child for child in node.children if child.end <= parts.names[0].start]
            keywords = around.keywords | _keywords(head)
            last_line = self._tree.line_of(self._tree.last_token(node))
            body_kind = _body_kind(node, parts)
            for name in parts.names:
                public = around.public and self._rules.is_public(node, name, keywords, bool(prefix))
                line = self._tree.line_of(name)
                if parts.covers_extensions:
                    self._covering[len(self.found)] = name.text, form
                is_private = bool(prefix) and self._rules.is_private(node, name, keywords)
                self.found.append(
                    Declaration(
                        prefix + name.text, line, public, signature, form, last_line, body_kind, is_private
                    )
                )
            prefix += f"{parts.names[-1].text}."
        elif parts.extends:
            earlier = self._extensions[parts.extends]
            self._extensions[parts.extends] = earlier.followed_by(around.form).followed_by(
                self._form.of(node)
            )

        if parts.members is not None:
            self.search(parts.members, _Surroundings(prefix, public, around.depth + 1))

    def _with(self, around: _Surroundings, nodes: list[Node]) -> _Surroundings:
        """Add nodes to the surroundings. A directive is part of the form, but not of the signature."""
        for node in nodes:
            if self._form.is_empty(node):
                continue
            form = self._form.of(node)
            around = around._replace(form=around.form.followed_by(form))
            if node.kind not in self._tree.comment_kinds:
                around = around._replace(signature=around.signature.followed_by(form))
        return around

    def _comment_after(self, node: Node) -> list[Node]:
        """List the comment that follows the node on its last line, if there is one."""
        after = self._tree.leaf_after(node)
        if after is None or after.kind not in self._tree.comment_kinds:
            return []
        return [] if self._tree.line_breaks_between(node, after) else [after]


def _body_kind(node: Node, parts: DeclarationParts) -> BodyKind:
    if parts.covers_extensions or (parts.bodies and parts.members is not None):
        return "members"
    is_assigned = any(child.kind == "=" for child in node.children)
    return "value" if is_assigned and not parts.bodies else "code"


def _keywords(nodes: Iterable[Node]) -> set[str]:
    """Collect keywords among the nodes and their children, since grammars often group modifiers."""
    keywords = set()
    for node in nodes:
        for token in node.children or [node]:
            if not token.is_named:
                keywords.add(token.kind)
    return keywords
