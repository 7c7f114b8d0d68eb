"""`memobank benchmark`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memobank.benchmark.run import Benchmark, benchmark
from memobank.cli.findings_text import SHOWN
from memobank.cli.options import Command, add_json, add_location, project_of
from memobank.cli.output import count, say, say_json, table
from memobank.support import progress


def define_benchmark(parser: ArgumentParser) -> Command:
    parser.add_argument("--tasks", metavar="FILE", help="default: the 50 most recently edited source files")
    parser.add_argument("--queries", metavar="FILE", help="searches, each with the ids that it should find")
    add_json(parser)
    add_location(parser)
    return _benchmark


def _benchmark(args: Namespace) -> None:
    with progress.shown():
        report = benchmark(project_of(args), args.tasks, args.queries)
    say_json(report) if args.json else say(*_text(report))


def _text(report: Benchmark) -> Iterator[str]:
    covered = report["covered_tasks"]
    tasks = count(report["total_tasks"], "task")
    yield f"A spec covers {covered:,} of {tasks} ({report['coverage_rate']:.0%})."
    if tokens := report["median_tokens"]:
        reads = f"median {report['median_reads_over_covered']:g}, at most {report['max_reads_over_covered']}"
        yield f"Calls until its rules are in hand: {reads}. Median time: {report['median_ms']:g} ms."
        yield "\nMedian tokens:"
        found = f"finds the spec for {report['grep_found_tasks']} of {covered}"
        rows = [
            ("memobank", f"{tokens:,.0f}", ""),
            ("text search", f"{report['median_grep_tokens']:,.0f}", found),
            ("loading everything", f"{report['corpus_tokens']:,}", ""),
        ]
        yield from table(rows, "  ")
        if report["corpus_tokens"] < tokens:
            yield "\nThis corpus is so small that loading everything is cheaper."
    if search := report["search"]:
        scores = f"MRR@10 {search['mrr']:.2f}, right first time {search['hit_at_1']:.0%}"
        yield f"\nSearch, over {count(search['queries'], 'query', 'queries')}: {scores}."
        yield from _some([f"missed: {query}" for query in search["misses"]])
    yield from (f"⚠ {note}" for note in report["notes"])
    gaps = [f"{row['subproject']}: {row['path']}" for row in report["rows"] if not row["covered"]]
    yield "\nCoverage gaps:" if gaps else "\nNo coverage gaps."
    yield from _some(gaps)


def _some(lines: list[str]) -> Iterator[str]:
    yield from (f"  - {line}" for line in lines[:SHOWN])
    if len(lines) > SHOWN:
        yield f"  ... and {len(lines) - SHOWN:,} more: --json lists them"
