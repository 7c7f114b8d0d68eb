"""Reading a shell command line into simple commands. Nothing is run or expanded."""

import re
from typing import NamedTuple

MOST_TOKENS = 2000
DEEPEST_NESTING = 20

BLANKS_AND_COMMENT = re.compile(r"(?:[^\S\n]|\\\r?\n)*+(?:#[^\n]*+)?")
OPERATOR = re.compile(r"(?P<redirect>(?:\d|&)?[<>][<>|&-]*+)|[;&|]++|[\n()]")
BARE_PART = re.compile(r"""\$'(?:[^'\\]|\\.)*+'|'[^']*+'|\\.|\$(?![('])|[^\s;&|()<>'"\\$]++""", re.DOTALL)
DOUBLE_QUOTED_PART = re.compile(r"""\\.|\$(?!\()|[^"\\$]++""", re.DOTALL)

QUOTED_PART = r"""'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)"""
ASSIGNMENT = r"\w+="
BEFORE_PROGRAM = ("!", "{", "command", "do", "elif", "else", "env", "if", "sudo", "then", "time")
SHELLS = ("bash", "powershell", "pwsh", "sh", "zsh")
SCRIPT_OPTION = r"(?i)-[a-z]*c|-command"

# In `which pytest` and `pip install pytest`, the words after these name a program and do not run it.
RUNS_NO_ARGUMENT = frozenset(
    ": [ [[ awk cat cd chmod cp diff echo egrep export find gh git grep head less ls man mkdir mv pgrep pkill"
    " printf rg rm sed stat tail tee test touch type wc whereis which".split()
)
PACKAGE_ACTIONS = ("add", "i", "install", "remove", "show", "uninstall")
ONLY_ASKS = ("--help", "--version")


class Command(NamedTuple):
    """A simple command, with its words as they are written.

    The start and the end of a subshell are the commands `(` and `)`.
    """

    prefix: list[str]  # keywords and assignments before the program, as in `if A=1 make`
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
        has_script = self.name in SHELLS and len(arguments) > 1 and re.fullmatch(SCRIPT_OPTION, arguments[-2])
        return plain(arguments[-1]) if has_script else ""


class CommandLine(NamedTuple):
    commands: list[Command]  # also those inside `$(...)`, and those that are given to `sh -c`
    is_complete: bool  # false if more may run, as with backticks or an unclosed quote


def parse(text: str) -> CommandLine:
    parser = _Parser(text, depth=0)
    parser.read_commands()
    return CommandLine(parser.commands, parser.is_complete)


def runs(command: Command, expression: str) -> bool:
    """Whether a command runs what a user's regular expression matches, and does not only name it."""
    from memobank.base.regex import match_in_command

    words = [plain(word) for word in command.words]
    is_lookup = command.prefix[-1:] == ["command"] and command.name == "-v"
    if not words or is_lookup or any(word in ONLY_ASKS for word in words):
        return False

    acting = words  # those in which a match may start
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


class _Heredoc(NamedTuple):
    command: Command
    delimiter: str  # as it is written: with quotes, the text is not expanded


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self.commands: list[Command] = []
        self.is_complete = True
        self._text = text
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
        self._take(BLANKS_AND_COMMENT)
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
            elif self._skip('"'):
                self._read_double_quoted()
            elif not self._take(BARE_PART):
                break

        if self._position == start:  # a quote that is never closed, or a backslash at the very end
            self._position += 1
            self.is_complete = False
        word = self._text[start : self._position]
        if "`" in word and "`" in _active_signs(word):
            self.is_complete = False
        return word

    def _read_double_quoted(self) -> None:
        while not self._skip('"'):
            if self._skip("$("):
                self._read_subshell()
            elif not self._take(DOUBLE_QUOTED_PART):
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
        elif not command.words and (word in BEFORE_PROGRAM or re.match(ASSIGNMENT, word)):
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
                self.is_complete = False

    def _read_script(self, text: str) -> None:
        inner = _Parser(text, self._depth + 1)
        inner._tokens = self._tokens
        inner.read_commands()
        self._tokens = inner._tokens
        self.commands += [_new_command("("), *inner.commands, _new_command(")")]
        self.is_complete &= inner.is_complete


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
