"""One version of a file as the checks read it: with the scripts inside it, and its surroundings."""

from functools import cached_property
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.enforce.kinds import WHOLE_FILE, Kind, TextCriterion
from memobank.enforce.occurrences import Occurrence, occurrences_of
from memobank.git.repo import find_top
from memobank.languages.patterns.imports import python_package_of
from memobank.languages.patterns.scripts import HOSTS, Script, Scripts, scripts_in
from memobank.languages.patterns.syntaxes import Code, has_syntax, is_written_in

if TYPE_CHECKING:
    from memobank.languages.patterns.aliases import Aliases, AliasFinder


class SourceFile:
    """Gives each criterion the code that it reads: the file itself, or else the scripts in it."""

    def __init__(self, path: str, text: str, surroundings: "Surroundings | None" = None) -> None:
        self._code = Code(path, text)
        self._is_host = paths.extension(path) in HOSTS
        self._surroundings = surroundings or Surroundings()
        self._surroundings.apply_to(self._code)

    def scripts_for(self, criterion: TextCriterion) -> list[Script]:
        if self._is_read_whole(criterion):
            return [Script(self._code, 0)]
        return [script for script in self._inner.scripts if criterion.reads(script.code.path)]

    def fault_for(self, criterion: TextCriterion, kind: Kind) -> str:
        if not self._is_read_whole(criterion) and self._inner.fault:
            return self._inner.fault
        for code, _ in self.scripts_for(criterion) if kind.resolves_imports else ():
            if code.aliases and (fault := code.aliases.fault_for(code.text)):
                return fault
        return ""

    def occurrences(self, check_id: str, criterion: TextCriterion) -> tuple[Occurrence, ...]:
        if self._is_read_whole(criterion):
            return occurrences_of(check_id, criterion.hits(self._code), self._code)

        hits = []
        lacking = []
        scripts = self.scripts_for(criterion)
        for code, lines_above in scripts:
            for hit in criterion.hits(code):
                if hit.line == WHOLE_FILE:
                    lacking.append(hit)
                else:
                    hits.append(hit._replace(line=hit.line + lines_above))
        if len(lacking) == len(scripts) and not self._inner.fault:  # one script may have what is required
            hits += lacking[:1]
        found = occurrences_of(check_id, hits, self._inner.whole)
        return tuple(each._replace(line=self._inner.line_in_file(each.line)) for each in found)

    def has_code_for(self, criterion: TextCriterion, line: int | None) -> bool:
        scripts = self.scripts_for(criterion)
        if line is None:
            return bool(scripts or self._inner.fault)
        return any(line in self._inner.lines_of(script) for script in scripts)

    def _is_read_whole(self, criterion: TextCriterion) -> bool:
        return not self._is_host or criterion.reads(self._code.path)

    @cached_property
    def _inner(self) -> Scripts:
        inner = scripts_in(self._code)
        for script in inner.scripts:
            self._surroundings.apply_to(script.code)
        return inner


class Surroundings(NamedTuple):
    """What decides where a file's imports lead: its Python package, or the aliases of `tsconfig.json`.

    It is read from the disk, for old versions of the file too. So a change to it makes no violation new.
    """

    package: str = ""
    aliases: "Aliases | None" = None

    @property
    def key(self) -> str:
        """A cached result holds only while this stays the same."""
        return self.package + (self.aliases.digest if self.aliases else "")

    def apply_to(self, code: Code) -> None:
        code.package = self.package
        code.aliases = self.aliases if is_written_in(code.path, "typescript") else None


class SurroundingsFinder:
    """Looks around each file once, for all the checks of one call."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str], Surroundings] = {}
        self._alias_finders: dict[str, AliasFinder] = {}

    def of(self, path: str, slice_root: str) -> Surroundings:
        if (path, slice_root) not in self._found:
            may_be_any = not has_syntax(path)  # such as a Vue component, whose scripts may be in any language
            is_python = may_be_any or is_written_in(path, "python")
            is_typescript = may_be_any or is_written_in(path, "typescript")
            self._found[path, slice_root] = Surroundings(
                python_package_of(path, slice_root) if is_python else "",
                self._aliases_of(path, slice_root) if is_typescript else None,
            )
        return self._found[path, slice_root]

    def _aliases_of(self, path: str, slice_root: str) -> "Aliases":
        from memobank.languages.patterns.aliases import AliasFinder

        if slice_root not in self._alias_finders:
            self._alias_finders[slice_root] = AliasFinder(find_top(slice_root) or slice_root)
        return self._alias_finders[slice_root].of_folder(paths.parent(path))
