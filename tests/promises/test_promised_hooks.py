"""Promise 1: the hooks and server entries that a release installed work with today's code."""

import pytest
from recordings import broken_promises, recorded


@pytest.mark.parametrize(("release", "scenario"), recorded("installed.yaml"))
def test_what_a_release_installed_still_runs(release, scenario, tmp_path):
    report = broken_promises(release, scenario, tmp_path)
    assert not report, report
