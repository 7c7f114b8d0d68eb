"""The commands that bring a document back in step with its code."""

from argparse import Namespace

from memobank.base import cold_work, progress
from memobank.base.errors import MemobankError
from memobank.base.findings import DriftFacts
from memobank.base.text import plural
from memobank.base.writing import Writer
from memobank.cli.commands import Option, command
from memobank.cli.options import add_location, document_name, project_of
from memobank.cli.output import complain, heading, say, say_diff, say_lines, warn
from memobank.documents.registry import Registry
from memobank.drift.findings import steps_for
from memobank.drift.review import (
    Review,
    ReviewDiff,
    ReviewSubject,
    TouchedHunk,
    prepare_review,
    record,
    review_diffs,
    review_subjects,
)

FILES_SHOWN = 10
EXIT_REFUSED = 1
NOTHING_TO_REVIEW = "There is no spec or state document to review. To review a rule file, name its path."


@command(
    "review",
    Option("ids", nargs="*", metavar="ID", help="the documents that you have checked"),
    Option("--all", action="store_true", help="every spec and state document, but no rule file"),
    Option("--diff", action="store_true", help="show the changes beside the rules; write nothing"),
    Option("--keep-date", action="store_true", help="write the lock and leave the document alone"),
    add_location,
)
def _review(args: Namespace) -> int:
    if not args.ids and not args.all:
        raise MemobankError("name the documents to review, or pass --all; `memobank drift` lists them")
    project = project_of(args)
    registry = project.registry()
    names = [document_name(name, args) for name in args.ids]

    if args.diff:
        with progress.shown(), cold_work.forking_allowed():
            diffs = project.read(review_diffs, names, args.all)
        if not diffs:
            say(NOTHING_TO_REVIEW)
        for diff in diffs:
            _print_diff(diff, registry)
        return 0

    with progress.shown(), cold_work.forking_allowed():
        subjects = project.read(review_subjects, names, args.all)
    return _record_reviews(subjects, registry, args.keep_date)


def _record_reviews(subjects: list[ReviewSubject], registry: Registry, keep_date: bool) -> int:
    if not subjects:
        say(NOTHING_TO_REVIEW)
        return 0

    writer = Writer(registry.repositories)
    recorded = 0
    for subject in subjects:
        try:
            review = prepare_review(subject, registry, keep_date)
            record(writer, review)
        except MemobankError as error:
            complain(f"{subject.verdict.document.id} was not reviewed: {error}")
            continue
        recorded += 1
        say_lines(*_summary(review, registry))

    if recorded:
        locks = "lock" if recorded == 1 else "locks"
        say(f"Commit the {locks} in .memobank/reviews with your change.")
    return EXIT_REFUSED if recorded < len(subjects) else 0


def _summary(review: Review, registry: Registry) -> list[str]:
    verdict = review.subject.verdict
    pinned = plural(len(review.subject.files), "file")
    lines = [f"✓ {verdict.document.id}: {pinned} pinned, {len(verdict.changes):,} changed"]
    for change in verdict.changes[:FILES_SHOWN]:
        lines.append(f"    {registry.shown(change.path)}")
    if len(verdict.changes) > FILES_SHOWN:
        lines.append(f"    ... and {len(verdict.changes) - FILES_SHOWN:,} more")
    return lines + [f"  ⚠ {caveat}" for caveat in review.caveats]


def _print_diff(diff: ReviewDiff, registry: Registry) -> None:
    document = diff.verdict.document
    say_lines(heading(f"# {document.id} is {diff.verdict.state} ({registry.shown(document.path)})"), "")
    for detail in diff.finding.details:
        say_lines(f"- {detail.message}")
    if diff.touched:
        _print_touched(diff.touched, registry)
    if diff.verdict.state != "fresh":
        for section in diff.rules:
            say_lines("", heading(f"## {section.name}"), "")
            say(section.body)
    for text in diff.diffs:
        say_diff(f"\n{text}")

    assert isinstance(diff.finding.facts, DriftFacts)
    steps = steps_for([diff.finding.facts], registry.shown(document.path), has_seen_diff=True)
    if steps:
        say_lines("", heading("## Next"), "", *(step.as_text() for step in steps))


def _print_touched(touched: list[TouchedHunk], registry: Registry) -> None:
    say_lines("", heading("## Touched by the change"))
    by_rule: dict[tuple[int, str], list[TouchedHunk]] = {}
    for each in touched:
        by_rule.setdefault((each.touch.line, each.touch.rule), []).append(each)

    hunks_shown = set()
    for (line, rule), group in by_rule.items():
        names = dict.fromkeys(f"`{touch.name}`" for touch, _ in group)
        say_lines("", f"Line {line} cites {', '.join(names)}:")
        if rule:
            say_lines(f"> {rule}")
        for path, code_line, hunk in dict.fromkeys((each.path, each.code_line, hunk) for each, hunk in group):
            place = f"{registry.shown(path)}:{code_line}"
            if (path, hunk) in hunks_shown:
                say_lines(f"{place}, as above")
            else:
                say_lines(place)
                say_diff(hunk or "(this change cannot be shown; read the file)")
                hunks_shown.add((path, hunk))


@command(
    "fix", Option("--dry-run", action="store_true", help="say what would change; write nothing"), add_location
)
def _fix(args: Namespace) -> None:
    from memobank.drift.fix import find_fixes, fixed_document

    project = project_of(args)
    registry = project.registry()
    with progress.shown():
        fixes = project.read(find_fixes)

    writer = Writer(registry.repositories, dry_run=args.dry_run)
    verb = "would change" if args.dry_run else "changed"
    unfixed = []
    for document in fixes.documents:
        name = registry.shown(document.path)
        fixed = fixed_document(document)
        if fixed.done:
            writer.write(document.path, fixed.data, replacing=document.data)
        for rewrite in fixed.done:
            say_lines(f"{name}:{rewrite.line}: {verb} `{rewrite.old}` to `{rewrite.new}`")
        for rewrite in fixed.failed:
            unfixed.append(f"  {name}:{rewrite.line}: change `{rewrite.old}` to `{rewrite.new}` by hand")
        unfixed += [f"  {name}: {detail.message}" for detail in document.unfixed]

    if unfixed:
        say_lines("Could not fix:", *unfixed, "Edit those by hand; `memobank check` tells what is left.")
    if not fixes.documents:
        say("Found nothing to fix.")
    warn(fixes.notes)
