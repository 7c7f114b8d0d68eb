"""The files that a shell command names, and the rules that they bring."""

import os
import shlex

import pytest
from hook_support import send, tool_call
from hypothesis import assume, given
from hypothesis import strategies as st
from support import doc
from system_support import IS_WINDOWS

from memobank.base import paths
from memobank.base.shell import parse, plain
from memobank.hook.shell import named_files, only_reads

NOWHERE = paths.real("/nowhere")
FILES = ["src/a.py", "src/b.py", "src/c d.py", "src/[id].ts", *(f"many/{number}.py" for number in range(9))]


@pytest.fixture
def folder(make):
    return make(dict.fromkeys(FILES, ""), git=False).root


@pytest.mark.parametrize(
    ("command", "read", "written"),
    [
        ("cat src/a.py", ["src/a.py"], []),
        ("sed -n '1,40p' src/a.py | grep src 2>&1", ["src/a.py"], []),
        ("cd src && head -n 5 ./a.py; wc <b.py", ["src/a.py", "src/b.py"], []),
        ('cat "src/c d.py" src/[id].ts', ["src/c d.py", "src/[id].ts"], []),
        (r"cat src/c\ d.py", ["src/c d.py"], []),
        (r"Get-Content src\a.py", ["src/a.py"], []),
        (r"cd src\; type a.py", ["src/a.py"], []),
        (r'cd "src\" && type .\a.py; cd ..\many\ ; type 1.py', ["src/a.py", "many/1.py"], []),
        (r"find . -exec cat {} \; ; cat src/a.py", ["src/a.py"], []),
        ("cat src/a.py 2>$null; cat src/b.py 2>nul >NUL | tee /dev/null", ["src/a.py", "src/b.py"], []),
        ("A=1 pytest --file=src/a.py src/b.py:12", ["src/a.py", "src/b.py"], []),
        ("bash -lc 'cat src/a.py'", ["src/a.py"], []),
        ("ls src && cat src/a.py # src/b.py", ["src/a.py"], []),
        ("sed -Ei.bak s/a/b/ src/a.py", [], ["src/a.py"]),
        ("cat src/b.py >>src/a.py 2>/dev/null", ["src/b.py"], ["src/a.py"]),
        ("cat > src/new.py <<'END'\nit's src/b.py\nEND\ncat src/a.py", ["src/a.py"], ["src/new.py"]),
        ("echo src/b.py | tee src/a.py", [], ["src/a.py"]),
        ("if x; then sudo /bin/sed -i s/a/b/ src/a.py; fi", [], ["src/a.py"]),
        (
            "tee src/new.py <<END\r\nx\r\nEND\r\ncp src/a.py src/b.py",
            ["src/a.py"],
            ["src/new.py", "src/b.py"],
        ),
        ("perl -pi -e 1 " + " ".join(FILES[4:]), [], FILES[4:]),
        ("perl -Ilib src/a.py; [[ b > a ]]; echo $((3 > 2))", ["src/a.py"], []),
        ('git commit -m "$(cat <<\'END\'\nSay "old -> new"\nEND\n)"', [], []),
        ("grep -n many src/a.py; cut -d / -f1 src/b.py", ["src/a.py", "src/b.py"], []),
        ("(cd many && ls); pushd many; popd; cd many; cd -; cat src/a.py", ["src/a.py"], []),
        ("git show HEAD:src/a.py; pytest src/b.py::test_b", ["src/a.py", "src/b.py"], []),
        ("ls", [], []),
        ("cat src/gone.py", [], []),
        ("grep -r x src/a.py many", [], []),
        ("cat " + " ".join(FILES[4:10]), [], []),
        ("; ".join(f"cat {name}" for name in FILES[4:]), [], []),
        ("cat src/*.py $HOME/src/a.py ~/src/a.py", [], []),
        ("cd $OTHER && cat src/a.py", [], []),
        ("git commit -m 'Fix src/a.py'", [], []),
    ],
)
def test_the_files_of_a_command(folder, command, read, written):
    found = named_files(command, str(folder))
    assert found.written == [(folder / name).as_posix() for name in written]
    assert set(found.all) == {(folder / name).as_posix() for name in read + written}


@given(st.text("ab '\"\\<>&|;#$`\n(){}=-\0", max_size=40))
def test_any_text_can_be_read(command):
    assert all(os.path.isabs(path) for path in named_files(command, NOWHERE).all)


@given(st.text("ab '\"<>&|;#$*()é", min_size=1, max_size=12))
def test_a_quoted_name_is_read_back(name):
    assume(not (IS_WINDOWS and name.endswith(" ")))  # Windows drops such spaces
    assert named_files(f"echo > {shlex.quote(name)}", NOWHERE).written == [f"{NOWHERE}/{name}"]


READS = [
    "ls",
    "cat a | grep -n 'b|c' 2>&1",
    "git status",
    "sed -n '1,40p' a.py",
    "find . -name x 2>/dev/null",
    "git status 2>$null",
    "git log 2>nul",
    'cd "$(git rev-parse --show-toplevel)" && grep -n "a > b" "$FILE"',
    "cat a # it's b; touch c\ntrue",
    "cat <<'E'\n$(touch a)\nE\ntrue",
]
WRITES = [
    "make",
    "echo a > b",
    "cat <<E >>b\nx\nE",
    "sed -i s/a/b/ c",
    "sed -n 1p -i a",
    "find . -delete",
    "find . '-exec' rm x ;",
    "echo $(touch a)",
    'echo "`touch a`"',
    'cd "$A" && sed -i "s/x/y/" f',
    'echo "$A" > f; echo "b"',
    "echo $'it\\'s'; touch a; echo $'\\''",
    "cat <<E\n$(touch a)\nE\ntrue",
    "cat <(touch a)",
    "cat a &>b",
    "cat a >&b",
    "find . $ACTION",
    "./cat a",
    "GIT_EXTERNAL_DIFF=x git diff",
    "sed -n 'w b' a",
    "git stash pop",
    "git diff --output=a",
    "echo it\\'s; touch a; echo \\'",
]


@given(
    st.lists(st.sampled_from(READS + WRITES), min_size=1, max_size=3), st.sampled_from([" && ", "; ", "\n"])
)
def test_a_command_with_a_part_that_may_write_never_counts_as_reading(parts, separator):
    assert only_reads(separator.join(parts)) == set(parts).isdisjoint(WRITES)


@pytest.mark.parametrize("command", ["cat 'a", 'cat "a', "(" * 5000, "$(" * 5000, "ls;" * 5000 + "touch a"])
def test_a_command_that_cannot_be_read_to_its_end_may_write(command):
    assert not only_reads(command)


@given(st.lists(st.text("ab '\"\\<>&|;#$`\n()*é", min_size=1, max_size=8), max_size=4))
def test_quoted_words_are_read_back(words):
    (command,), is_complete, _comments = parse(shlex.join(["echo", *words]))
    assert [plain(word) for word in command.arguments] == words
    assert is_complete


def test_a_heredoc_belongs_to_its_command_and_a_shell_runs_it():
    first, _shell, _, inner, _ = parse("cat <<A; sh <<-'B'\ngit reset\nA\n\tgit stash\n\tB").commands
    assert first.heredocs == ["git reset\n"]
    assert inner.words == ["git", "stash"]


@pytest.fixture
def project(make):
    return make({**doc("pay", ["src/**"]), "src/a.py": "", "src/CLAUDE.md": "- Name it well.\n"})


def said(project, payload):
    return send(project, "claude-code", payload).get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_read_through_the_shell_brings_the_clients_own_files_too(project):
    text = said(project, tool_call("Bash", {"command": "cat src/a.py"}))
    assert "NEVER guess" in text
    assert "Name it well" in text


def test_a_command_starts_in_the_folder_that_its_tool_names(project):
    call = tool_call("run_shell_command", {"command": "cat a.py", "dir_path": "src"}, "AfterTool")
    assert "NEVER guess" in str(send(project, "gemini", call))


def test_a_patch_through_the_shell_follows_cd(project):
    patch = "<<END\n*** Begin Patch\n*** Update File: a.py\n*** End Patch\nEND"
    assert said(project, tool_call("Bash", {"command": f"cd src && cat {patch}"})) == ""
    assert "NEVER guess" in said(project, tool_call("Bash", {"command": f"cd src && apply_patch {patch}"}))


def test_no_part_of_a_command_is_run(project):
    before = project.files()
    said(
        project,
        tool_call("Bash", {"command": "cat $(touch one) `touch two` src/a.py > three; git checkout x"}),
    )
    assert project.files() == before


def test_a_file_that_a_prompt_attaches_brings_its_rules(project):
    assert (
        said(project, {"hook_event_name": "UserPromptSubmit", "prompt": "ask me@src/a.py about src/a.py"})
        == ""
    )
    assert "NEVER guess" in said(project, {"hook_event_name": "UserPromptSubmit", "prompt": "Fix @src/a.py."})
