"""The registry, and how a command finds the project."""

import json

import jsonschema
import pytest
from support import REGISTRY, ROOT, doc, ids, registry

from memobank.documents.formats.table import format_names
from memobank.documents.registry import SHAPE


def shipped_schema(name):
    return json.loads((ROOT / f"src/memobank/schemas/{name}.schema.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"slices": [],\n}', f"{REGISTRY}:"),
        ("{}", "needs `slices`"),
        ('{"slices": [{"name": "a"}], "source_globs": 3}', "needs `root`; `source_globs` must be a list"),
        ('{"slices": [{"name": "a", "root": "."}, {"name": "a", "root": "b"}]}', "two slices are named 'a'"),
        ('{"slices": [], "slices": []}', "repeated"),
        ('{"slices": [{"name": "a", "root": "."}], "sources": ["curser"]}', "'cursor'"),
        pytest.param('{"version": ' + "1" * 5000 + "}", "too many digits", id="long number"),
    ],
)
def test_a_bad_registry_names_the_file_and_the_fix(make, text, said):
    error = make({REGISTRY: text}, git=False).error("list")
    assert REGISTRY in error
    assert said in error


def test_an_unknown_key_gets_the_nearest(make):
    project = make(registry(source_glob=["a"]))
    assert "did you mean 'source_globs'" in project.out("validate")


def test_a_registry_may_start_with_a_byte_order_mark(make):
    text = "\ufeff" + registry("shop=.")[REGISTRY]
    project = make({REGISTRY: text} | doc("pay", []))
    assert project.json("get", "pay")["corpus"] == "shop"


@pytest.fixture
def island(make):
    """A repository with one more slice in a submodule, and one in a sibling checkout."""
    make(doc("sibling", ["s/**"], related="spec:inner") | {"s/a.py": ""}, name="sibling")
    inner = make(doc("inner", ["i/**"]) | {"i/a.py": "A = 1\n"})
    outer = make(registry("top=.", "in=vendor/in", "sib=../sibling") | doc("outer", ["vendor/in/i/**"]))
    outer.git("submodule add -q", inner.root, "vendor/in")
    outer.commit(on=-30)
    return outer


def test_an_outer_slice_governs_a_file_in_a_submodule_too(island):
    assert ids(island.json("resolve", "vendor/in/i/a.py")) == ["inner", "outer"]


def test_the_path_of_a_sibling_starts_at_the_island(island):
    assert island.json("get", "sibling")["path"] == "../sibling/docs/specs/sibling.md"


def test_a_handle_may_name_a_document_of_another_slice(island):
    island.run("validate")


def test_an_edit_in_a_submodule_makes_the_specs_of_both_slices_stale(island):
    island.write({"vendor/in/i/a.py": "A = 2\n"})
    assert island.states() == {"inner": "stale", "outer": "stale"}


def test_a_submodule_that_is_not_checked_out_makes_the_answer_partial(island):
    listed = island.clone().json("list")
    assert listed["partial"]
    assert ids(listed) == ["outer", "sibling"]


@pytest.fixture
def project(make):
    return make(registry() | doc("pay", ["src/**"]) | {"src/deep/a.py": ""})


def test_the_project_is_found_from_a_folder_inside_it(project):
    assert ids(project.json("resolve", "deep/a.py", cwd="src")) == ["pay"]


@pytest.mark.parametrize(("option", "path"), [("--root", "."), ("--federation", REGISTRY)])
def test_the_project_can_be_named_from_elsewhere(project, home, option, path):
    reply = project.json("resolve", "src/deep/a.py", option, project.root / path, cwd=home)
    assert ids(reply) == ["pay"]


def test_without_a_registry_the_repository_is_one_slice(project):
    project.write({REGISTRY: None})
    (listed,) = project.json("list", cwd="src")["results"]
    assert listed["corpus"] == "umbrella"


def test_the_registry_schema_has_the_keys_that_we_read():
    assert shipped_schema("registry")["properties"].keys() == SHAPE.keys()


def test_the_registry_schema_suggests_only_formats_that_exist():
    suggested = shipped_schema("registry")["properties"]["sources"]["items"]["examples"]
    assert set(suggested) <= set(format_names())


def test_the_registry_schema_accepts_every_format():
    settings = json.loads(registry(sources=format_names())[REGISTRY])
    jsonschema.validate(settings, shipped_schema("registry"))


def test_the_registry_schema_accepts_the_example():
    settings = json.loads((ROOT / "examples/bookshop" / REGISTRY).read_text("utf-8"))
    jsonschema.validate(settings, shipped_schema("registry"))


def test_the_header_schema_accepts_a_spec(project):
    jsonschema.validate(project.json("get", "pay")["frontmatter"], shipped_schema("header"))
