"""Start-up is most of a warm hook's time, so it loads only what its event needs."""

import json
import sys
import time

from hook_support import tool_call
from support import doc

from memobank.base.stamps import CLOCK_TICK_NS

RULES = """## Restrictions
- NEVER call `eval`.
  ```yaml check
  id: no-eval
  language: python
  forbid: eval($$$)
  bad: eval(text)
  ```
- NEVER log with `print`.
"""
PROGRAM = "import sys; from memobank.hook.main import run; run(['claude-code']); print(*sys.modules)"
# With no `subprocess`, no git is started either.
NEVER_LOADED = {
    *("argparse", "dataclasses", "datetime", "hashlib", "pathlib", "shutil", "subprocess", "tempfile"),
    *("markdown_it", "re2", "yaml", "memobank.documents.markdown", "memobank.memory", "memobank.scope"),
}


def modules_for(project, tool, session, event="PreToolUse"):
    payload = tool_call(tool, {"file_path": str(project.root / "src/a.py")})
    payload |= {"session_id": session, "hook_event_name": event, "cwd": str(project.root)}
    output = project.call([sys.executable, "-c", PROGRAM], stdin=json.dumps(payload)).stdout
    *reply, modules = output.splitlines()
    return "".join(reply), set(modules.split())


def test_a_warm_hook_starts_no_git_and_parses_only_the_edited_code(make):
    plain = make(doc("pay", ["src/**"], "## Restrictions\n- NEVER call `eval`.\n") | {"src/a.py": ""})
    with_checks = make(doc("pay", ["src/**"], RULES) | {"src/a.py": ""})
    time.sleep(CLOCK_TICK_NS / 1e9)  # a file is looked at again when it stops being recent

    for project, unneeded in ((plain, "memobank.enforce"), (with_checks, "ast_grep_py")):
        for session in ("cold", "warm"):
            reply, modules = modules_for(project, "Read", session)
        assert "NEVER call" in reply
        assert sorted(modules & {*NEVER_LOADED, "memobank.hook.remind", unneeded}) == []

    for session in ("cold", "warm"):
        modules_for(with_checks, "Edit", session)
        with_checks.write({"src/a.py": f"print(eval({session}))\n"})
        reply, modules = modules_for(with_checks, "Edit", session, "PostToolUse")
    assert "no-eval" in reply
    assert "NEVER log" in reply
    assert sorted(modules & {*NEVER_LOADED, "memobank.drift"}) == []
