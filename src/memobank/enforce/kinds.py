"""The kinds of check. `KINDS`, at the end, has one entry for each.

A kind reads the value of its key into a criterion. That is a named tuple of plain data, so it can be cached.
The hook loads this file, so RE2 and the parsers are imported only where a kind uses them.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.globs import Globs, compile_globs, has_wildcard
from memobank.base.text import plural
from memobank.base.tuples import NamedTuple
from memobank.git.listing import FileChange
from memobank.languages.patterns.imports import IMPORT_SYNTAXES, imports_of, names_of
from memobank.languages.patterns.syntaxes import BY_NAME, Code, Hit, Syntax, as_files, is_written_in
from memobank.languages.patterns.words import Alternatives, words_of_expression

if TYPE_CHECKING:
    from memobank.languages.patterns.search import SyntaxSearch

WHOLE_FILE = 0  # the line of a hit that is about the file as a whole
MOST_EXAMPLE_FOLDERS = 8
COMMENT = r"(?m)^[ \t]*+(/\*(?s:.*?)(\*/|\Z)|(#(?![\[!])|--).*)|(?<!\S)//.*"
# In other languages, a string can name a test: `it("adds up", ...)`.
NAMED_BY_DECLARATION_ALONE = ("py", "rs")

# What a criterion judges: each governed file, one file that it names, a change, a shell command, or
# an agent's work as a whole.
Subject = Literal["files", "named file", "change", "command", "work"]

# Lists the files of a whole change that some globs match.
ChangesTo = Callable[[Globs], Sequence[FileChange]]


class TextCriterion(Protocol):
    """Judges the text of a file."""

    def reads(self, path: str) -> bool:
        """Whether a file with this name is in the check's language."""

    def may_fire(self, code: Code) -> bool:
        """A quick look that parses nothing. It must be true whenever `hits` would find something."""

    def hits(self, code: Code) -> list[Hit]: ...


class NamedFileCriterion(TextCriterion, Protocol):
    """Judges the text of the one file that it names."""

    @property
    def path(self) -> str: ...

    @property
    def written(self) -> str:
        """Its value, as the document has it."""


class ChangeCriterion(Protocol):
    """Judges which files a change touches."""

    def violations(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        """Give the path of each violation, and what is wrong there."""


class CommandCriterion(Protocol):
    """Judges a shell command of an agent."""

    @property
    def expression(self) -> str: ...


Criterion = TextCriterion | ChangeCriterion | CommandCriterion


class Setting(NamedTuple):
    """The value of a kind's key, such as the pattern after `forbid:`, and what we need to read it."""

    value: object
    language: Syntax | None
    base: str  # the folder where the document's paths start
    slice_root: str
    compile_globs: Callable[[list[str]], Globs]  # in the dialect of the document
    files: Globs  # what the check covers, or a little more
    multiline: bool

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise MemobankError("it takes one text; put that in single quotes")
        return self.value.removesuffix("\n")  # YAML's `|` adds one

    def expression(self) -> str:
        from memobank.base import regex

        regex.require_valid(self.text())
        return self.text()

    def search(self) -> SyntaxSearch:
        from memobank.languages.patterns.search import syntax_search

        assert self.language
        return syntax_search(self.value, self.language)

    @property
    def language_name(self) -> str:
        return self.language.name if self.language else ""

    def texts(self) -> list[str]:
        return texts_of(self.value)


class Kind(NamedTuple):
    """All that the rest of memobank knows about a kind of check."""

    subject: Subject
    read: Callable[[Setting], Criterion]
    # Whether a criterion fires on an example. A kind without this takes no examples.
    fires_on: Callable[[Any, str], bool] | None = None
    needs_example: bool = True
    language: Literal["needed", "optional", "unused"] = "unused"
    takes_multiline: bool = False
    # If false, the path alone decides. So it also judges a file that is binary, too large or out of reach.
    needs_content: bool = True
    # What `validate` should say about a criterion whose own globs lead nowhere. Empty if all is well.
    glob_warning: Callable[[Any], str] | None = None
    # It also judges scripts inside other files: a Vue component, a notebook, or a file with a shebang.
    sees_scripts: bool = False
    # What it finds also depends on the file's `Surroundings`.
    resolves_imports: bool = False
    advice: str = ""  # how to fix a violation, where that is not obvious
    exception_place: str = "above that line"  # where a comment allows one

    # The rest is about the agent hook.
    # If set, the hook denies an edit of a merged file with this reason. The violation stays with the
    # path when the file is renamed, and restoring the file is not a new violation.
    edit_denial: str = ""
    # A later tool call can meet or break the rule, as by editing the changelog. So the agent is told once,
    # and the file is judged again when the agent stops, even if all was well at first.
    needs_follow_up: bool = False
    # Measures a file's text. An agent that adds to a file which already broke the check is reminded.
    size_of: Callable[[str], int] | None = None


def texts_of(value: object) -> list[str]:
    """Read one text, or a list of texts."""
    items = value if isinstance(value, list) else [value]
    if not items or not all(isinstance(item, str) and item.strip() for item in items):
        raise MemobankError("it takes a text or a list of texts; put each in single quotes")
    return [str(item) for item in items]


class Forbid(NamedTuple):
    """`forbid`: code that matches an ast-grep pattern or rule."""

    search: SyntaxSearch

    def reads(self, path: str) -> bool:
        return self.search.reads(path)

    def may_fire(self, code: Code) -> bool:
        return self.search.may_match(code)

    def hits(self, code: Code) -> list[Hit]:
        return self.search.hits(code)

    def fires_on(self, example: str) -> bool:
        return self.search.is_in_example(example)


def _read_forbid(setting: Setting) -> Forbid:
    return Forbid(setting.search())


class Require(NamedTuple):
    """`require`: a file in which nothing matches an ast-grep pattern or rule."""

    search: SyntaxSearch
    complaint: str

    def reads(self, path: str) -> bool:
        return self.search.reads(path)

    def may_fire(self, code: Code) -> bool:
        return True

    def hits(self, code: Code) -> list[Hit]:
        if self.search.hits(code):
            return []
        return [Hit(WHOLE_FILE, self.complaint)]

    def fires_on(self, example: str) -> bool:
        return not self.search.is_in_example(example)


def _read_require(setting: Setting) -> Require:
    wanted = setting.value if isinstance(setting.value, str) else "the check's rule"
    return Require(setting.search(), f"nothing matches {wanted.strip()}")


class ForbidRegex(NamedTuple):
    """`forbid_regex`: a line that matches a regular expression, or with `multiline` several."""

    expression: str
    language: str  # empty for any text file
    multiline: bool
    words: Alternatives

    def reads(self, path: str) -> bool:
        return not self.language or is_written_in(path, self.language)

    def may_fire(self, code: Code) -> bool:
        if not code.words.holds(self.words):
            return False  # most checks end here, and their expressions are never compiled
        from memobank.base import regex

        is_found = regex.is_found if self.multiline else regex.is_in_a_line
        return is_found(self.expression, code.text)

    def hits(self, code: Code) -> list[Hit]:
        spans = self._spans_in(code.text)
        return [Hit(first, "\n".join(code.lines[first - 1 : last]).strip()) for first, last in spans]

    def fires_on(self, example: str) -> bool:
        return bool(self._spans_in(example))

    def _spans_in(self, text: str) -> list[tuple[int, int]]:
        from memobank.base import regex

        if self.multiline:
            return regex.matching_spans(self.expression, text)
        return [(number, number) for number in regex.matching_lines(self.expression, text)]


def _read_forbid_regex(setting: Setting) -> ForbidRegex:
    expression = setting.expression()
    return ForbidRegex(expression, setting.language_name, setting.multiline, words_of_expression(expression))


class RequireRegex(NamedTuple):
    """`require_regex`: a file in which nothing matches a regular expression."""

    expression: str
    language: str  # empty for any text file

    def reads(self, path: str) -> bool:
        return not self.language or is_written_in(path, self.language)

    def may_fire(self, code: Code) -> bool:
        return self.fires_on(code.text)

    def hits(self, code: Code) -> list[Hit]:
        if self.fires_on(code.text):
            return [Hit(WHOLE_FILE, f"nothing matches {self.expression}")]
        return []

    def fires_on(self, example: str) -> bool:
        from memobank.base import regex

        return not regex.is_found(self.expression, example)


def _read_require_regex(setting: Setting) -> RequireRegex:
    return RequireRegex(setting.expression(), setting.language_name)


class ForbidImport(NamedTuple):
    """`forbid_import`: an import of a module that a glob matches, or of anything below it."""

    modules: dict[str, Globs]  # for each language, with `/` between the parts of a name
    bases: tuple[str, ...]  # a module's path may start at any of these
    example_folders: tuple[str, ...]  # where a relative import in an example may start

    def reads(self, path: str) -> bool:
        return any(is_written_in(path, language) for language in self.modules)

    def may_fire(self, code: Code) -> bool:
        return any(self._may_import(code, language) for language in self.modules)

    def hits(self, code: Code) -> list[Hit]:
        for language, forbidden in self.modules.items():
            if self._may_import(code, language):
                return self._hits_in(code, language, forbidden)
        return []

    def fires_on(self, example: str) -> bool:
        for language, forbidden in self.modules.items():
            for folder in self.example_folders:
                files = as_files(example, BY_NAME[language], f"{folder}/example")
                if any(self._hits_in(file, language, forbidden) for file in files):
                    return True
        return False

    def _hits_in(self, code: Code, language: str, forbidden: Globs) -> list[Hit]:
        hits = {}
        for number, hit, module in imports_of(code, BY_NAME[language]):
            names = [f"/{name}" for name in names_of(module, language, code, self.bases)]
            unmatched = [name for name in names if not forbidden.matches(name)]
            # An import has several names, such as its alias and its path. A `!` glob for any one allows it.
            is_excluded = any(glob.matches(name) for glob in forbidden.excludes for name in unmatched)
            if unmatched != names and not is_excluded:
                hits[number] = hit
        return sorted(hits.values(), key=lambda hit: hit.line)

    def _may_import(self, code: Code, language: str) -> bool:
        """To import `app.db`, a file must have the word `db` in its text, its own path or an alias."""
        if not is_written_in(code.path, language):
            return False
        for pattern in self.modules[language].includes:
            parts = [part for part in (*pattern.prefix.split("/"), *pattern.rest) if not has_wildcard(part)]
            word = parts[-1].removeprefix("node:").partition(".")[0]
            if word in code.text or word in code.path:
                return True
            if code.aliases and code.aliases.may_lead_to(word, code.text):
                return True
        return False


def _read_forbid_import(setting: Setting) -> ForbidImport:
    # C++ covers the files of C too, and TypeScript those of JavaScript.
    languages = [name for name in IMPORT_SYNTAXES if name not in ("c", "javascript")]
    if setting.language:
        languages = [setting.language.name]
        if setting.language.name not in IMPORT_SYNTAXES:
            raise MemobankError(f"we do not read the imports of {languages[0]}; use `forbid` instead")

    modules = {name: _module_globs(setting.texts(), IMPORT_SYNTAXES[name].separator) for name in languages}
    if not all(globs.includes for globs in modules.values()):
        raise MemobankError("every glob excludes; add one such as `**` to exclude from")

    folders = []
    for pattern in setting.files.includes[:MOST_EXAMPLE_FOLDERS]:
        is_file = not pattern.rest and os.path.splitext(pattern.prefix)[1]
        folders.append(paths.parent(pattern.prefix) if is_file else pattern.prefix)
    return ForbidImport(modules, (setting.base, setting.slice_root), tuple(dict.fromkeys(folders)))


def _module_globs(written: list[str], separator: str) -> Globs:
    globs = []
    for glob in written:
        glob = glob.replace(separator, "/").rstrip("/")
        if glob.endswith("/**"):
            glob = glob.removesuffix("/**")  # `import "src/db"` loads a file below that folder
        globs += [glob, f"{glob}/**"]
    return compile_globs("", globs)


class MaxLines(NamedTuple):
    """`max_lines`: a file that has more lines."""

    limit: int
    language: str  # empty for any text file

    def reads(self, path: str) -> bool:
        return not self.language or is_written_in(path, self.language)

    def may_fire(self, code: Code) -> bool:
        return _count_lines(code.text) > self.limit

    def hits(self, code: Code) -> list[Hit]:
        count = _count_lines(code.text)
        if count <= self.limit:
            return []
        return [Hit(WHOLE_FILE, f"it has {count:,} lines, and the limit is {self.limit:,}")]


def _read_max_lines(setting: Setting) -> MaxLines:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", str(setting.value)):
        raise MemobankError("it takes a whole number above 0; write it like `max_lines: 500`")
    return MaxLines(int(str(setting.value)), setting.language_name)


def _count_lines(text: str) -> int:
    return text.removesuffix("\n").count("\n") + 1 if text else 0


class ForbidPath(NamedTuple):
    """`forbid_path`: a file at a path that some globs match."""

    forbidden: Globs
    base: str  # where the path of an example starts

    def reads(self, path: str) -> bool:
        return True

    def may_fire(self, code: Code) -> bool:
        return self.forbidden.matches(code.path)

    def hits(self, code: Code) -> list[Hit]:
        pattern = self.forbidden.best(code.path)
        return [Hit(WHOLE_FILE, f"its path matches {pattern.typed}")] if pattern else []

    def fires_on(self, example: str) -> bool:
        return self.forbidden.matches(paths.join(self.base, example.strip()))


def _read_forbid_path(setting: Setting) -> ForbidPath:
    forbidden = setting.compile_globs(setting.texts())
    if not forbidden.includes:
        raise MemobankError("every glob excludes; add one such as `**` to exclude from")
    return ForbidPath(forbidden, setting.base)


class NamedTest(NamedTuple):
    """`test`: the test that enforces a rule is gone. The test is only looked for, and never run."""

    path: str
    name: str
    written: str

    def reads(self, path: str) -> bool:
        return path == self.path

    def may_fire(self, code: Code) -> bool:
        return True

    def hits(self, code: Code) -> list[Hit]:
        if self._is_in(code):
            return []
        return [Hit(WHOLE_FILE, f"the test {self.written} is gone")]

    def _is_in(self, code: Code) -> bool:
        from memobank.languages.compare import declarations

        name = self.name.replace("::", ".")
        declared = declarations(code.path, code.text.encode())
        if declared is not None:
            if any(declaration.is_called(name) for declaration in declared):
                return True
            if paths.extension(code.path) in NAMED_BY_DECLARATION_ALONE:
                return False

        text = re.sub(COMMENT, "", code.text).replace("\\", "")
        if any(f"{quote}{self.name}{quote}" in text for quote in "\"'`"):
            return True
        # Without declarations, as in a file that does not parse, look for the bare word.
        word = re.escape(name.rpartition(".")[2])
        return declared is None and re.search(rf"(?<!\w){word}(?!\w)", text) is not None


def _read_test(setting: Setting) -> NamedTest:
    written = setting.text().strip()
    file, _, name = written.partition("#")
    if not file.strip() or not name.strip():
        raise MemobankError(
            "it takes FILE#name, with no space before `#`; write it like tests/test_a.py#test_b"
        )
    return NamedTest(paths.join(setting.base, file.strip().replace("\\", "/")), name.strip(), written)


class Frozen(NamedTuple):
    """`frozen`: an edit or a deletion of a file that has been merged."""

    def violations(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        found = {}
        for file in governed:
            if file.old is not None:
                found[file.path] = "a frozen file was edited" if file.new else "a frozen file was removed"
        return found


def _read_frozen(setting: Setting) -> Frozen:
    if str(setting.value).lower() not in ("true", "yes"):
        raise MemobankError("its only value is `true`; write that, and name the files under `files`")
    return Frozen()


class ChangesWith(NamedTuple):
    """`changes_with`: a change to the files, with none to a file that goes with them."""

    companions: Globs
    shown: str

    def violations(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        """One missing changelog is one violation, however many files changed."""
        if not governed:
            return {}
        # Deleting the changelog does not count, unless the change only deletes, as with a generated file.
        only_deletes = all(file.new is None for file in governed)
        if any(file.new or only_deletes for file in changes_to(self.companions)):
            return {}
        others = f" with {plural(len(governed) - 1, 'other file')}" if len(governed) > 1 else ""
        return {governed[0].path: f"changed{others}, but {self.shown} did not"}

    def glob_warning(self) -> str:
        # A folder of changesets may be empty for a while, so it is enough that the folder is there.
        if any(map(os.path.exists, self.companions.prefixes())):
            return ""
        return "nothing is where `changes_with` points"


def _read_changes_with(setting: Setting) -> ChangesWith:
    companions = setting.compile_globs(setting.texts())
    if not companions.includes:
        raise MemobankError("every glob excludes; name the files that must change too")
    shown = " or ".join(companions.as_typed())
    if setting.base != setting.slice_root:
        shown += f" (from {paths.relative(setting.base, setting.slice_root)}/)"
    return ChangesWith(companions, shown)


class ForbidCommand(NamedTuple):
    """`forbid_command`: a shell command of an agent that matches a regular expression."""

    expression: str

    def fires_on(self, example: str) -> bool:
        from memobank.base import shell

        return shell.match_in_what_runs(self.expression, example) is not None


def _read_forbid_command(setting: Setting) -> ForbidCommand:
    return ForbidCommand(setting.expression())


class RequireCommand(NamedTuple):
    """`require_command`: a file that an agent has changed, until it runs a command that matches."""

    expression: str

    def violations(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        """Every changed file is a violation. The hook closes them when the agent runs the command."""
        complaint = f"changed, and no command that matches `{self.expression}` has run since"
        return {file.path: complaint for file in governed}

    def fires_on(self, example: str) -> bool:
        from memobank.base import shell

        return not any(shell.runs(command, self.expression) for command in shell.parse(example).commands)


def _read_require_command(setting: Setting) -> RequireCommand:
    if "&&" in setting.text():
        raise MemobankError(
            "it is matched against one command at a time; write a check for each side of `&&`"
        )
    return RequireCommand(setting.expression())


IN_THE_FILE = "in that file"
IN_THE_CHANGE = "on a line of code that this change adds"

KINDS = {
    "changes_with": Kind(
        "change",
        _read_changes_with,
        glob_warning=ChangesWith.glob_warning,
        exception_place=IN_THE_CHANGE,
        needs_follow_up=True,
    ),
    "forbid": Kind("files", _read_forbid, Forbid.fires_on, language="needed", sees_scripts=True),
    "forbid_command": Kind("command", _read_forbid_command, ForbidCommand.fires_on),
    "forbid_import": Kind(
        "files",
        _read_forbid_import,
        ForbidImport.fires_on,
        language="optional",
        sees_scripts=True,
        resolves_imports=True,
    ),
    "forbid_path": Kind(
        "files",
        _read_forbid_path,
        ForbidPath.fires_on,
        needs_example=False,
        needs_content=False,
        advice="Move or rename the file.",
        exception_place=IN_THE_FILE,
    ),
    "forbid_regex": Kind(
        "files",
        _read_forbid_regex,
        ForbidRegex.fires_on,
        language="optional",
        takes_multiline=True,
        sees_scripts=True,
    ),
    "frozen": Kind(
        "change",
        _read_frozen,
        advice="Put the change into a new file, and restore with git any frozen file that has changed.",
        exception_place=IN_THE_CHANGE,
        edit_denial="this file is frozen",
    ),
    "max_lines": Kind(
        "files", _read_max_lines, language="optional", exception_place=IN_THE_FILE, size_of=_count_lines
    ),
    "require": Kind(
        "files",
        _read_require,
        Require.fires_on,
        language="needed",
        sees_scripts=True,
        exception_place=IN_THE_FILE,
    ),
    "require_command": Kind(
        "work",
        _read_require_command,
        RequireCommand.fires_on,
        needs_example=False,
        advice="Run the command now.",
        needs_follow_up=True,
    ),
    "require_regex": Kind(
        "files",
        _read_require_regex,
        RequireRegex.fires_on,
        language="optional",
        sees_scripts=True,
        exception_place=IN_THE_FILE,
    ),
    "test": Kind("named file", _read_test, exception_place=IN_THE_FILE),
}
