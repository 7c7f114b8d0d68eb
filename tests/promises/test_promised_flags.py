"""Promise 1: the help still offers every command, flag, alias and choice of a release."""

import help_text
import pytest
from recordings import recorded


@pytest.mark.parametrize(("release", "offered"), recorded("flags.yaml"))
def test_the_help_offers_what_it_did(release, offered, make):
    text = make(git=False).call([*offered["command"].split(), "--help"]).stdout
    # Whole words, wherever they stand, so that the help is free to change its layout.
    words = help_text.words_in(text)
    for kind in ("subcommands", "flags", "choices"):
        gone = set(offered.get(kind, [])) - words
        assert not gone, f"`{offered['command']}` had these {kind} in {release.name}"
