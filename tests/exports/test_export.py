"""`memobank export`: what it writes, and what it must never lose."""

import json
import shutil

import pytest
from hook_support import context, send, tool_call
from support import REGISTRY, Project, doc, ids, posix_only, registry, spec

FORMATS = ("copilot", "cursor", "claude", "kiro", "windsurf")
SPEC = "docs/specs/pay.md"
CURSOR = ".cursor/rules/memobank-spec-pay.mdc"
CLAUDE = ".claude/rules/memobank-spec-pay.md"
CHANGED = doc("pay", ["src/**"], "## Restrictions\n- NEVER guess.\n- NEVER round.\n")
CHECK = "```yaml check\nid: no-guess\nforbid_regex: guess\nbad: [guess]\n```"


@pytest.fixture
def project(make):
    return make({**doc("pay", ["src/**"]), "src/a.py": ""})


@pytest.fixture
def exported(project):
    project.run("export", "cursor", "claude")
    project.commit(on=-20)
    return project


def actions(project, *args, **options):
    files = project.json("export", *args, **options)["files"]
    return {file["path"]: file["action"] for file in files}


def export_problems(project, *args):
    problems = project.json(*(args or ["validate"]), code=None)["problems"]
    return [(each["code"], each["path"]) for each in problems if each["code"].startswith("export")]


def test_each_vendor_gets_its_own_header(make):
    project = make({**doc("pay", ["src", "**/*.{sql,py}"]), "src/a.py": ""})
    assert project.run("export", *FORMATS).stderr == ""
    headers = {name: project.read(name).split("---\n")[1] for name in actions(project, *FORMATS)}
    assert headers == {
        ".github/instructions/memobank-spec-pay.instructions.md": 'applyTo: "src/**,**/*.sql,**/*.py"\n',
        CURSOR: "globs: src/**,**/*.sql,**/*.py\nalwaysApply: false\n",
        CLAUDE: 'paths:\n  - "src/**/*"\n  - "**/*.sql"\n  - "**/*.py"\n',
        ".kiro/steering/memobank-spec-pay.md": (
            'inclusion: fileMatch\nfileMatchPattern: ["src/**", "**/*.sql", "**/*.py"]\n'
        ),
        ".windsurf/rules/memobank-spec-pay.md": "trigger: glob\nglobs: src/**,**/*.sql,**/*.py\n",
    }
    assert project.read(CURSOR).endswith("## Restrictions\n- NEVER guess.\n")
    assert "It adds up" not in project.read(CURSOR)
    assert ids(project.json("resolve", "src/a.py")) == ["pay"]


def test_only_active_specs_in_force_with_restrictions_are_exported(project):
    project.write(
        {
            **doc("draft", ["src/**"], status="draft"),
            **doc("old", ["src/**"]),
            **doc("new", ["src/**"], "## Restrictions\n<!-- none yet -->\n", supersedes="[spec:old]"),
            "AGENTS.md": "## Restrictions\n- NEVER shout.\n",
        }
    )
    reply = project.json("export", "cursor")
    assert ([file["spec"] for file in reply["files"]], reply["skipped"]) == (["pay"], ["new"])


def test_check_writes_nothing_and_export_follows_the_spec(exported):
    assert actions(exported, "cursor", "--check") == {CURSOR: "none"}
    exported.write({**CHANGED, ".cursor/rules/mine.mdc": "---\nglobs: src/**\n---\nMine."})
    before = exported.files()
    assert "run `memobank export cursor`" in exported.out("export", "cursor", "--check", code=1)
    assert exported.files() == before

    assert actions(exported, "cursor") == {CURSOR: "update"}
    assert "NEVER round" in exported.read(CURSOR)
    exported.write({SPEC: None})
    assert actions(exported, "cursor") == {CURSOR: "remove"}
    assert before.keys() - exported.files().keys() == {CURSOR, SPEC}


def test_an_unknown_format_writes_nothing(project):
    assert "did you mean 'claude'?" in project.error("export", "cursor", "claud")
    assert CURSOR not in project.files()


def test_links_still_work_and_check_blocks_are_left_out(project):
    rules = (
        "## Contract\n[guide]: ../guide.md\n[unused]: x.md\n\n## Restrictions\n"
        "- See [a](../../src/a.py#L1), [b](<my page.md>), [c](#contract), [d](https://example.com/x),\n"
        "  [the guide][Guide] and <img src='p.png'>, but not `[e](e.md)`.\n\n"
        f"{CHECK}\n\n```\n[f](f.md)\n```\n"
    )
    project.write(doc("pay", ["src/**"], rules))
    project.run("export", "cursor")
    assert project.read(CURSOR).partition("## Restrictions\n")[2] == (
        "- See [a](../../src/a.py#L1), [b](<../../docs/specs/my page.md>),"
        " [c](../../docs/specs/pay.md#contract), [d](https://example.com/x),\n"
        "  [the guide][Guide] and <img src='../../docs/specs/p.png'>, but not `[e](e.md)`.\n\n"
        "```\n[f](f.md)\n```\n\n[guide]: ../../docs/guide.md\n"
    )


def test_a_wider_glob_is_said_in_the_file_and_in_one_warning(project):
    project.write(doc("pay", ["src/**", "!src/gen", "!lib/**", "*.toml", "app/(shop)/**"]))
    (warning,) = project.run("export", "cursor", "kiro").stderr.splitlines()
    for text in (warning, project.read(CURSOR)):
        assert all(f"`{glob}`" in text for glob in ("src/gen", "*.toml", "app/(shop)/**"))
        assert "lib" not in text
    project.write({"src/gen/built.py": ""})
    assert project.run("export", "cursor", "--check").stderr == ""


def test_a_long_file_and_an_ignored_folder_are_warned_of(project):
    rules = "## Restrictions\n" + "- NEVER guess.\n" * 900
    project.write({**doc("pay", ["src/**"], rules), ".gitignore": ".cursor/\n"})
    too_long, ignored = project.json("export", "copilot", "cursor", "windsurf")["warnings"]
    assert "Windsurf reads only the first 12,000" in too_long
    assert "git ignores the exported files in .cursor/rules" in ignored
    project.write({SPEC: None})
    assert actions(project, "cursor") == {CURSOR: "remove"}


@pytest.mark.parametrize("change", [{}, CHANGED, {SPEC: None}], ids=["same", "changed", "deleted"])
@pytest.mark.parametrize("edit", [("guess", "hope"), ("src/**", "lib/**"), ("<!--", "<<<<<<< ours\n<!--")])
def test_a_hand_edit_is_never_lost(exported, change, edit):
    edited = exported.read(CURSOR).replace(*edit)
    exported.write({CURSOR: edited, **change})
    is_now_the_users = SPEC in change and change[SPEC] is None and "ours" in edited
    said = exported.out("export", "cursor", "claude", code=0 if is_now_the_users else 1)
    assert ("edited by hand" in said) != is_now_the_users
    assert exported.read(CURSOR) == edited
    exported.run("export", "claude", "--check")


def test_an_edit_that_has_reached_the_spec_is_accepted(exported):
    exported.write({CURSOR: exported.read(CURSOR) + "- NEVER round.\n"})
    assert export_problems(exported) == [("export-blocked", CURSOR)]
    exported.write(CHANGED)
    assert actions(exported, "cursor") == {CURSOR: "update"}


def test_line_ends_and_a_byte_order_mark_are_not_edits(exported):
    exported.write({CURSOR: "\ufeff" + exported.read(CURSOR).replace("\n", "\r\n")})
    exported.run("export", "cursor", "--check")
    exported.write(CHANGED)
    exported.run("export", "cursor")
    assert exported.read(CURSOR).endswith("guess.\r\n- NEVER round.\r\n")


@pytest.mark.parametrize("mine", [{CURSOR: "Mine."}, {CURSOR: b"\xff"}, {f"{CURSOR}/a": ""}, {".cursor": ""}])
def test_what_a_user_has_in_the_way_stays(project, mine):
    project.write(mine)
    before = project.files()
    assert project.out("export", "cursor", code=1).startswith("left alone: .cursor/rules")
    assert project.files() == before


@posix_only
@pytest.mark.parametrize("link", [".cursor", ".cursor/rules", CURSOR])
def test_nothing_is_written_through_a_symlink_out_of_the_repository(exported, make, link):
    outside = make(git=False)
    (exported.root / link).rename(outside.root / "moved")
    (exported.root / link).symlink_to(outside.root / "moved")
    before = outside.files()
    exported.write(CHANGED)
    exported.run("export", "cursor", code=1)
    exported.write({SPEC: None})
    exported.run("export", "cursor")
    assert outside.files() == before


@posix_only
def test_two_vendors_with_one_folder_leave_each_other_alone(exported):
    (exported.root / ".kiro").mkdir()
    (exported.root / ".kiro/steering").symlink_to("../.claude/rules")
    assert "exported for claude" in exported.out("export", "kiro", code=1)
    exported.run("export", "claude", "--check")


@pytest.mark.parametrize(
    "damage", [{SPEC: b"\xff"}, {SPEC: "No header."}, {SPEC: None, "docs/specs/moved.md": b"\xff"}]
)
def test_a_spec_that_cannot_be_read_keeps_its_export(exported, damage):
    before = exported.read(CURSOR)
    exported.write(damage)
    assert "cannot be read as a spec" in exported.out("export", "cursor")
    assert exported.read(CURSOR) == before


def test_a_nested_slice_exports_from_the_root_and_keeps_its_file_while_missing(project):
    project.write({**registry("top=.", "api=services/api"), f"services/api/{SPEC}": spec("Pay", ["lib/**"])})
    second = CURSOR.replace("pay", "pay-2")
    assert actions(project, "cursor") == {CURSOR: "create", second: "create"}
    assert "globs: services/api/lib/**\n" in project.read(second)
    shutil.rmtree(project.root / "services")
    assert actions(project, "cursor") == {CURSOR: "none", second: "keep"}
    project.write(registry("top=."))
    assert actions(project, "cursor") == {CURSOR: "none", second: "remove"}


def test_each_repository_gets_its_own_files(make):
    project = make({**registry("top=.", "api=api"), **doc("all", ["**/*.py"]), ".gitignore": "/api/\n"})
    api = Project(project.root / "api")
    api.git("init -q")
    api.commit(doc("pay", ["src/**"]))
    for_all = CURSOR.replace("pay", "all")
    assert actions(project, "cursor").keys() == {for_all, f"api/{for_all}", f"api/{CURSOR}"}
    assert "globs: src/**\n" in api.read(CURSOR)
    assert "globs: **/*.py\n" in api.read(for_all)

    api.commit()
    assert actions(api.clone(), "cursor", "--check") == {for_all: "keep", CURSOR: "none"}


def test_shared_rules_are_exported_to_the_project_and_not_to_their_own_repository(make):
    org = make(doc("time", ["**/*.py"]), name="org")
    slices = [{"name": "app", "root": "."}, {"name": "org", "root": "../org", "shared": True}]
    project = make({REGISTRY: json.dumps({"slices": slices}), **doc("pay", ["src/**"])})
    project.run("export", "cursor")
    assert (CURSOR in project.files(), list(org.files())) == (True, ["docs/specs/time.md"])
    for_time = CURSOR.replace("pay", "time")
    assert "globs: **/*.py\n" in project.read(for_time)
    org.root.rename(org.root.with_name("gone"))
    assert actions(project, "cursor") == {CURSOR: "none", for_time: "keep"}


def test_two_islands_of_one_repository_leave_each_other_alone(exported):
    exported.write({f"demo/{REGISTRY}": registry()[REGISTRY], "demo/docs/specs/toy.md": spec("toy", ["**"])})
    assert export_problems(exported, "validate", "demo") == []
    assert list(actions(exported, "cursor", "--root", "demo").values()) == ["create"]
    assert actions(exported, "cursor") == {CURSOR: "none"}


def test_validate_warns_only_once_the_project_has_exported(project):
    assert export_problems(project) == []
    project.run("export", "cursor", "claude")
    assert export_problems(project) == []
    project.write(doc("tax", ["src/**"]))
    assert export_problems(project) == [("export-out-of-date", "docs/specs/tax.md")]
    assert "run `memobank export cursor claude`" in project.out("validate")
    project.write({"docs/specs/tax.md": None, SPEC: None})
    assert export_problems(project) == [("export-out-of-date", CLAUDE), ("export-out-of-date", CURSOR)]


def test_a_commit_is_judged_by_what_is_staged(exported):
    exported.stage(CHANGED)
    exported.run("export", "cursor", "claude")
    assert export_problems(exported, "check", "--mode", "staged") == [("export-out-of-date", SPEC)]
    exported.stage({})
    assert export_problems(exported, "check", "--mode", "staged") == []
    exported.commit()
    exported.stage({SPEC: None, **doc("tax", ["src/**"])})
    problems = export_problems(exported, "check", "--mode", "staged")
    assert [path for _, path in problems] == [CLAUDE, CURSOR, "docs/specs/tax.md"]


@pytest.mark.parametrize("settings", [{}, {"sources": []}])
def test_generated_files_are_not_code(make, settings):
    files = doc("pay", ["**"], f"## Restrictions\n- NEVER guess.\n\n{CHECK}\n")
    project = make({**files, **registry(source_globs=["**/*.mdc"], **settings)})
    coverage = project.json("coverage")
    project.run("export", *FORMATS)
    project.commit()
    assert (project.states(), project.json("coverage")) == ({}, coverage)
    assert project.json("check")["violations"] == []
    project.write(CHANGED)
    assert export_problems(project) == [("export-out-of-date", SPEC)]


def test_the_hook_does_not_repeat_what_the_client_loads(exported):
    first = context(exported)
    assert "It adds up" in first
    assert "NEVER guess" not in first + context(exported, "Edit")

    exported.write(CHANGED)
    exported.run("export", "claude")
    assert "NEVER round" in context(exported)


def test_the_hook_sends_what_the_client_does_not_load(exported):
    assert "NEVER guess" in context(exported, "Write", session_id="writes")
    read = tool_call("Read", {"file_path": str(exported.root / "src/a.py")}, session_id="copilot's files")
    assert "NEVER guess" in json.dumps(send(exported, "vscode", {**read, "sessionId": "other"}))
    exported.write(CHANGED)
    assert "NEVER round" in context(exported, session_id="out of date")


def test_the_hint_of_the_template_is_not_exported(make):
    project = make({"src/a.py": ""})
    project.run("new", "pay", "--applies-to", "src/**")
    text = project.read(SPEC).replace("status: draft", "status: active")
    project.write({SPEC: text.replace("## Restrictions\n", "## Restrictions\n\n- NEVER guess.\n")})
    project.run("export", "claude")
    assert project.read(CLAUDE).endswith("## Restrictions\n\n- NEVER guess.\n")


@pytest.mark.parametrize("damage", [{SPEC: b"\xff"}, {SPEC: "No header."}, {"docs/specs/new.md": b"\xff"}])
def test_check_fails_while_a_spec_cannot_be_read(exported, damage):
    exported.write(damage)
    assert not exported.json("export", "cursor", "--check", code=1)["up_to_date"]
    out = exported.out("export", "cursor", "--check", code=1)
    assert "✓" not in out
    assert f"cannot be read as specs: {next(iter(damage))}" in out


def test_a_formatters_quotes_in_the_header_are_no_edit(exported):
    exported.write({CLAUDE: exported.read(CLAUDE).replace('"', "'")})
    assert actions(exported, "claude", "--check") == {CLAUDE: "none"}
    exported.write(CHANGED)
    assert actions(exported, "claude") == {CLAUDE: "update"}
    exported.write({CLAUDE: exported.read(CLAUDE).replace('"src', "'lib").replace('"', "'")})
    assert actions(exported, "claude", code=1) == {CLAUDE: "refuse"}
