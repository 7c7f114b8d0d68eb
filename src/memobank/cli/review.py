"""`memobank review`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.authoring.review import Review, prepare_reviews, record
from memobank.cli.findings_text import SHOWN
from memobank.cli.options import Command, add_location, document_name, project_of
from memobank.cli.output import complain, count, say
from memobank.support import progress
from memobank.support.errors import MemobankError


def define_review(parser: ArgumentParser) -> Command:
    parser.add_argument("ids", nargs="*", metavar="ID", help="the documents that you have checked")
    parser.add_argument("--all", action="store_true", help="every spec and state document, but no rule file")
    parser.add_argument(
        "--diff", action="store_true", help="show the changes beside the rules; write nothing"
    )
    parser.add_argument(
        "--keep-date", action="store_true", help="write the lock and leave the document alone"
    )
    add_location(parser)
    return _review


def _review(args: Namespace) -> int:
    if not (args.ids or args.all):
        raise MemobankError("name the documents to review, or pass --all; `memobank drift` lists them")
    ids = [document_name(id, args) for id in args.ids]
    with progress.shown():
        reviews = prepare_reviews(project_of(args), ids, args.all, args.keep_date, with_diff=args.diff)
    if args.diff:
        say(*(line for review in reviews for line in _diff_text(review)))
        return 0
    for review in reviews:
        if review.refusal:
            complain(f"{review.finding['id']} was not reviewed: {review.refusal}")
        else:
            record(review)
            say(*_summary(review))
    recorded = sum(not review.refusal for review in reviews)
    if recorded:
        say(f"Commit the {'lock' if recorded == 1 else 'locks'} in .memobank/reviews with your change.")
    elif not reviews:
        say("There is no spec or state document to review.")
    return int(recorded < len(reviews))


def _summary(review: Review) -> Iterator[str]:
    changed = review.finding["changed"]
    yield f"✓ {review.finding['id']}: {count(review.pinned, 'file')} pinned, {len(changed):,} changed"
    yield from (f"    {path}" for path in changed[:SHOWN])
    if len(changed) > SHOWN:
        yield f"    ... and {len(changed) - SHOWN:,} more"
    yield from (f"  ⚠ {caveat}" for caveat in review.caveats)


def _diff_text(review: Review) -> Iterator[str]:
    finding = review.finding
    yield f"# {finding['id']} is {finding['state']} ({finding['path']})\n"
    yield from (f"- {detail['message']}" for detail in finding["details"])
    if finding["state"] != "fresh":
        yield from (f"\n## {section.name}\n\n{section.body}" for section in review.rules)
    yield from (f"\n{diff}" for diff in review.diffs)
