"""The comparison itself. If it were too lenient, every other test here would pass for nothing."""

import pytest
from comparison import VARIES, Comparison, without_wording

ALLOWED = {
    "a new key": ({"a": 1}, {"a": 1, "b": 2}),
    "a new row": ([{"id": "a"}, {"id": "c"}], [{"id": "a"}, {"id": "b"}, {"id": "c"}]),
    "new wording": ({"message": {"text": "a"}}, {"message": {"text": "b"}}),
    "a new score": ({"score": 1}, {"score": 0.5}),
    "a new id": (f"notes/{VARIES}.md", "notes/abc.md"),
    "wording of several lines": ({"context": VARIES}, {"context": "a\nb"}),
    "an argument made optional": ({"required": ["a"]}, {"required": []}),
}
BREAKING = {
    "a lost key": ({"a": None}, {}),
    "a lost message": ({"message": "a"}, {}),
    "a lost key in a message": ({"message": {"text": "a"}}, {"message": {}}),
    "lost warnings": ({"warnings": ["a"]}, {"warnings": []}),
    "a lost row": (["a", "b"], ["a", "c"]),
    "a lost twin": (["a", "a"], ["a"]),
    "another value": ({"state": "stale"}, {"state": "broken"}),
    "another type": ({"found": True}, {"found": 1}),
    "a score as text": ({"score": 1}, {"score": "1"}),
    "another order": (["a", "b"], ["b", "a"]),
    "another folder": (f"notes/{VARIES}.md", "other/abc.md"),
    "a reworded header": ({"frontmatter": {"reason": "a"}}, {"frontmatter": {"reason": "b"}}),
    "a moved argument": ({"arguments": {"message": 1}}, {"arguments": {"message": 2}}),
    "a new required argument": ({"required": ["a"]}, {"required": ["a", "b"]}),
}


@pytest.mark.parametrize(("old", "new"), ALLOWED.values(), ids=ALLOWED)
def test_an_allowed_change_passes(old, new):
    assert Comparison().differences(without_wording(old), new) == []


@pytest.mark.parametrize(("old", "new"), BREAKING.values(), ids=BREAKING)
def test_a_breaking_change_is_reported(old, new):
    assert Comparison().differences(without_wording(old), new)


def test_a_recording_holds_no_wording():
    result = {"id": "a", "warnings": ["One.", "Two."], "frontmatter": {"reason": "Mine."}}
    assert without_wording(result) == result | {"warnings": [VARIES]}


def test_a_closed_list_may_not_gain_rows():
    assert Comparison(closed=("results",)).differences({"results": []}, {"results": ["a"]})


def test_ranked_rows_may_change_their_order():
    assert Comparison(any_order=True).differences(["a", "b"], ["b", "a"]) == []


def test_a_step_can_name_more_keys_of_wording():
    result = {"violations": [{"id": "short", "text": "it has 5 lines"}]}
    assert without_wording(result) == result
    assert without_wording(result, ["text"]) == {"violations": [{"id": "short", "text": VARIES}]}
