"""The summary of a conversation."""

import json
import random

import pytest
from memory_support import TOKEN

from memobank.memory.summary import HEADING, HEADINGS, Turn, with_turn

ASK = "Make the logs easy to parse"


@pytest.fixture
def fire(project):
    def fire(event, client="claude-code", length="", **payload):
        payload |= {"hook_event_name": event, "session_id": "one", "cwd": str(project.root)}
        env = {"MEMOBANK_SUMMARY_LENGTH": length}
        return project.run("agent-hook", client, "--memory", stdin=json.dumps(payload), env=env).stderr

    return fire


def summaries(project):
    return [json.loads(line)["body"] for line in project.out("memory", "export").splitlines()]


def editing(name):
    return {"tool_name": "Edit", "tool_input": {"file_path": name}}


def test_it_keeps_what_was_asked_decided_and_edited(project, fire):
    fire("UserPromptSubmit", prompt=f"{ASK} with {TOKEN}")
    fire("PreToolUse", **editing("src/web.py"))  # the user refuses this one
    fire("PreToolUse", **editing("src/db.py"))
    project.write({"src/db.py": "LOG = 'json'\n"})
    fire("Stop", last_assistant_message="We decided on JSON logs.")
    fire("UserPromptSubmit", prompt="Thanks!")
    fire("Stop", last_assistant_message="You're welcome!")
    assert summaries(project)[0].split("\n\n") == [
        f"## Asked\n- {ASK} with [redacted]",
        "## Decided\n- We decided on JSON logs.",
        "## Edited\n- src/db.py",
        "## Last message\nYou're welcome!",
    ]


@pytest.mark.parametrize(
    ("client", "lines"),
    [
        (
            "claude-code",
            [
                {"type": "user", "message": {"content": ASK}},
                {"type": "user", "isMeta": True, "message": {"content": "A skill"}},
                {"type": "user", "message": {"content": [{"type": "tool_result", "content": "Output"}]}},
                ["another shape"],
            ],
        ),
        ("codex", [{"type": "event_msg", "payload": {"type": "user_message", "message": ASK}}, {}]),
    ],
)
def test_with_no_hook_on_prompts_the_transcript_tells(project, fire, home, client, lines):
    transcript = home / "transcript.jsonl"
    transcript.write_text("\n".join(map(json.dumps, lines)) + '\n{"half a li')
    assert fire("Stop", client, last_assistant_message="Done.", transcript_path=str(transcript)) == ""
    assert summaries(project) == [f"## Asked\n- {ASK}\n\n## Last message\nDone."]


def test_gemini_gives_the_prompt_when_it_stops(project, fire):
    fire("AfterAgent", "gemini", prompt=ASK, prompt_response="Done.")
    assert ASK in summaries(project)[0]


@pytest.mark.parametrize("length", ["off", "0", "short"])
def test_it_can_be_turned_off(project, fire, length):
    fire("UserPromptSubmit", length=length, prompt=ASK)
    error = fire("Stop", length=length, last_assistant_message="Done.")
    assert ("MEMOBANK_SUMMARY_LENGTH is" in error) == (length == "short")
    assert summaries(project) == []
    fire("Stop", last_assistant_message="Done.")
    assert ASK not in summaries(project)[0]


def test_its_length_can_be_set(project, fire):
    fire("Stop", length="200", last_assistant_message="We chose JSON. " + "And so on. " * 99)
    (summary,) = summaries(project)
    assert "- We chose JSON.\n" in summary
    assert 150 < len(summary) <= 200


def test_a_reply_with_no_word_of_decision_outlasts_the_thanks():
    body = with_turn("", Turn(reply="Die Protokolle sind jetzt JSON."), 999)
    assert "jetzt JSON" in with_turn(body, Turn(reply="Gern!"), 999)


def test_questions_and_code_are_not_decisions():
    reply = "Shall we go with XML?\n```\n# chose at random\n```\n- I went with JSON. It is small."
    assert with_turn("", Turn(reply=reply), 999).startswith("## Decided\n- I went with JSON.\n\n")


@pytest.mark.parametrize("seed", range(20))
def test_any_conversation_fits_and_keeps_its_sections_apart(seed):
    chance = random.Random(seed)
    pieces = [
        *(f"\n{heading}\n" for heading in HEADINGS),
        "We chose it. ",
        "```",
        "\r",
        "word " * 40,
        "\ud800",
    ]
    length = chance.choice([100, 300, 2000])
    body = with_turn("", Turn(prompts=["First"]), length)
    for _ in range(15):
        prompt, file, reply, compaction = ("".join(chance.choices(pieces, k=6)) for _ in range(4))
        body = with_turn(body, Turn([prompt], [file], reply, compaction), length)
        found = HEADING.findall(body)
        assert found == [heading for heading in HEADINGS if heading in found]
        assert len(body) <= length
        assert body.startswith("## Asked\n- First")
