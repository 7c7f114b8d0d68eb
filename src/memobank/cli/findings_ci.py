"""Findings for CI: GitHub's annotations, Markdown, SARIF and GitLab's report. All show the same findings."""

import os
import re
from collections import Counter
from urllib.parse import quote

from memobank import __version__
from memobank.audit.report import topic_of
from memobank.base import paths
from memobank.base.findings import DriftFacts, Finding, Report, Step, Violation
from memobank.base.text import code_span, digest, one_line, plural
from memobank.base.tuples import NamedTuple

# The topics of the Markdown summary, worst first.
HEADINGS = {
    "violation": "Rules that are violated",
    "unchecked": "Files that could not be checked",
    "reminder": "Rules to judge: they may apply to these lines",
    "invalid": "Documents with errors",
    "unknown": "Documents that could not be checked",
    "broken": "Documents that cite something that is gone",
    "touched": "Rules that the change touches",
    "rule-change": "Rules that were added, changed or removed",
    "lost": "Files that lost their spec",
    "reviewed": "Specs that were reviewed here",
    "allowed": "Exceptions",
    "stale": "Other documents to review",
    "warning": "Warnings about documents",
    "uncovered": "Files with no spec",
}

NOTICE_CODES = ("reminder", "rule-added", "reviewed")
TOUCHES_SHOWN = 5

SHOWN_OF_A_LEVEL = 10  # GitHub shows this many annotations of each level; the rest are only in the log
NOTES_AHEAD = 3  # this many notes on what could not be checked come before the findings

CODE_SPAN = re.compile(r"`([^`\n]+)`")
MARKUP_CHARACTER = re.compile(r"[\\`*_\[\]<>|&~@#]")
TABLE_HEADER = ("| Finding | Where | What |", "|---|---|---|")
MOST_BYTES = 1_000_000  # GitHub drops a job's summary that is over 1 MiB

GITLAB_SEVERITIES = {"error": "major", "warning": "minor", "notice": "info"}
LINE_NUMBER = r"(?:(?<=:)|(?<=\bline ))\d+"

SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
MOST_RESULTS = 25_000  # GitHub refuses a run with more
# What each code means, and what to do about it. Any other code is one of `validate`.
DESCRIPTIONS = {
    "violation": (
        "Code breaks a rule's check",
        "Fix the code, or add `memobank: allow ID: reason` to the line.",
    ),
    "unchecked": (
        "A check cannot read a file",
        "Make the file readable, or exclude it in the check's `files`.",
    ),
    "reminder": ("A rule may apply to this code", "Check it, and change nothing if it does not apply."),
    "allowed": ("An exception to a rule's check", "Check that the reason holds."),
    "broken": ("A document cites something that is gone", "Edit the document, or run `memobank fix`."),
    "stale": (
        "Code changed since its spec's review",
        "Read `memobank review ID --diff`, and once the rules and the code agree, run it without `--diff`.",
    ),
    "expired": ("A document's `valid_until` has passed", "Update the document, and set a later date."),
    "unknown": ("A document could not be checked", "The message says what is missing."),
    "uncovered": ("No spec governs a source file", "`memobank backlog` shows where a spec would help most."),
    "rule-added": ("A rule was added", "Have the document's owner agree to it."),
    "rule-changed": ("A rule or its check was changed", "Have the document's owner agree to it."),
    "rule-removed": ("A rule was removed", "Have the document's owner agree to it."),
}


class Annotation(NamedTuple):
    """A finding as one message at one line."""

    topic: str
    level: str
    code: str
    path: str
    line: int
    message: str  # it may have several lines
    excerpts: tuple[str, ...] = ()  # lines of code; each format must keep them as text
    owner: str = ""
    steps: tuple[Step, ...] = ()


def github_commands(report: Report) -> list[str]:
    """Workflow commands, which annotate a pull request.

    GitHub shows only the first few. If there are more, the worst come first, with what could not be checked.
    """
    found = _annotations(report, start=report.repository)
    could_not = [f"::warning title=memobank::{_github_message(note)}" for note in _notes(report)]
    counts = Counter(annotation.level for annotation in found) + Counter(warning=len(could_not))
    cut = [plural(count, level) for level, count in counts.items() if count > SHOWN_OF_A_LEVEL]
    if not cut:
        return [*map(_github_command, found), *could_not]

    remark = f"GitHub shows only the first {SHOWN_OF_A_LEVEL} of {' and '.join(cut)}; the log has all"
    ahead = could_not[:NOTES_AHEAD]
    shown = _worst_that_fit(found, taken=Counter(notice=1, warning=len(ahead)))
    ordered = sorted(found, key=lambda annotation: annotation not in shown)
    return [
        f"::notice title=memobank::{remark}",
        *ahead,
        *map(_github_command, ordered),
        *could_not[NOTES_AHEAD:],
    ]


def _worst_that_fit(found: list[Annotation], taken: Counter[str]) -> set[Annotation]:
    """`taken` counts, for each level, the lines that are shown already."""
    chosen = set()
    for annotation in _worst_first(found):
        if taken[annotation.level] < SHOWN_OF_A_LEVEL:
            taken[annotation.level] += 1
            chosen.add(annotation)
    return chosen


def _github_command(annotation: Annotation) -> str:
    file = _github_property(annotation.path)
    title = _github_property(f"memobank {annotation.code}")
    message = _github_message(_in_full(annotation, annotation.excerpts))
    return f"::{annotation.level} file={file},line={annotation.line},title={title}::{message}"


def _github_message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _github_property(text: str) -> str:
    """GitHub has escapes for the two usual line breaks. `one_line` takes care of the others."""
    return one_line(_github_message(text)).replace(":", "%3A").replace(",", "%2C")


def markdown_summary(report: Report, remark: str = "") -> str:
    """One table for each topic, worst first."""
    lines = ["## memobank"]
    for note in _notes(report):
        lines += ["", f"> {_prose(note)}"]
    if remark:
        lines += ["", _prose(one_line(remark))]
    found = _worst_first(_annotations(report, start=report.root))
    if not found:
        lines += ["", "No findings."]

    size = len("\n".join(lines).encode(errors="replace"))
    topic = ""
    common_steps = _common_steps(found)
    for number, annotation in enumerate(found):
        heading = []
        common = common_steps.get(annotation.topic, ())
        if annotation.topic != topic:
            advice = [line for step in common for line in (f"Next: {_markdown_step(step)}", "")]
            heading = ["", f"### {HEADINGS[annotation.topic]}", "", *advice, *TABLE_HEADER]
        text = "\n".join([*heading, _table_row(annotation._replace(steps=()) if common else annotation)])
        size += len(text.encode(errors="replace")) + 1
        if size > MOST_BYTES:
            lines += [
                "",
                f"There was no room for {plural(len(found) - number, 'more finding')}. `--json` has all.",
            ]
            break
        lines.append(text)
        topic = annotation.topic
    return "\n".join(lines)


def _common_steps(found: list[Annotation]) -> dict[str, tuple[Step, ...]]:
    """Where all the rows of a table have the same steps, those are said once."""
    by_topic: dict[str, list[tuple[Step, ...]]] = {}
    for annotation in found:
        by_topic.setdefault(annotation.topic, []).append(annotation.steps)
    return {topic: rows[0] for topic, rows in by_topic.items() if len(rows) > 1 and len(set(rows)) == 1}


def _markdown_step(step: Step) -> str:
    words = _prose(one_line(step.words))
    return f"{words}: {_code_span(step.to_paste)}" if step.to_paste else words


def _table_row(annotation: Annotation) -> str:
    pieces = [_prose(annotation.message), *map(_code_span, annotation.excerpts)]
    if annotation.owner:
        pieces.append(f"owner: {_code_span(annotation.owner)}")
    pieces += map(_markdown_step, annotation.steps)
    place = _code_span(f"{annotation.path}:{annotation.line}")
    return f"| {annotation.code} | {place} | {'<br>'.join(pieces)} |"


def _code_span(text: str) -> str:
    """Code that can stand in a table's cell."""
    return code_span(" ".join(text.splitlines()).replace("|", "\\|"))


def _prose(text: str) -> str:
    """Keep our own code spans as Markdown, and escape everything else."""
    pieces = []
    for number, piece in enumerate(CODE_SPAN.split(text)):
        is_code = number % 2 == 1
        if is_code:
            pieces.append(_code_span(piece))
        else:
            pieces.append(MARKUP_CHARACTER.sub(r"\\\g<0>", piece))
    return "<br>".join("".join(pieces).splitlines())


def sarif_log(report: Report) -> dict[str, object]:
    """SARIF 2.1.0, which code scanning tools read."""
    found = [each for each in _annotations(report, start=report.repository) if each.topic != "reviewed"]
    remarks = _notes(report)
    if len(found) > MOST_RESULTS:
        remarks.append(
            f"only the worst {MOST_RESULTS:,} of {len(found):,} findings are given; `--json` has all"
        )
        found = _worst_first(found)[:MOST_RESULTS]

    rules = [_sarif_rule(code) for code in sorted({annotation.code for annotation in found})]
    driver = {"name": "memobank", "version": __version__, "rules": rules}
    notifications = [{"level": "warning", "message": _sarif_message(remark)} for remark in remarks]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_sarif_result(annotation) for annotation in found],
    }
    return {"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_rule(code: str) -> dict[str, object]:
    of_validation = (f"A document has the problem {code}", "The message gives the cause and the fix.")
    meaning, advice = DESCRIPTIONS.get(code, of_validation)
    return {
        "id": code,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"{meaning}. {advice}"},
        "help": {"text": advice},
    }


def _sarif_result(annotation: Annotation) -> dict[str, object]:
    region: dict[str, object] = {"startLine": annotation.line}
    if annotation.topic in ("violation", "reminder"):
        region["snippet"] = {"text": annotation.excerpts[0]}  # in a message, `a[i](x)` would be a link
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(annotation.path)), "uriBaseId": "%SRCROOT%"},
        "region": region,
    }
    return {
        "ruleId": annotation.code,
        "level": "note" if annotation.level == "notice" else annotation.level,
        "message": _sarif_message(_in_full(annotation)),
        "locations": [{"physicalLocation": location}],
    }


def _sarif_message(text: str) -> dict[str, str]:
    """SARIF reads `{0}` as a placeholder, and `[a](b)` as a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def code_quality_report(report: Report) -> list[dict[str, object]]:
    """GitLab's Code Quality report. It has no place for notes, so each is an issue of the top folder."""
    notes = [Annotation("unknown", "warning", "note", ".", 1, note) for note in _notes(report)]
    seen: Counter[str] = Counter()
    issues: list[dict[str, object]] = []
    for annotation in [*notes, *_annotations(report, start=report.repository)]:
        # GitLab finds the new issues by their fingerprints, so one must not change when its line moves.
        words = re.sub(LINE_NUMBER, "", "\n".join([annotation.message, *annotation.excerpts]))
        identity = ascii((annotation.code, annotation.path, words))
        seen[identity] += 1
        issues.append(
            {
                "description": _in_full(annotation, annotation.excerpts),
                "check_name": f"memobank {annotation.code}",
                "fingerprint": digest(f"{identity} {seen[identity]}".encode()),
                "severity": GITLAB_SEVERITIES[annotation.level],
                "location": {"path": annotation.path, "lines": {"begin": annotation.line}},
            }
        )
    return issues


def _annotations(report: Report, start: str) -> list[Annotation]:
    """List the report's findings, with paths from the folder `start`."""
    # Coverage can have thousands of findings, so they come after the others.
    findings = sorted(report.findings(), key=lambda finding: finding.code == "uncovered")
    if report.mode != "all":  # reminders are for changes: a whole tree would have thousands
        findings += report.reminders()
    found = [_annotation(finding, report, start) for finding in findings]
    for allowed in report.allowed():
        message = one_line(f"an exception to the check {allowed.check_id}: {allowed.reason}")
        path = paths.relative(allowed.path, start)
        owner = one_line(report.owners.get(allowed.rule_path, ""))
        found.append(Annotation("allowed", "notice", "allowed", path, allowed.line, message, owner=owner))
    return found


def _worst_first(found: list[Annotation]) -> list[Annotation]:
    topics = list(HEADINGS)
    return sorted(found, key=lambda annotation: topics.index(annotation.topic))


def _in_full(annotation: Annotation, excerpts: tuple[str, ...] = ()) -> str:
    owner = [f"owner: {annotation.owner}"] if annotation.owner else []
    steps = [one_line(step.as_text()) for step in annotation.steps]
    return "\n".join([annotation.message, *owner, *excerpts, *steps])


def _notes(report: Report) -> list[str]:
    """List what could not be checked, each thing as one line."""
    return [one_line(note) for note in report.notes()]


def _annotation(finding: Finding, report: Report, start: str) -> Annotation:
    lines = [finding.message, *(detail.message for detail in finding.details)]
    excerpts: list[str] = []
    if isinstance(finding.facts, Violation):
        excerpts.append(finding.facts.shown_text)
    elif isinstance(finding.facts, DriftFacts):
        touches = finding.facts.touched[:TOUCHES_SHOWN]
        lines += dict.fromkeys(f"line {touch.line} says: {touch.rule}" for touch in touches if touch.rule)
        for touch in touches:
            excerpts += [f"{report.shown(touch.path)}:{touch.code_line}: {code}" for code in touch.code]

    return Annotation(
        topic=topic_of(finding),
        level="notice" if finding.code in NOTICE_CODES else finding.level,
        code=finding.code,
        path=paths.relative(finding.path, start),
        line=(finding.details[0].line if finding.details else finding.line) or 1,
        message="\n".join(map(one_line, lines)),
        excerpts=tuple(map(one_line, dict.fromkeys(excerpts))),
        owner=one_line(report.owner_of(finding)),
        steps=finding.steps,
    )
