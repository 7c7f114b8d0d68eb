"""A parent that stops while its subagent works in the background leaves that subagent's violation to it."""

import pytest

from client_tests.json_values import text_of

WAIT = "until {}; do sleep 0.2; done"


def test_the_subagent_is_sent_back_before_its_parent(scenario, client, project):
    if client.program != "claude":
        pytest.skip("only Claude Code says which subagents still work")
    client.works_in_background = True
    project.add_checks()
    scenario.install("--hooks")

    calls = project.folder / "hooks"
    (start,) = client.delegation().parent_steps
    steps = {
        "start": start._replace(arguments=start.arguments | {"run_in_background": True}),
        "wait for the violation": client.shell(WAIT.format(f"grep -qs 'call broke' {calls}/*/reply")),
    }
    wait_for_parent = client.shell(WAIT.format(f"grep -qs 'background_task[s]' {calls}/*/payload"))
    transcript = scenario.play(steps, [client.edit("src/edit/a.py"), wait_for_parent, "done"])

    stops = [call for call in project.spy.hook_calls() if call.payload["hook_event_name"].endswith("Stop")]
    assert (stops[0].payload["hook_event_name"], stops[0].reply) == ("Stop", None)
    assert "Before you finish" in text_of(transcript.subagent_requests[-1])
    assert "Before you finish" in transcript.last_context
