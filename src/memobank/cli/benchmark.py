"""`memobank benchmark`: time to context on this project, and search quality."""

from argparse import Namespace

from memobank.base import progress
from memobank.base.text import plural
from memobank.benchmark.run import AnyDocumentScores, BenchmarkReport, SearchScores, TaskResult, run_benchmark
from memobank.cli.commands import Option, command
from memobank.cli.options import JSON, add_location, project_of
from memobank.cli.output import say_json, say_lines, table

ITEMS_SHOWN = 10


@command(
    "benchmark",
    Option("--tasks", metavar="FILE", help="default: 50 recently edited source files, across the documents"),
    Option("--queries", metavar="FILE", help="searches, each with the ids that it should find"),
    JSON,
    add_location,
)
def _benchmark(args: Namespace) -> None:
    with progress.shown():
        report = run_benchmark(project_of(args), args.tasks, args.queries)
    if args.json:
        say_json(report)
    else:
        _print_text(report)


def _print_text(report: BenchmarkReport) -> None:
    tasks = plural(report["total_tasks"], "task")
    has_other_documents = report["any_document"]["governed_tasks"] > report["covered_tasks"]
    if has_other_documents:
        _print_any_document(report["any_document"], tasks)
    say_lines(f"A spec covers {report['covered_tasks']:,} of {tasks} ({report['coverage_rate']:.0%}).")
    if report["median_tokens"]:
        _print_calls(report)
        _print_tokens(report, report["median_tokens"])
    if report["search"]:
        _print_search(report["search"])
    for note in report["notes"]:
        say_lines(f"⚠ {note}")
    if report["covered_tasks"] or not has_other_documents:
        _print_gaps("Coverage gaps", [row for row in report["rows"] if not row["covered"]])
    else:
        _print_gaps("Gaps in the rules", [row for row in report["rows"] if not row["governed"]])


def _print_any_document(scores: AnyDocumentScores, tasks: str) -> None:
    say_lines(f"A rule file or a spec governs {scores['governed_tasks']:,} of {tasks}.")
    if always_on_only := scores["always_on_only_tasks"]:
        say_lines(
            f"For {always_on_only:,}, there are only always-on rules; `memobank audit` gives their cost."
        )
    if scores["served_tasks"]:
        say_lines(
            f"For {scores['served_tasks']:,}, one call gives rules that are meant for the file."
            f" Median time: {scores['median_ms']:g} ms."
        )
        rows = [
            ("memobank", f"{scores['median_tokens']:,.0f}", "the rules that it chooses"),
            ("reading their documents", f"{scores['median_whole_tokens']:,.0f}", "all of each"),
        ]
        say_lines("", "Median tokens:", *table(rows, indent="  "))
    say_lines("")


def _print_calls(report: BenchmarkReport) -> None:
    calls = f"median {report['median_reads_over_covered']:g}, at most {report['max_reads_over_covered']}"
    say_lines(f"Calls until its rules are in hand: {calls}. Median time: {report['median_ms']:g} ms.")


def _print_tokens(report: BenchmarkReport, median_tokens: float) -> None:
    found = f"finds the spec for {report['grep_found_tasks']} of {report['covered_tasks']}"
    rows = [
        ("memobank", f"{median_tokens:,.0f}", ""),
        ("text search", f"{report['median_grep_tokens']:,.0f}", found),
        ("loading everything", f"{report['corpus_tokens']:,}", ""),
    ]
    say_lines("", "Median tokens:")
    say_lines(*table(rows, indent="  "))
    if report["corpus_tokens"] < median_tokens:
        say_lines("", "This project's documents are so short that loading everything is cheaper.")


def _print_search(search: SearchScores) -> None:
    queries = plural(search["queries"], "query", "queries")
    scores = f"MRR@10 {search['mrr']:.2f}, right first time {search['hit_at_1']:.0%}"
    say_lines("", f"Search, over {queries}: {scores}.")
    _print_first([f"missed: {query}" for query in search["misses"]])


def _print_gaps(title: str, gaps: list[TaskResult]) -> None:
    say_lines("", f"{title}:" if gaps else f"No {title.lower()}.")
    _print_first([f"{row['subproject']}: {row['path']}" for row in gaps])


def _print_first(items: list[str]) -> None:
    for item in items[:ITEMS_SHOWN]:
        say_lines(f"  - {item}")
    if len(items) > ITEMS_SHOWN:
        say_lines(f"  ... and {len(items) - ITEMS_SHOWN:,} more: --json lists them")
