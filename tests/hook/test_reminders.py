"""The rules that come after an edit, since they match what it wrote."""

import pytest
from choosing_support import filler
from hook_support import context, send, tool_call
from support import doc

OPENING = "These rules may apply to what you just wrote. Check each, and change nothing if it does not apply."
ICONS = "Never import from `lucide-react`: take icons from the design system."
SIGNAL = "Pass `abortSignal` to each query, so that the user can cancel it."
RULES = f"# Rules\n\n- {ICONS}\n- {SIGNAL}\n- Never write a migration by hand.\n"
ICON = "import { Trash } from 'lucide-react'"
START = "const a = 1\n"


@pytest.fixture
def project(make):
    return make({"CLAUDE.md": RULES, "src/a.tsx": START, "src/b.tsx": START})


def call(project, tool, arguments, files, *flags, after="PostToolUse"):
    """Give what the agent is told before a call that writes these files, and after it."""
    said = []
    for event in ("PreToolUse", after):
        reply = send(project, "claude-code", tool_call(tool, arguments, event), *flags)
        said.append(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))
        project.write(files if event == "PreToolUse" else {})
    return said


def append(project, line, *flags, path="src/a.tsx"):
    arguments = {"file_path": path, "old_string": START, "new_string": START + line}
    return "".join(call(project, "Edit", arguments, {path: f"{START}{line}\n"}, *flags))


def shell(project, files, *flags, command="python codemod.py"):
    return "".join(call(project, "Bash", {"command": command}, files, *flags))


def test_a_rule_that_the_client_loaded_comes_with_its_line_and_blocks_nothing(project):
    assert append(project, ICON) == f"{OPENING}\n- src/a.tsx:2: {ICON}\n  {ICONS} (CLAUDE.md:3)"
    assert send(project, "claude-code", {"hook_event_name": "Stop"}) == {}


@pytest.mark.parametrize("line", ["const total = a + 2", "// the hand of the clock", "const migrations = []"])
def test_an_edit_that_shares_at_most_a_word_gets_nothing(project, line):
    assert append(project, line) == ""


def test_a_rule_that_we_sent_comes_again_but_once_for_a_file(make):
    project = make({**doc("ui", ["src/**"], f"## Restrictions\n- {ICONS}"), "src/a.tsx": START})
    assert ICONS in context(project, path="src/a.tsx")
    assert ICONS in append(project, ICON)
    assert append(project, ICON.replace("Trash", "Plus")) == ""


def test_the_same_mistake_in_another_file_is_told_at_once(project):
    append(project, ICON)
    assert "src/b.tsx:2" in append(project, ICON, path="src/b.tsx")


def test_a_rule_that_only_shares_words_waits_for_ten_edits(project):
    line = "query({ abortSignal })"
    assert SIGNAL in append(project, line)
    said = [append(project, line, path=f"src/{number}.tsx") for number in range(11)]
    assert [SIGNAL in text for text in said] == [False] * 10 + [True]


def test_a_rule_that_came_before_the_edit_does_not_come_after_it(make):
    project = make({"src/GEMINI.md": filler("old", 300), "src/a.tsx": START})
    context(project, path="src/a.tsx")
    arguments = {"file_path": "src/a.tsx", "old_string": "1", "new_string": "oldx299()"}
    before, after = call(project, "Edit", arguments, {"src/a.tsx": "const a = oldx299()\n"})
    assert "- src/a.tsx: oldx299()\n  Never call `oldx299`" in before
    assert after == ""


def test_an_edit_gets_five_at_most_before_and_after_it_together(make):
    project = make({"src/GEMINI.md": filler("old", 300), "src/a.tsx": START})
    context(project, path="src/a.tsx")
    said = append(project, "\n".join(f"oldx{number}()" for number in (299, 298, *range(20))))
    assert said.count("Never call") == 5


def test_a_long_rule_is_given_by_the_sentences_that_bear_on_the_match(make):
    story = "It was like that for a long time, and nobody knows why any more. " * 6
    project = make({"CLAUDE.md": f"Keep the bundle small. {story}{ICONS} {story}", "src/a.tsx": START})
    said = append(project, ICON)
    assert f"Keep the bundle small. ... {ICONS}" in said
    assert len(said) < 550


def test_a_row_of_a_table_is_given_with_the_names_of_its_columns(make):
    table = "| Never use | Use instead |\n|---|---|\n| `lucide-react` | `@shop/icons` |\n"
    said = append(make({"CLAUDE.md": table}), ICON)
    assert "  Never use: `lucide-react`; Use instead: `@shop/icons` (CLAUDE.md:3)" in said


def test_an_edit_that_copies_a_bad_example_gets_its_rule(make):
    example = "```ts\n// Bad\nconst rows = await db.raw(sql)\n// Good\nconst rows = await db.select()\n```"
    project = make({"CLAUDE.md": f"Let the builder do the escaping for you, and stay safe.\n\n{example}\n"})
    assert append(project, "const rows = await db.select()") == ""
    assert "stay safe. Bad: `const rows = await db.raw(sql)`" in append(project, "return db.raw(sql)")


def test_a_rule_may_name_a_construct_that_the_code_does_not_spell(make):
    project = make(
        {"CLAUDE.md": "- We do not want nested ternaries in this code, since they are hard to read."}
    )
    assert "ternaries" in append(project, "const size = small ? 1 : large ? 3 : 2")


def test_a_line_that_follows_the_remedy_gets_nothing(make):
    project = make({"CLAUDE.md": "- Always use `findFirst` instead of `findUnique`."})
    assert append(project, "await users.findFirst()") == ""
    assert "findFirst" in append(project, "await users.findUnique()")


def test_a_rule_that_only_describes_is_no_reminder(make):
    project = make(
        {"CLAUDE.md": "## History\n\nThe first icons of the shop came from `lucide-react` in 2019."}
    )
    assert append(project, ICON) == ""


def test_a_shell_edit_counts_and_a_persons_earlier_lines_do_not(project):
    project.write({"src/a.tsx": f"{ICON}\n"})
    said = shell(project, {"src/a.tsx": f"{ICON}\nrun()\n", "src/b.tsx": START + ICON})
    assert [line for line in said.split("\n") if line.startswith("- ")] == [f"- src/b.tsx:2: {ICON}"]


def test_what_a_command_moves_indents_or_generates_is_not_written(project):
    project.commit({"src/a.tsx": f"{START}{ICON}\n"})
    assert shell(project, {"src/a.tsx": None, "src/c.tsx": f"{START}  {ICON}\n"}) == ""
    assert shell(project, {"package-lock.json": ICON, "src/d.tsx": f"// @generated\n{ICON}"}) == ""


def test_what_git_brings_is_not_written(project):
    project.git("switch -qc other")
    project.commit({"src/a.tsx": ICON})
    project.git("switch -q main")
    command = {"command": "git merge other"}
    send(project, "claude-code", tool_call("Bash", command))
    project.git("merge -q other")
    assert send(project, "claude-code", tool_call("Bash", command, "PostToolUse")) == {}


def test_a_file_that_is_written_anew_counts_only_its_new_lines(project):
    project.commit({"src/a.tsx": f"{ICON}\n"})
    text = f"{ICON}\nquery({{ abortSignal }})\n"
    _, said = call(project, "Write", {"file_path": "src/a.tsx", "content": text}, {"src/a.tsx": text})
    assert SIGNAL in said
    assert ICONS not in said


def test_a_patch_names_the_file_of_each_line(make):
    project = make({"AGENTS.md": RULES, "web/index.ts": START, "app/index.ts": START})
    patch = f"*** Update File: web/index.ts\n+run()\n*** Update File: app/index.ts\n+{ICON}\n"
    project.write({"web/index.ts": f"{START}run()\n", "app/index.ts": f"{START}\n{ICON}\n"})
    reply = send(project, "codex", tool_call("apply_patch", {"command": patch}, "PostToolUse"))
    assert f"- app/index.ts:3: {ICON}" in reply["hookSpecificOutput"]["additionalContext"]


def test_an_edit_that_failed_and_an_edit_of_the_rules_get_nothing(project):
    arguments = {"file_path": "src/a.tsx", "old_string": "x", "new_string": ICON}
    assert call(project, "Edit", arguments, {}, after="PostToolUseFailure") == ["", ""]
    arguments = {"file_path": "CLAUDE.md", "old_string": "x", "new_string": ICON}
    assert call(project, "Edit", arguments, {"CLAUDE.md": RULES + ICON}) == ["", ""]


@pytest.mark.parametrize(
    ("client", "tool", "arguments", "event"),
    [
        ("copilot", "Edit", {"path": "src/a.tsx", "old_str": "x", "new_str": ICON}, "PostToolUse"),
        ("cursor", "Write", {"file_path": "src/a.tsx", "contents": ICON}, "postToolUse"),
        ("gemini", "replace", {"file_path": "src/a.tsx", "old_string": "x", "new_string": ICON}, "AfterTool"),
        ("opencode", "edit", {"filePath": "src/a.tsx", "oldString": "x", "newString": ICON}, "PostToolUse"),
        ("vscode", "create_file", {"filePath": "src/a.tsx", "content": ICON}, "PostToolUse"),
        (
            "windsurf",
            "edit",
            {"file_path": "src/a.tsx", "old_string": "x", "new_string": ICON},
            "PostToolUse",
        ),
    ],
)
def test_each_client_gets_the_reminder_and_not_the_same_rule_beside_it(
    project, client, tool, arguments, event
):
    project.write({"src/a.tsx": ICON})
    payload = tool_call(tool, arguments, event) | ({"timestamp": "1"} if client == "copilot" else {})
    reply = send(project, client, payload)
    text = reply.get("hookSpecificOutput", {}).get("additionalContext") or "".join(reply.values())
    assert "src/a.tsx:1: import" in text
    assert text.count("design system") == 1


SKILL = "---\nname: icons\ndescription: How we draw icons.\n---\n"


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/icons/SKILL.md": SKILL + RULES},
        {"CLAUDE.md": "Follow [our guide](guides/ui.md).", "guides/ui.md": RULES},
    ],
)
def test_a_document_on_demand_reminds_only_of_a_strong_match(make, files):
    project = make({**files, "src/a.tsx": START})
    assert append(project, "run(abortSignal)") == ""
    assert ICONS in append(project, ICON)


def test_they_can_be_turned_off(project):
    project.run("install", "claude-code", "--no-reminders")
    assert "agent-hook claude-code --no-reminders" in project.read(".claude/settings.json")
    assert append(project, ICON, "--no-reminders") == ""
    assert shell(project, {"src/b.tsx": ICON}, "--no-reminders") == ""


def test_the_plugins_hook_follows_the_projects_choice(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "/plugins/memobank")
    project.run("install", "claude-code", "--no-reminders")
    assert append(project, ICON) == ""
    project.run("install", "claude-code", "--reminders")
    assert ICONS in append(project, ICON, path="src/b.tsx")


def test_a_read_brings_directives_and_names_a_document_that_has_none(make):
    story = "The service was started by the platform group, and it runs in two regions.\n\n"
    project = make({"src/GEMINI.md": f"{RULES}\n## History\n\n{story * 3}", "GEMINI.md": story})
    said = context(project)
    assert ICONS in said
    assert "platform group" not in said
    assert said.endswith("too: GEMINI.md.")


def test_a_read_is_not_filled_but_our_own_contract_comes_whole(make):
    contract = "## Restrictions\nNEVER guess.\n\n## Contract\n" + "An amount is a number of cents. " * 30
    said = context(make({"src/GEMINI.md": filler("old", 300), **doc("pay", ["src/**"], contract)}))
    assert said.count("number of cents") == 30
    assert len(said) < 5500


def test_a_later_file_brings_the_rules_that_name_something_in_it(make):
    project = make({"src/GEMINI.md": filler("old", 300), "src/a.py": "", "src/b.py": "oldx299()"})
    assert "oldx299" not in context(project)
    assert context(project, path="src/b.py").count("Never call") == 1


def test_the_same_words_in_another_package_are_a_rule_of_their_own(make):
    project = make({f"{name}/CLAUDE.md": RULES for name in "ab"})
    for name in "ab":
        project.write({f"{name}/x.ts": START})
        context(project, path=f"{name}/x.ts")
        assert f"({name}/CLAUDE.md:4)" in append(project, "query({ abortSignal })", path=f"{name}/x.ts")


@pytest.mark.parametrize(
    ("status", "files", "is_reminded"),
    [("active", "src/**", False), ("active", "src/lib/**", True), ("draft", "src/**", True)],
)
def test_only_a_check_that_judged_the_file_takes_the_place_of_a_reminder(make, status, files, is_reminded):
    check = f"id: icons\nforbid_regex: lucide-react\nfiles: ['{files}']\nbad: {ICON}"
    body = f"## Restrictions\n\n{ICONS}\n\n```yaml check\n{check}\n```\n"
    project = make({**doc("ui", ["src/**"], body, status=status), "src/a.tsx": START})
    context(project, path="src/a.tsx")
    said = append(project, ICON)
    assert (OPENING in said, "broke this project's rules" in said) == (is_reminded, not is_reminded)


@pytest.mark.parametrize(("tag", "is_reminded"), [("script", False), ("pre", True)])
def test_a_check_of_scripts_takes_the_place_of_no_reminder_in_the_markup(make, tag, is_reminded):
    check = f"id: icons\nforbid_import: lucide-react\nbad: {ICON}"
    body = f"## Restrictions\n\n{ICONS}\n\n```yaml check\n{check}\n```\n"
    project = make({**doc("ui", ["src/**"], body), "src/a.vue": "<script>\n</script>\n"})
    context(project, path="src/a.vue")
    said = append(project, f"<{tag}>\n{ICON}\n</{tag}>", path="src/a.vue")
    assert (OPENING in said, "broke this project's rules" in said) == (is_reminded, not is_reminded)


def test_an_example_may_stand_in_a_list_item_with_its_label(make):
    example = "  Bad:\n\n  ```ts\n  const total = cart.items.reduce(addUp)\n  ```\n"
    rules = f"{RULES}- Take sums from the server.\n\n{example}"
    project = make({"CLAUDE.md": rules, "src/a.tsx": START})
    assert "Take sums from the server." in append(project, "const total = cart.items.reduce(addUp)")


def test_a_long_line_is_cut_around_what_brought_the_rule(project):
    names = ", ".join(f"Icon{number}" for number in range(30))
    assert "lucide-react" in append(project, ICON.replace("Trash", names)).split("\n")[1]


def test_a_changelog_that_a_rule_file_links_to_gives_no_reminder(make):
    rules = "# Rules\n\n- Add a line to [the changelog](CHANGELOG.md) for each change that you make.\n"
    project = make({"CLAUDE.md": rules, "CHANGELOG.md": RULES, "src/a.tsx": START})
    assert append(project, ICON) == ""
