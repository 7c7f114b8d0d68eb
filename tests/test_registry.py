import json

import jsonschema
import pytest
from support import REGISTRY, ROOT, doc, ids, registry, spec

from memobank.corpus.registry import SHAPE


def schema(name):
    return json.loads((ROOT / f"src/memobank/schemas/{name}.schema.json").read_text())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"slices": [],\n}', f"{REGISTRY}:"),
        ("{}", "needs `slices`"),
        ('{"slices": [{"name": "a"}], "source_globs": 3}', "needs `root`; `source_globs` must be a list"),
        ('{"slices": [{"name": "a", "root": "."}, {"name": "a", "root": "b"}]}', "two slices are named 'a'"),
        ('{"slices": [], "slices": []}', "repeated"),
        ('{"slices": [{"name": "a", "root": "."}], "sources": ["curser"]}', "'cursor'"),
    ],
)
def test_a_bad_registry_names_the_file_and_the_fix(make, text, said):
    error = make({REGISTRY: text}, git=False).error("list")
    assert REGISTRY in error
    assert said in error


def test_an_unknown_key_gets_the_nearest(make):
    project = make({REGISTRY: "\ufeff" + registry(source_glob=["a"])[REGISTRY]})
    assert "did you mean 'source_globs'" in project.out("validate")


def test_slices_in_a_submodule_and_a_sibling(make):
    make(doc("sibling", ["s/**"], related="spec:inner") | {"s/a.py": ""}, name="sibling")
    inner = make(doc("inner", ["i/**"]) | {"i/a.py": "A = 1\n"})
    outer = make(registry("top=.", "in=vendor/in", "sib=../sibling") | doc("outer", ["vendor/in/i/**"]))
    outer.git("submodule add -q", inner.root, "vendor/in")
    outer.commit(on=-30)
    assert ids(outer.json("resolve", "vendor/in/i/a.py")) == ["inner", "outer"]
    assert outer.json("get", "sibling")["path"] == "../sibling/docs/specs/sibling.md"
    outer.run("validate")
    outer.write({"vendor/in/i/a.py": "A = 2\n"})
    assert outer.states() == {"inner": "stale", "outer": "stale"}
    listed = outer.clone().json("list")
    assert (listed["partial"], ids(listed)) == (True, ["outer", "sibling"])


def test_the_project_is_found_from_anywhere(make, home):
    project = make(registry() | doc("pay", ["src/**"]) | {"src/deep/a.py": ""})
    assert ids(project.json("resolve", "deep/a.py", cwd="src")) == ["pay"]
    for place in (["--root", project.root], ["--federation", project.root / REGISTRY]):
        assert ids(project.json("resolve", "src/deep/a.py", *place, cwd=home)) == ["pay"]
    project.write({REGISTRY: None})
    assert project.json("list", cwd="src")["results"][0]["corpus"] == "umbrella"


def test_the_shipped_schemas_agree_with_the_reader(make):
    assert schema("registry")["properties"].keys() == SHAPE.keys()
    assert schema("registry")["properties"]["sources"]["items"]["enum"] == list(SOURCES)
    jsonschema.validate(json.loads((ROOT / "examples/bookshop" / REGISTRY).read_text()), schema("registry"))
    header = make({"docs/specs/a.md": spec("a", ["src/**"])}).json("get", "a")["frontmatter"]
    jsonschema.validate(header, schema("header"))
