"""What differs between the languages that tree-sitter parses for us."""

from typing import NamedTuple


class Grammar(NamedTuple):
    module: str
    loader: str
    directive: str  # a comment that a compiler or a tool acts on
    declarations: frozenset[str]
    wrappers: frozenset[str]  # nodes around a declaration that belong to it
    containers: frozenset[str]  # nodes whose children may be declarations
    public: str  # tested on the declaration's text up to and including its name
    optional_semicolons: bool = False
    is_script: bool = False  # JavaScript and TypeScript


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


JAVASCRIPT = Grammar(
    "tree_sitter_javascript",
    "language",
    r"^#!|^///\s*<|^/[/*][#@!]|[@#]__\w+__|@(ts-|jsx|flow|type|param|return|template|satisfies|deprecated|internal"
    r"|\w+-environment|vite-|refresh|ngInject)|webpack[A-Z]|\$Flow"
    r"|^/[/*]+\s*(eslint|tslint|jshint|istanbul|[cv]8 ignore|node:coverage"
    r"|\w+-ignore|oxlint)|^/\*\s*globals?\b",
    _words(
        "function_declaration generator_function_declaration function_signature class_declaration"
        " abstract_class_declaration interface_declaration type_alias_declaration enum_declaration"
        " internal_module module variable_declarator method_definition method_signature"
        " abstract_method_signature field_definition public_field_definition property_signature"
    ),
    _words(
        "export_statement lexical_declaration variable_declaration ambient_declaration expression_statement"
    ),
    _words("class_body interface_body statement_block object_type object"),
    r"(?s)^(@.*)?export\b",
    optional_semicolons=True,
    is_script=True,
)
# TypeScript takes no types from JSDoc.
TYPESCRIPT = JAVASCRIPT._replace(
    module="tree_sitter_typescript",
    loader="language_typescript",
    directive=JAVASCRIPT.directive.replace("|type|param|return|template|satisfies", ""),
)
GO = Grammar(
    "tree_sitter_go",
    "language",
    r"^//(go:|export |extern |line |[a-z0-9]+:\w|nolint|sys)|^/\*line |^//\s*(\+\w|(Unordered o|O)utput:)",
    _words("function_declaration method_declaration type_spec type_alias const_spec var_spec"),
    _words("type_declaration const_declaration var_declaration var_spec_list"),
    _words(""),
    r"\b[A-Z]\w*$",
    optional_semicolons=True,
)
RUST = Grammar(
    "tree_sitter_rust",
    "language",
    r"^#!|^//[@~]|rustfmt|clippy::|```",
    _words(
        "function_item function_signature_item struct_item enum_item union_item trait_item type_item"
        " const_item static_item mod_item macro_definition impl_item field_declaration enum_variant"
    ),
    _words("foreign_mod_item"),
    _words("declaration_list field_declaration_list enum_variant_list"),
    r"^pub\s",
)
JAVA = Grammar(
    "tree_sitter_java",
    "language",
    r"\\u|@deprecated|NOSONAR|NOPMD|CHECKSTYLE|noinspection|@formatter|\$NON-NLS|^//[A-Z]{4,}\b |^///usr/bin",
    _words(
        "class_declaration interface_declaration enum_declaration record_declaration method_declaration"
        " annotation_type_declaration constructor_declaration variable_declarator enum_constant"
    ),
    _words("field_declaration constant_declaration enum_body_declarations"),
    _words("class_body interface_body enum_body annotation_type_body"),
    r"\bpublic\s",
)

GRAMMARS = {
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), JAVASCRIPT),
    **dict.fromkeys(("ts", "mts", "cts"), TYPESCRIPT),
    "tsx": TYPESCRIPT._replace(loader="language_tsx"),
    "go": GO,
    "rs": RUST,
    "java": JAVA,
}
