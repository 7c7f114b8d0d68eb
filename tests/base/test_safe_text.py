"""Text inside a line of our output, and inside a command that a person pastes."""

import json
import os
import random
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import doc, posix_only

from memobank.base.text import one_line, shell_command

PIECES = [
    *"a1f é語'\"\\$`!*?~#;&|<>(){}[]=-%\n\r\t\x01\x1b\x7f\x85\u2028\u202e",
    "$(touch RAN)",
    "$HOME",
    "\\n",
]


@given(st.text(st.characters() | st.sampled_from("\n\r\v\f\x1c\x85\u2028\u2029")))
def test_one_line_has_no_line_break(text):
    assert len(f"<{one_line(text)}>".splitlines()) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("src/größe 語\\x.py", "src/größe 語\\x.py"),
        ("a\u00a0b", "a\u00a0b"),
        ("a\r\nb\t", "a\\r\\nb\\t"),
        ("\x1b[2J", "\\x1b[2J"),
        ("a\u202eb\u2066", "a\\u202eb\\u2066"),
        ("\u05e9\u200f \u0645\u200c\u0646", "\u05e9\u200f \u0645\u200c\u0646"),
    ],
)
def test_one_line_escapes_only_control_characters(text, expected):
    assert one_line(text) == expected


@pytest.mark.parametrize(
    ("word", "expected"),
    [("src/a-b_c.md", "src/a-b_c.md"), ("src/**", "'src/**'"), ("", "''"), ("a\nb", "$'a\\nb'")],
)
def test_a_word_is_quoted_only_as_far_as_it_needs(word, expected):
    assert shell_command(["memobank", word]) == f"memobank {expected}"


def test_no_format_lets_a_file_turn_the_text_around(make):
    controls = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
    check = "  ```yaml check\n  id: no-float\n  forbid_regex: float\n  bad: float\n  ```"
    project = make(doc("pay", ["src/**"], f"## Restrictions\n- NEVER use {controls} floats.\n{check}\n"))
    name = f"src/a{controls}.py"
    project.stage({name: f"x = float('{controls}')\n"})

    outputs = {"get": project.out("get", "pay")}
    for format in ("text", "markdown", "github", "sarif", "json"):
        outputs[format] = project.out("check", "--mode", "staged", "--format", format)
    for output in outputs.values():
        assert "no-float" in output
        assert not set(output) & set(controls)
    assert name in json.dumps(json.loads(outputs["json"]), ensure_ascii=False)


def random_words(seed):
    generator = random.Random(seed)
    words = []
    for _ in range(300):
        pieces = generator.choices(PIECES, k=generator.randrange(6))
        words.append("".join(pieces))
    return words


@pytest.mark.parametrize("seed", range(3))
def test_a_command_is_one_line(seed):
    command = shell_command(random_words(seed))
    assert one_line(command) == command


@posix_only
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
@pytest.mark.parametrize("seed", range(3))
def test_bash_reads_back_every_word(seed, locale):
    words = random_words(seed)
    command = shell_command(["printf", "%s\\0", *words])
    output = subprocess.check_output(["bash", "-c", command], env=os.environ | {"LC_ALL": locale})
    assert output.split(b"\0")[:-1] == [word.encode() for word in words]


@posix_only
def test_a_shell_without_dollar_quotes_runs_no_part_of_a_word(home):
    """`sh` is often dash, which reads `$'...'` as a dollar sign and ordinary quotes."""
    command = shell_command(["true", "a\n' $(touch RAN) '"])
    subprocess.run(["sh", "-c", f"{command} #'"], cwd=home, capture_output=True)
    assert not (home / "RAN").exists()
