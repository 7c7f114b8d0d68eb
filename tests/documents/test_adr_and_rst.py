"""The status of an ADR, and reStructuredText as Markdown."""

import random

import pytest

from memobank.documents.formats.adr import status_of, to_markdown

BODY = "\n\n## Context\n\nSums are slow.\n"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# A\n\n> **Superseded by** [ADR 9](9.md)\n\n## Status\n\nAccepted", "superseded"),
        ("# A\n\n> [!WARNING]\n> This ADR has been superseded by ADR 9.\n\nStatus: Accepted", "superseded"),
        ("# A\n\n## Status\n\nAccepted\n\nSuperseded by [9. B](9.md)", "superseded"),
        ("# A\n\n## Status\n\nAccepted, but later superseded by ADR 9", "superseded"),
        ("# A\n\n- Status: ~~accepted~~ superseded", "superseded"),
        ("# A\n\n| Status | Superseded by ADR 9 |\n|---|---|", "superseded"),
        ("# A\n\n| Date | Status |\n|---|---|\n| 2026-01-05 | Rejected |", "abandoned"),
        ("# A\n\n| Key | Value |\n|---|---|\n| **Status** | Proposed |", "draft"),
        ("# A\n\nStatus\n------\n\nDeprecated", "deprecated"),
        ("# A\n\n## Status\n\nAccepted. ADR 4 is superseded by this record.", "active"),
        ("# A\n\n## Status\n\nADR 4 is superseded by this record.\n\nAccepted", "active"),
        ("# A\n\n## Status\n\nAccepted; ADR 3 was superseded by ADR 4", "active"),
        ("# A\n\n## Status\n\nAccepted (section 2 superseded by ADR 9)", "active"),
        ("# A\n\n## Status\n\nAccepted, superseded in part by ADR 9", "active"),
        ("# A\n\n> Partially superseded by ADR 9\n\nStatus: accepted", "active"),
        ("# A\n\n- Status: accepted\n- Superseded by: none", "active"),
        ("# A\n\n- Status: accepted\n- Superseded by: \u2014", "active"),
        ("# A\n\n| Status | Superseded by | Date |\n|---|---|---|\n| Accepted | | 2026 |", "active"),
        ("# A\n\nStatus: accepted <!-- or: superseded by ADR-N -->", "active"),
        ("# Drop superseded orders\n\nSuperseded orders are kept by the shop.", "active"),
        ("# A" + BODY + "\nSuperseded by newer rows, the old ones go.\n\nStatus: rejected", "active"),
        ("# A" + BODY + "\n| Option | Status |\n|---|---|\n| Queues | Rejected |", "active"),
        ("# A" + BODY + "\n## Status\n\nRejected", "abandoned"),
    ],
)
def test_an_adrs_status_is_its_own(text, status):
    assert status_of("", text + BODY) == status


@pytest.mark.parametrize(
    ("rst", "markdown"),
    [
        ("====\nSums\n====\n\nWhy\n===\n\nHow\n---", "\n# Sums\n\n\n## Why\n\n\n### How\n"),
        ("Use ``a.py``, :file:`b.py` and `c <c.py>`_.", "Use `a.py`, `b.py` and [c](c.py)."),
        (":Status: Accepted\n#. One", "- Status: Accepted\n1. One"),
        (".. _label:\n\n.. a comment\n   goes on\n\nText", "\n\n\n\n\nText"),
        (".. note:: Mind this.\n   And ``that``.", "**Note:** Mind this.\nAnd `that`."),
        (".. code-block:: python\n\n   a = 1\n\nText", "```python\n\n   a = 1\n```\nText"),
        ("Like this::\n\n   ----\n   a\n\nText", "Like this:\n```\n   ----\n   a\n```\nText"),
    ],
)
def test_restructured_text_reads_as_markdown(rst, markdown):
    assert to_markdown(rst) == markdown


def test_every_line_of_prose_keeps_its_number():
    pieces = [
        "",
        "",
        "====",
        "----",
        "Title",
        ".. note::",
        ".. code:: sh",
        "   deep",
        "so::",
        "``a``",
        "`b <",
    ]
    for seed in range(500):
        chance = random.Random(seed)
        lines = chance.choices(pieces, k=chance.randrange(12))
        converted = to_markdown("\n".join([*lines, "", "The last line."])).split("\n")
        assert converted.index("The last line.") == len(lines) + 1, lines
        assert sum(line.strip().startswith("```") for line in converted) % 2 == 0, lines
