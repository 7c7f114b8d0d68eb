"""`memobank new` with a template that was written to be copied by hand."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import day, registry

from memobank.drafts import fill_plain_template

FILE = "docs/_templates/spec-template.md"
BODY = "# <Title>\n\n## Restrictions\n\nAsk the team lead.\nid: stays\n"
TEMPLATE = f"""\
---
id: <kebab-case>   # unique
kind: spec
title: >
  A short
  title
status: active
applies_to:
- <glob>
# Who answers for it:
owner: payments
last_reviewed: YYYY-MM-DD
---
{BODY}"""


@pytest.mark.parametrize(
    "template",
    [TEMPLATE, "\ufeff" + TEMPLATE.replace("\n", "\r\n"), f"<!-- Copy me.\n---\n-->\n\n{TEMPLATE}", BODY],
    ids=["plain", "from Windows", "below a comment", "no header"],
)
def test_new_makes_a_valid_draft_of_it(make, template):
    project = make(registry() | {FILE: template, "src/a.py": ""})
    project.run("new", "Late fees", "--applies-to", "src/**")
    project.run("validate")

    document = project.bank.get("late-fees")
    header = document["frontmatter"]
    assert (header["title"], header["status"], header["last_reviewed"]) == ("Late fees", "draft", day())
    assert header["applies_to"] == ["src/**"]
    assert document["body"].strip().endswith(BODY.replace("<Title>", "Late fees").strip())
    if "owner" in template:
        assert "# Who answers for it:\nowner: payments\n" in project.read("docs/specs/late-fees.md")


def test_it_wins_over_the_template_that_init_wrote(make):
    project = make()
    project.run("init")
    project.write({FILE: TEMPLATE})
    project.run("new", "fees")
    assert "Ask the team lead." in project.read("docs/specs/fees.md")


def test_init_writes_no_template_beside_it(make):
    project = make({FILE: TEMPLATE})
    project.run("init", "--force")
    assert project.read(FILE) == TEMPLATE
    assert "docs/_templates/spec.md" not in project.files()
    assert "docs/_templates/state.md" in project.files()


def test_a_header_that_does_not_end_is_named(make):
    project = make({FILE: "---\nid: x\n"})
    assert "spec-template.md: its header does not end" in project.error("new", "fees")
    assert "docs/specs/fees.md" not in project.files()


TEXTS = st.text("ab :-#'\"\n<>", max_size=12)
KEYS = st.sampled_from(["id", "title", "applies_to", "owner", "tags", "review-board", "x.y"])


@given(st.dictionaries(KEYS, TEXTS | st.lists(TEXTS) | st.dictionaries(KEYS, TEXTS), min_size=1))
def test_our_keys_are_set_and_all_others_are_kept(values):
    template = f"---\n{yaml.safe_dump(values, sort_keys=False)}---\nText\n"
    text = fill_plain_template(template, "id: fees\ntitle: Fees\napplies_to: []\n", "Fees")
    header = text.removeprefix("---\n").removesuffix("---\nText\n")
    assert yaml.safe_load(header) == values | {"id": "fees", "title": "Fees", "applies_to": []}
