"""Promise 1: a release's Python names, signatures, types and results are still there."""

import pytest
from recordings import broken_promises, recorded


@pytest.mark.parametrize(("release", "scenario"), recorded("python.yaml"))
def test_the_python_api_answers_as_it_did(release, scenario, tmp_path):
    report = broken_promises(release, scenario, tmp_path)
    assert not report, report
