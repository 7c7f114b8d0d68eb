"""Promise 1: both MCP servers offer a release's tools, take its arguments and give its replies."""

import pytest
from recordings import broken_promises, recorded


@pytest.mark.parametrize(("release", "scenario"), recorded("tools.yaml"))
def test_tools_answer_as_they_did(release, scenario, tmp_path):
    report = broken_promises(release, scenario, tmp_path)
    assert not report, report
