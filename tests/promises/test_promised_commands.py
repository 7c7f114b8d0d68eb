"""Promise 1: a release's command lines give the same exit codes and JSON."""

import pytest
from recordings import broken_promises, recorded


@pytest.mark.parametrize(("release", "scenario"), recorded("commands.yaml"))
def test_commands_answer_as_they_did(release, scenario, tmp_path):
    report = broken_promises(release, scenario, tmp_path)
    assert not report, report
