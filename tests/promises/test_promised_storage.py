"""Promise 2: the registries, documents, locks, index and memory of a release open whole."""

import pytest
from recordings import broken_promises, recorded


@pytest.mark.parametrize(("release", "scenario"), recorded("stored.yaml"))
def test_what_a_release_stored_opens_whole(release, scenario, tmp_path):
    report = broken_promises(release, scenario, tmp_path)
    assert not report, report
