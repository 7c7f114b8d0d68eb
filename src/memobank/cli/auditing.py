"""`audit`: what a project's rule files are worth, on one screen. The judging is in audit/summary.py."""

from argparse import Namespace
from collections.abc import Sequence

from memobank.audit.duplicates import DuplicateRow, PlaceRow, differing_parts, shared_by_files
from memobank.audit.summary import Audit, audit, dead_references
from memobank.base import cold_work, progress
from memobank.base.replies import DriftRow
from memobank.base.text import first_few, plural, shortened
from memobank.cli.commands import Option, command
from memobank.cli.options import JSON, add_location, project_of
from memobank.cli.output import heading, say_json, say_lines, warn

# Without --verbose:
SHOWN = 3  # entries of a list
SHOWN_DRIFTED = 2
PLACES_SHOWN = 2
LONGEST_RULE = 70  # characters

Entry = list[str]  # the lines of one entry of a list


@command("audit", Option("--verbose", "-v", action="store_true", help="list everything"), JSON, add_location)
def _audit(args: Namespace) -> None:
    with progress.shown(), cold_work.forking_allowed():
        found, notes, background = project_of(args).read(audit)
    if args.json:
        say_json(found)
    else:
        say_lines(*_Text(found, background, args.verbose).lines(checked_all=not notes))
    if len(notes) > SHOWN and not args.verbose:
        notes[SHOWN - 1 :] = [f"{len(notes) - SHOWN + 1:,} more things were not checked; add --verbose"]
    warn(notes)


class _Text:
    def __init__(self, found: Audit, background: set[str], verbose: bool) -> None:
        self._background = background
        self._found = found
        self._verbose = verbose

    def lines(self, checked_all: bool) -> list[str]:
        faults = [self._unloaded(), self._dead_references(), self._duplicates(), self._dead_in_background()]
        parts = [*faults, self._costs(), self._rules() + self._specs(), self._next()]
        if checked_all and self._found["rules"]["total"] and not any(faults):
            parts.insert(0, ["✓ Every rule file works, no reference is dead, and no rule is written twice"])
        return [line for part in parts if part for line in ("", *part)][1:]

    def _unloaded(self) -> list[str]:
        rows = self._found["unloaded"]
        entries = [[f"{row['path']}: {row['reason']}"] for row in rows]
        return _part(f"✗ Rule files that do not work: {len(rows):,}", self._first(entries, "file"))

    def _dead_references(self) -> list[str]:
        rows = [row for row in self._found["broken"] if row["path"] not in self._background]
        entries = [self._references_of(row) for row in rows]
        return _part(f"✗ Dead references: {_count_of(rows)}", self._first(entries, "file"))

    def _dead_in_background(self) -> list[str]:
        """Records and templates only get a count: no agent obeys them, and an old project has hundreds."""
        rows = [row for row in self._found["broken"] if row["path"] in self._background]
        title = f"Dead references in records and templates: {_count_of(rows)}"
        if rows and not self._verbose:
            return [f"{title} (--verbose)"]
        return _part(title, [line for row in rows for line in self._references_of(row)])

    def _references_of(self, row: DriftRow) -> Entry:
        lines = [f"{row['path']}:{line} {words}" for line, words in dead_references(row)]
        if len(lines) > 1 and not self._verbose:
            return [f"{lines[0]} (and {len(lines) - 1:,} more)"]
        return lines

    def _duplicates(self) -> list[str]:
        rows = self._found["duplicates"]
        drifted = [self._drifted(row) for row in rows if not row["same"]]
        same = [self._same(group) for group in shared_by_files(rows)]
        title = f"⚠ Rules written twice: {len(rows):,}"
        if drifted:
            title += f", of which {plural(len(drifted), 'has', 'have')} drifted apart"
        lines = self._first(drifted, "drifted rule", SHOWN_DRIFTED)
        return _part(
            title, lines + self._first(same, "set", SHOWN_DRIFTED if drifted else SHOWN, " of files")
        )

    def _drifted(self, row: DuplicateRow) -> Entry:
        places = row["places"]
        texts = [place["text"] for place in places]
        if not self._verbose:
            places = [places[0], places[-1]]  # the first and the last always differ
            texts = differing_parts(places[0]["text"], places[1]["text"], LONGEST_RULE)
        first, *others = [f'{_where(place)} "{text}"' for place, text in zip(places, texts, strict=True)]
        return [first, *(f"  but {line}" if not self._verbose else f"  {line}" for line in others)]

    def _same(self, group: Sequence[DuplicateRow]) -> Entry:
        places = group[0]["places"]
        if self._verbose:
            return [f'"{row["places"][0]["text"]}" in {self._places(row["places"])}' for row in group]
        if len(group) == 1:
            return [f'"{shortened(places[0]["text"], LONGEST_RULE)}" in {self._places(places)}']
        return [f"The same {len(group):,} rules in {self._names([place['path'] for place in places])}"]

    def _costs(self) -> list[str]:
        width = max((len(row["client"]) for row in self._found["always_loaded"]), default=0)
        entries = [
            [f"{row['client']:{width}} {row['tokens']:7,}  {self._names(row['paths'])}"]
            for row in self._found["always_loaded"]
        ]
        title = "What it costs: every conversation starts with about this many tokens"
        return _part(title, self._first(entries, "client", SHOWN + 2))

    def _rules(self) -> list[str]:
        rules = self._found["rules"]
        if not rules["total"]:
            return ["Rules: none found. memobank reads AGENTS.md, CLAUDE.md, .cursor/rules and the like."]
        others = {"reminded": rules["reminded"], "skipped": rules["skipped"], "to do": rules["todo"]}
        if rules["todo"] == rules["total"]:
            line = f"Enforced: {plural(rules['total'], 'rule')}, none with a check yet"
        else:
            line = f"Enforced: {rules['checked']:,} of {plural(rules['total'], 'rule')} checked"
            line += "".join(f", {count:,} {state}" for state, count in others.items() if count)
        violations = self._found["violations"]
        return [line, f"✗ {plural(violations, 'violation')}"] if violations else [line]

    def _specs(self) -> list[str]:
        specs = self._found["specs"]
        if not specs["count"]:
            return ["Specs: none. Rule files work without them."]
        files = f"{specs['covered_files']:,} of {plural(specs['source_files'], 'source file')}"
        return [f"Specs: {specs['count']:,}, covering {files}; {specs['stale']:,} stale"]

    def _next(self) -> list[str]:
        return _part("Next", [f"{number}. {step}" for number, step in enumerate(self._found["next"], 1)])

    def _first(self, entries: Sequence[Entry], noun: str, shown: int = SHOWN, of: str = "") -> list[str]:
        hidden = 0 if self._verbose else max(len(entries) - shown, 0)
        lines = [line for entry in entries[: len(entries) - hidden] for line in entry]
        return [*lines, f"… {plural(hidden, f'more {noun}')}{of} (--verbose)"] if hidden else lines

    def _places(self, places: Sequence[PlaceRow]) -> str:
        return self._names([_where(place) for place in places])

    def _names(self, names: Sequence[str]) -> str:
        return first_few(names, len(names) if self._verbose else PLACES_SHOWN)


def _part(title: str, lines: Sequence[str]) -> list[str]:
    return [heading(title), *(f"  {line}" for line in lines)] if lines else []


def _count_of(rows: Sequence[DriftRow]) -> str:
    count = sum(len(row["references"]) for row in rows)
    return f"{count:,} in {len(rows):,} files" if len(rows) > 1 else f"{count:,}"


def _where(place: PlaceRow) -> str:
    return f"{place['path']}:{place['line']}"
