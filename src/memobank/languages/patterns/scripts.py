"""The code in a file whose name does not give its language: a component, a notebook, or a shebang script.

Each script becomes a `Code` of its own, under the file's name with its language's ending added. So whatever
searches files can search scripts, and a relative import starts in the right folder.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.languages.patterns.syntaxes import BY_NAME, KNOWN_ENDINGS, TYPESCRIPT_GRAMMARS, Code

if TYPE_CHECKING:
    from memobank.base.jsonc import JsonNode

# The programs and kernels that are not named after their language or its ending.
ENDING_OF_PROGRAM = {
    **dict.fromkeys(("ash", "dash", "shell"), "sh"),
    **dict.fromkeys(("bun", "deno", "ts-node", "tsx"), "ts"),
    **dict.fromkeys(("ipython", "pipx", "pypy", "pyspark", "uv"), "py"),
    **dict.fromkeys(("node", "nodejs", "zx"), "js"),
    **dict.fromkeys(("runghc", "runhaskell"), "hs"),
    "c#": "cs",
    "jruby": "rb",
    "luajit": "lua",
    "rust-script": "rs",
    "scala-cli": "scala",
}
SHEBANG = "#!"
WORD_OF_SHEBANG = r"(?:-S)?(\S++)"  # `env -S` needs no space before the program

# An attribute may hold `>`, in quotes or in an expression such as `define:vars={{ a: () => 1 }}`.
ATTRIBUTES = r"""(?:[^>"'{]|"[^"]*+"|'[^']*+'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+"""
COMMENT_OR_SCRIPT_TAG = rf"""(?<!["'`])(?:<!--|<script(?=[\s/>])(?P<attributes>{ATTRIBUTES}))"""
ATTRIBUTE = r"""([\w:-]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s/]++))?"""
TYPE_OF_CODE = r"^$|module|script|babel|partytown"  # any other `type` marks data, such as JSON
FRONTMATTER = r"(?s)(?:\s|<!--(?>.*?-->))*+---(.*?)(?:\n[ \t]*+---|\Z)"

CELL_MAGIC = r"\s*+%%(\S++)(.*)"
MAGICS_WITHOUT_CODE = ("cypher", "dot", "julia", "latex", "mermaid", "perl", "powershell", "r", "sql", "svg")
# Strings and comments are matched only to step over them.
MAGIC_OR_STRING = r"""(?mx)
    ^(?P<indent>[ \t]*+)(?:
        (?P<timer>%(?:time|timeit|prun)\b(?:[ \t]++-[nrp][ \t]*+\d++|[ \t]++-\w++)*+[ \t]++)
      | (?P<target>[\w.,\ ]++=[ \t]*+)?(?:!(?!=)|%%?[A-Za-z]\w*+(?!\S)|\?)(?:\\\n|.)*+
      | [\w.]++\?\??[ \t]*+$
    )
  | \#.* | \"{3}(?s:.*?)(?:\"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z) | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?
"""


class Script(NamedTuple):
    code: Code
    lines_above: int  # in the text of its `Scripts`


class Scripts(NamedTuple):
    """The scripts of one file."""

    whole: Code  # the file as its writer sees it: for a notebook, the cells and not the JSON
    scripts: Sequence[Script] = ()
    fault: str = ""  # why some of the code could not be read, and the fix
    file_lines: Sequence[int] = ()  # where each line of `whole` is in the file, if not in the same place

    def line_in_file(self, line: int) -> int:
        return self.file_lines[line - 1] if self.file_lines else line

    def lines_of(self, script: Script) -> range:
        """Give the lines of the file that a script is on."""
        last = script.lines_above + script.code.text.rstrip().count("\n") + 1
        return range(self.line_in_file(script.lines_above + 1), self.line_in_file(last) + 1)


class Host(NamedTuple):
    """A kind of file that holds scripts."""

    read: Callable[[Code], Scripts]
    endings: Collection[str]  # those that its scripts can have


def scripts_in(file: Code) -> Scripts:
    """A file that is plain code has none."""
    host = HOSTS.get(paths.extension(file.path))
    return host.read(file) if host and file.text.strip() else Scripts(file)


def hosts_for(reads: Callable[[str], bool]) -> tuple[str, ...]:
    """List the endings of the files that can hold a script whose name `reads` accepts."""
    wanted = {ending for ending in KNOWN_ENDINGS if reads(f"script.{ending}")}
    return tuple(ending for ending, host in HOSTS.items() if not wanted.isdisjoint(host.endings))


def may_hold_scripts(path: str, start: bytes) -> bool:
    ending = paths.extension(path)
    return ending in HOSTS if ending else start.startswith(SHEBANG.encode())


def _script(file: Code, ending: str, text: str, lines_above: int) -> Script:
    return Script(Code(f"{file.path}.{ending}", text), lines_above)


def _ending_of(program: str) -> str:
    """Find the ending for a language or its interpreter, such as `python3.12`. It is empty if unknown."""
    name = paths.name(program).lower().rstrip("0123456789.")
    if name in BY_NAME:
        return next(iter(BY_NAME[name].grammars))
    return ENDING_OF_PROGRAM.get(name, name if name in KNOWN_ENDINGS else "")


def _read_shebang_script(file: Code) -> Scripts:
    """Use the first program that we know. That skips `env`, its options and a launcher such as `npx`."""
    first_line = file.text.partition("\n")[0]
    if first_line.startswith(SHEBANG):
        for word in re.findall(WORD_OF_SHEBANG, first_line.removeprefix(SHEBANG)):
            ending = _ending_of(word)
            if ending:
                return Scripts(file, [_script(file, ending, file.text, 0)])
    return Scripts(file)


def _read_component(file: Code) -> Scripts:
    """Read Vue and Svelte."""
    return _script_tags(file, 0, "js")


def _read_astro(file: Code) -> Scripts:
    frontmatter = re.match(FRONTMATTER, file.text)
    if frontmatter is None:
        return _script_tags(file, 0, "ts")
    tags = _script_tags(file, frontmatter.end(), "ts")
    return tags._replace(scripts=[_script_between(file, "ts", *frontmatter.span(1)), *tags.scripts])


def _script_tags(file: Code, position: int, usual_ending: str) -> Scripts:
    text = file.text
    scripts: list[Script] = []
    fault = ""
    while tag := re.compile(COMMENT_OR_SCRIPT_TAG).search(text, position):
        written = tag["attributes"]
        closer = "-->" if written is None else ">" if written.endswith("/") else "</script"
        position = text.find(closer, tag.end())
        if position < 0 or (written is not None and not text.startswith(">", tag.end())):
            line = text.count("\n", 0, tag.start()) + 1
            return Scripts(file, scripts, f"the tag or comment on line {line} has no end; close it")
        if closer != "</script":
            continue

        attributes = {name: value.strip("\"'") for name, value in re.findall(ATTRIBUTE, written)}
        language = attributes.get("lang") or usual_ending
        ending = language if language in KNOWN_ENDINGS else _ending_of(language)
        if not ending:
            fault = "the `lang` of its script is not one that we parse; leave it out with `files`"
        elif re.search(TYPE_OF_CODE, attributes.get("type", "")):
            scripts.append(_script_between(file, ending, tag.end() + 1, position))
    return Scripts(file, scripts, fault)


def _script_between(file: Code, ending: str, start: int, end: int) -> Script:
    if file.text.startswith("\n", start):  # so that `\A` finds the script's first line
        start += 1
    return _script(file, ending, file.text[start:end], file.text.count("\n", 0, start))


def _read_notebook(file: Code) -> Scripts:
    from memobank.base import jsonc

    try:
        notebook = jsonc.parse(file.text)
        kernel_ending = _ending_of(_kernel_language(notebook))
        cells = list(_code_cells(notebook, file.text))
    except MemobankError as error:
        place = f" at line {error.line}" if error.line else ""
        return Scripts(file, fault=f"it is {error}{place}; mend it, or save it again with Jupyter")

    scripts = []
    texts = []
    file_lines: list[int] = []
    for text, lines in cells:
        ending = _ending_of_cell(text, kernel_ending)
        script = _script(file, ending, text, len(file_lines))
        if ending == "py":
            script.code.parsed_text = re.sub(MAGIC_OR_STRING, _without_magic, text)
        elif re.match(CELL_MAGIC, text):
            script.code.parsed_text = re.sub(r"%%.*", "", text, count=1)
        if ending:
            scripts.append(script)
        texts.append(f"{text}\n\n")  # an empty line keeps a comment from allowing a match in the next cell
        file_lines += [*lines, lines[-1]]
    return Scripts(Code(file.path, "".join(texts)), scripts, file_lines=file_lines)


def _kernel_language(notebook: "JsonNode") -> str:
    for keys in (("kernelspec", "language"), ("language_info", "name")):
        language = notebook.at("metadata", *keys)
        if language and language.value and isinstance(language.value, str):
            return language.value
    return "python"


def _code_cells(notebook: "JsonNode", json_text: str) -> Iterator[tuple[str, list[int]]]:
    """Yield the text of each code cell, and for each of its lines the line of the file where it starts."""
    cells = notebook.at("cells")
    if cells is None or not isinstance(cells.value, list):
        raise MemobankError("not a notebook of format 4")

    line, counted_to = 1, 0
    for cell in cells.members:
        kind, source = cell.node.at("cell_type"), cell.node.at("source")
        if kind is None or source is None:
            raise MemobankError("a notebook with a cell that lacks `cell_type` or `source`")
        if kind.value != "code":
            continue

        text = ""
        lines: list[int] = []
        for piece in [each.node for each in source.members] if isinstance(source.value, list) else [source]:
            if not isinstance(piece.value, str):
                raise MemobankError("a notebook with a `source` that is not text")
            line += json_text.count("\n", counted_to, piece.start)
            counted_to = piece.start
            if not text or text.endswith("\n"):
                lines[-1:] = [line]  # the last line was empty so far, and starts in this piece
            lines += [line] * piece.value.count("\n")
            text += piece.value.replace("\r\n", "\n")
        if text:
            yield text.encode(errors="replace").decode(), lines  # JSON can hold half of a surrogate pair


def _ending_of_cell(text: str, kernel_ending: str) -> str:
    """A magic such as `%%bash` changes a cell's language. Most others, such as `%%time`, do not."""
    magic = re.match(CELL_MAGIC, text)
    if magic is None:
        return kernel_ending
    name, arguments = magic[1].lower(), magic[2].split()
    if name == "script":
        return next(filter(None, map(_ending_of, arguments)), "")
    if name in ("writefile", "file") and arguments:
        return paths.extension(arguments[-1].strip("\"'"))
    return "" if name in MAGICS_WITHOUT_CODE else _ending_of(name) or kernel_ending


def _without_magic(found: re.Match[str]) -> str:
    """Turn IPython's own syntax into Python with the same lines. What `%time` runs is code, and stays."""
    if found["indent"] is None:
        return found[0]
    if found["timer"]:
        return found["indent"]
    return found["indent"] + (found["target"] or "") + "..." + "\n" * found[0].count("\n")


# By the file's ending.
HOSTS = {
    "": Host(_read_shebang_script, KNOWN_ENDINGS),
    "astro": Host(_read_astro, TYPESCRIPT_GRAMMARS),
    "ipynb": Host(_read_notebook, KNOWN_ENDINGS),
    "svelte": Host(_read_component, TYPESCRIPT_GRAMMARS),
    "vue": Host(_read_component, TYPESCRIPT_GRAMMARS),
}
