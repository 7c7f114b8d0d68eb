"""Reading a shell command line into simple commands. Nothing is run or expanded."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from memobank.base.tuples import NamedTuple

MOST_TOKENS = 2000
DEEPEST_NESTING = 20

BLANKS_AND_COMMENT = re.compile(r"(?:[^\S\n]|\\\r?\n)*+(?P<comment>#[^\n]*+)?")
OPERATOR = re.compile(r"(?P<redirect>(?:\d|&)?[<>][<>|&-]*+)|[;&|]++|[\n()]")
# The backslash that ends a Windows folder escapes nothing, as in `cd src\; dir` and `cd "a b\" && dir`.
FOLDER_END = r"""(?:"[\w .:\\()-]++(?<=[\w.:)]\\)"|(?<=[\w.:])\\)(?=;\s|;?$| +[;&|])"""
BARE_PART = re.compile(r"""\$'(?:[^'\\]|\\.)*+'|'[^']*+'|\\.|\$(?![('])|[^\s;&|()<>'"\\$]++""", re.DOTALL)
DOUBLE_QUOTED_PART = re.compile(r"""\\.|\$(?!\()|[^"\\$]++""", re.DOTALL)

QUOTED_PART = r"""'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)"""
ASSIGNMENT = r"\w+="
BEFORE_PROGRAM = ("!", "{", "command", "do", "elif", "else", "if", "then", "until", "while")
# Programs that run the rest of their words, each with those of its options that take a value.
WRAPPERS = {
    "env": ("-u", "-C"),
    "exec": ("-a",),
    "nice": (),
    "nohup": (),
    "stdbuf": ("-i", "-o", "-e"),
    "sudo": ("-u", "-g", "--user", "--group"),
    "time": ("-f", "-o"),
    "timeout": ("-s", "--signal"),
    "xargs": ("-I", "-d", "-a"),
}
OPTION_OR_NUMBER = r"-.*|[\d.]+[smhd]?"
SHELLS = ("bash", "powershell", "pwsh", "sh", "zsh")
SCRIPT_OPTION = r"(?i)-[a-z]*c|-command"

# In `which pytest` and `pip install pytest`, the words after these name a program and do not run it.
RUNS_NO_ARGUMENT = frozenset(
    ": [ [[ awk cat cd chmod cp diff echo egrep export find gh git grep head less ls man mkdir mv pgrep pkill"
    " printf rg rm sed stat tail tee test touch type wc whereis which".split()
)
PACKAGE_ACTIONS = ("add", "i", "install", "remove", "show", "uninstall")
ONLY_ASKS = ("--help", "--version")
# With one of these, `find` and `git` do run an argument.
STARTS_COMMAND = ("--exec", "-exec", "-execdir", "-x", "foreach")
RUNS_ITS_INPUT = ("mongosh", "mysql", "psql", "redis-cli", "sqlite3", "ssh")
READS_AS_TEXT = r"[\s;&|(]"  # a word with one of these was quoted, so it is most likely a message


class Command(NamedTuple):
    """A simple command, with its words as they are written.

    The start and the end of a subshell are the commands `(` and `)`.
    """

    prefix: list[str]  # keywords, assignments and wrappers before the program, as in `if A=1 nice make`
    words: list[str]
    inputs: list[str]  # the files after `<`
    outputs: list[str]  # the files after `>` and `>>`
    heredocs: list[str]

    @property
    def name(self) -> str:
        return plain(self.words[0]).rpartition("/")[2].lower().removesuffix(".exe") if self.words else ""

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]

    @property
    def script(self) -> str:
        """The text that it gives to a shell, as in `sh -c`. It is empty if there is none."""
        arguments = self.arguments
        if self.name == "eval":
            return " ".join(map(plain, arguments))
        for option, value in pairwise(arguments) if self.name in SHELLS else ():
            if re.fullmatch(SCRIPT_OPTION, option):
                return plain(value)
        return ""


class CommandLine(NamedTuple):
    commands: list[Command]  # also those inside `$(...)`, and those that are given to `sh -c`
    is_complete: bool  # false if more may run, as with backticks or an unclosed quote
    comments: list[str]


@lru_cache(maxsize=1)  # the hook asks several things about one line
def parse(text: str) -> CommandLine:
    parser = _Parser(text, depth=0)
    parser.read_commands()
    return CommandLine(parser.commands, parser.is_complete, parser.comments)


def match_in_what_runs(expression: str, text: str) -> str | None:
    """Give the part of a command line that a user's regular expression matches, unless it is only mentioned.

    The expression sees the whole line, so that it can span a pipe, and then each command by itself.
    """
    from memobank.base.regex import match_in_command

    line = parse(text)
    # Drop a message or a comment only if it matches on its own. `git commit .*WIP` needs the message.
    mentions = [
        each
        for each in _inert_texts(line)
        if any(match_in_command(expression, form) is not None for form in (each, plain(each)))
    ]
    for reading in _readings(text, line, mentions):
        match = match_in_command(expression, reading)
        if match is not None:
            return match
    return None


def runs(command: Command, expression: str) -> bool:
    """Whether a command runs what a user's regular expression matches, and does not only name it."""
    from memobank.base.regex import match_in_command

    words = [plain(word) for word in command.words]
    is_lookup = command.prefix[-1:] == ["command"] and command.name == "-v"
    if not words or is_lookup or any(word in ONLY_ASKS for word in words):
        return False

    acting = words  # the words in which a match may start: in `pip install pytest`, not the last
    if command.name in RUNS_NO_ARGUMENT or command.script:
        acting = words[:1]
    elif action := next((word for word in words if word in PACKAGE_ACTIONS), None):
        acting = words[: words.index(action) + 1]

    for prefix in ([], command.prefix):
        text = " ".join([*prefix, *words])
        match = match_in_command(expression, text)
        if match is not None and text.find(match) < len(" ".join([*prefix, *acting])):
            return True
    return False


def plain(word: str) -> str:
    """Take the quotes off a word."""
    return re.sub(QUOTED_PART, _unquoted, word, flags=re.DOTALL)


def expands(word: str) -> bool:
    """Whether only a shell could say what a word means."""
    return has_variable(word) or re.search(r"[*?]|^~", _active_signs(word)) is not None


def has_variable(word: str) -> bool:
    """Whether a word takes some of its text from a variable or a command."""
    return re.search(r"[$`]", _active_signs(word)) is not None


def _inert_texts(line: CommandLine) -> Iterator[str]:
    """Yield the comments, messages and heredocs that nothing runs. In doubt, there are none."""
    if not line.is_complete:
        return
    yield from line.comments
    if any(map(_may_run_output, line.commands)):
        return
    for command in line.commands:
        if command.name not in (*SHELLS, *RUNS_ITS_INPUT):
            yield from command.heredocs
        if command.name in ("echo", "printf") and not any(map(has_variable, command.arguments)):
            yield " ".join(command.arguments)
        elif command.name in RUNS_NO_ARGUMENT and not any(word in STARTS_COMMAND for word in command.words):
            yield from (word for word in command.arguments if re.search(READS_AS_TEXT, word))


def _may_run_output(command: Command) -> bool:
    """Whether it may run what another command prints, as in `echo make | sh` and `eval "$(echo make)"`."""
    if command.script:
        return command.script.startswith("$(")
    if command.name in SHELLS:
        return not command.heredocs and all(word.startswith("-") for word in command.arguments)
    return command.name in RUNS_ITS_INPUT and not command.heredocs


def _readings(text: str, line: CommandLine, mentions: list[str]) -> Iterator[str]:
    def without_mentions(written: str) -> str:
        for mention in sorted(mentions, key=len, reverse=True):
            written = written.replace(mention, "''\n" if mention.endswith("\n") else "''", 1)
        return written

    yield without_mentions(text)
    if not line.is_complete:
        yield text.replace("`", "\n")
    for command in line.commands:
        arguments: list[str] = []
        if command.script:
            yield without_mentions(command.script)
        elif command.name not in RUNS_NO_ARGUMENT or " ".join(command.arguments) not in mentions:
            arguments = [plain(word) for word in command.arguments if word not in mentions]
        for start in range(len(command.prefix) + 1) if command.words else ():
            yield " ".join([*command.prefix[start:], plain(command.words[0]).rpartition("/")[2], *arguments])


def _is_before_program(word: str, prefix: list[str]) -> bool:
    if word in BEFORE_PROGRAM or word in WRAPPERS or re.match(ASSIGNMENT, word):
        return True
    wrapper = next((each for each in reversed(prefix) if each in WRAPPERS), None)
    if wrapper is None or prefix[-1] == "command":
        return False
    return prefix[-1] in WRAPPERS[wrapper] or re.fullmatch(OPTION_OR_NUMBER, word) is not None


class _Heredoc(NamedTuple):
    command: Command
    delimiter: str  # as it is written: with quotes, the text is not expanded


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self.commands: list[Command] = []
        self.is_complete = True
        self.comments: list[str] = []
        self._text = text
        self._has_backslash = "\\" in text  # most lines can do without compiling FOLDER_END
        self._position = 0
        self._depth = depth
        self._tokens = 0
        self._heredocs: list[_Heredoc] = []  # those whose text starts after this line

    def read_commands(self, until_bracket: bool = False) -> None:
        command = _new_command()
        redirect = ""
        while self._has_token():
            operator = self._take(OPERATOR)
            if operator is None:
                self._add_word(self._read_word(), redirect, command)
                redirect = ""
            elif operator["redirect"]:
                redirect = operator[0]
            else:
                self._finish(command)
                command, redirect = _new_command(), ""
                if operator[0] == ")" and until_bracket:
                    return
                if operator[0] == "(":
                    self._read_subshell()
                elif operator[0] == "\n":
                    self._read_heredocs()
        self._finish(command)

    def _has_token(self) -> bool:
        skipped = self._take(BLANKS_AND_COMMENT)
        if skipped and skipped["comment"]:
            self.comments.append(skipped["comment"])
        self._tokens += 1
        if self._tokens > MOST_TOKENS or self._depth > DEEPEST_NESTING:
            self._give_up()
        return self._position < len(self._text)

    def _give_up(self) -> None:
        self.is_complete = False
        self._position = len(self._text)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def _skip(self, text: str) -> bool:
        is_next = self._text.startswith(text, self._position)
        if is_next:
            self._position += len(text)
        return is_next

    def _read_subshell(self) -> None:
        self.commands.append(_new_command("("))
        self._depth += 1
        self.read_commands(until_bracket=True)
        self._depth -= 1
        self.commands.append(_new_command(")"))

    def _read_word(self) -> str:
        start = self._position
        while True:
            if self._skip("$("):
                self._read_subshell()
            elif self._has_backslash and self._take(re.compile(FOLDER_END)):
                break
            elif self._skip('"'):
                self._read_double_quoted()
            elif not self._take_part(BARE_PART):
                break

        if self._position == start:  # a quote that is never closed, or a backslash at the very end
            self._position += 1
            self.is_complete = False
        return self._text[start : self._position]

    def _take_part(self, pattern: re.Pattern[str]) -> bool:
        part = self._take(pattern)
        if (
            part
            and "`" in part[0]
            and not (part[0][0] == "\\" or (pattern is BARE_PART and part[0][0] in "$'"))
        ):
            self.is_complete = False
        return part is not None

    def _read_expansions(self) -> None:
        """Read the commands in the text of a heredoc whose delimiter has no quotes."""
        while self._position < len(self._text):
            if self._skip("$("):
                self._read_subshell()
            elif not self._take_part(DOUBLE_QUOTED_PART):
                self._position += 1

    def _read_double_quoted(self) -> None:
        while not self._skip('"'):
            if self._skip("$("):
                self._read_subshell()
            elif not self._take_part(DOUBLE_QUOTED_PART):
                self._give_up()
                return

    def _add_word(self, word: str, redirect: str, command: Command) -> None:
        operator = redirect.lstrip("0123456789&")
        names_descriptor = operator.endswith("&") and word.isdigit()  # as in 2>&1
        if operator in ("<<", "<<-"):
            self._heredocs.append(_Heredoc(command, word))
        elif operator == "<":
            command.inputs.append(word)
        elif ">" in operator and not names_descriptor:
            command.outputs.append(word)
        elif operator:
            return
        elif not command.words and _is_before_program(word, command.prefix):
            command.prefix.append(word)
        else:
            command.words.append(word)

    def _finish(self, command: Command) -> None:
        if not any(command):
            return
        self.commands.append(command)
        if command.script:
            self._read_script(command.script)

    def _read_heredocs(self) -> None:
        heredocs, self._heredocs = self._heredocs, []
        for command, delimiter in heredocs:
            last_line = re.compile(rf"(?m)^\t*+{re.escape(plain(delimiter))}\r?$")
            end = last_line.search(self._text, self._position)
            if end is None:  # it may have been a shift, as in `$((1 << 2))`
                self.is_complete = False
                continue
            text = self._text[self._position : end.start()]
            self._position = end.end()
            command.heredocs.append(text)
            if command.name in SHELLS:
                self._read_script(text)
            elif delimiter == plain(delimiter) and ("$(" in text or "`" in text):
                self._read_script(text, only_expansions=True)

    def _read_script(self, text: str, only_expansions: bool = False) -> None:
        inner = _Parser(text, self._depth + 1)
        inner._tokens = self._tokens
        if only_expansions:
            inner._read_expansions()
        else:
            inner.read_commands()
        self._tokens = inner._tokens
        self.commands += [_new_command("("), *inner.commands, _new_command(")")]
        self.is_complete &= inner.is_complete
        self.comments += inner.comments


def _new_command(*words: str) -> Command:
    return Command([], list(words), [], [], [])


def _active_signs(word: str) -> str:
    """Drop what quotes make literal. In double quotes, variables and commands still expand."""

    def still_active(part: re.Match[str]) -> str:
        return "x" + "".join(sign for sign in "$`" if sign in (part[2] or ""))

    return re.sub(QUOTED_PART, still_active, word, flags=re.DOTALL)


def _unquoted(part: re.Match[str]) -> str:
    in_single_quotes, in_double_quotes, escaped = part.groups()
    if in_double_quotes is not None:
        return in_double_quotes.replace('\\"', '"')
    return in_single_quotes or (escaped or "").replace("\n", "")
