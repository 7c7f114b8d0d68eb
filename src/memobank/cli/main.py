"""Finds the command, loads only its module, and is the one place where errors become exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module

from memobank import __version__
from memobank.cli.options import Command, Parser
from memobank.cli.output import complain
from memobank.support.errors import MemobankError, suggest

# name: (module, summary). Each module has a function `define_NAME(parser)` that returns the command.
COMMANDS = {
    "context": ("ask", "the rules for some paths, a diff or a question"),
    "resolve": ("ask", "the documents that govern a path"),
    "search": ("ask", "search the documents"),
    "get": ("ask", "one document, or one section of it"),
    "list": ("ask", "list the documents"),
    "term": ("ask", "what a term means"),
    "check": ("loops", "validate, coverage and drift at once"),
    "validate": ("validate", "every problem of the corpus"),
    "coverage": ("loops", "source files that no spec covers"),
    "backlog": ("loops", "the uncovered folders that most want a spec"),
    "drift": ("loops", "specs whose code has moved on"),
    "review": ("review", "record that a spec still matches its code"),
    "init": ("scaffold", "set a project up"),
    "new": ("scaffold", "start a draft document"),
    "brief": ("brief", "the evidence for a first spec of some code"),
    "ui": ("pages", "see coverage and drift in a browser"),
    "report": ("pages", "the same as one HTML file"),
    "benchmark": ("benchmark", "time to context on this project, and search quality"),
    "install": ("install", "set an MCP client up"),
    "doctor": ("doctor", "check the set-up, and say what would mend it"),
    "agent-hook": ("", "what a client's hook runs; it reads an event on stdin"),
    "memory": ("", "what the team has learned and not yet agreed (opt-in)"),
    "serve": ("serve", "the MCP server, on stdio"),
}
MEMORY_COMMANDS = {
    "init": "join a team's store, or give your own a remote",
    "serve": "the memory's MCP server, on stdio",
    "save": "save something learned",
    "search": "search the entries",
    "show": "one entry",
    "why": "the commits and entries behind a file or a line",
    "sync": "pull and push now",
    "status": "the stores, and who is doing what",
    "activity": "what the team did last",
    "profile": "the team's profiles; it makes or changes yours",
    "digest": "save a summary of some commits",
    "duplicates": "entries that say much the same",
    "prune": "delete old retired entries, summaries and messages",
    "export": "write the entries as JSON Lines",
    "import": "read such a file",
    "promote": "start a draft spec from an entry",
}
LOCATION_OPTIONS = ("--root", "--registry", "--federation")


def run(argv: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        code = dispatch("memobank", "Tells a coding agent which specs govern a file.", COMMANDS, argv)
        sys.stdout.flush()
    except MemobankError as error:
        complain(f"error: {error}")
        return error.exit_code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return 0
    except OSError as error:
        complain(
            f"error: {error.filename or 'a file'}: {error.strerror or error}; check it and its permissions"
        )
        return 2
    except UnicodeEncodeError as error:
        complain(f"error: {error.object[-80:]!a} cannot be written in this locale; set PYTHONUTF8=1")
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("MEMOBANK_DEBUG"):
            raise
        complain(
            f"internal error: {error!r}\nRun it again with MEMOBANK_DEBUG=1, and report what that prints."
        )
        return 2
    return code


def dispatch(program: str, about: str, commands: Mapping[str, tuple[str, str]], argv: Sequence[str]) -> int:
    leading = 0
    while argv[leading:] and argv[leading].partition("=")[0] in LOCATION_OPTIONS:
        leading += 1 if "=" in argv[leading] else 2
    name, *rest = [*argv[leading : leading + 1], *argv[:leading], *argv[leading + 1 :]] or [""]
    if name == "--version":
        print(f"memobank {__version__}")
        return 0
    if name in ("", "-h", "--help", "help"):
        rows = "".join(f"  {command:12}{summary}\n" for command, (_, summary) in commands.items())
        usage = f"usage: {program} COMMAND [OPTIONS]\n\n{about}\n\n{rows}\n"
        usage += f"`{program} COMMAND --help` has the options."
        print(usage, file=sys.stdout if name else sys.stderr)
        return 0 if name else 2
    if name not in commands:
        raise MemobankError(f"unknown command {name!r}; {suggest(name, commands, f'see `{program} --help`')}")
    if name == "agent-hook":
        from memobank.hook.main import run as run_hook

        return run_hook(rest)
    if name == "memory":
        inner = {command: ("memory", summary) for command, summary in MEMORY_COMMANDS.items()}
        return dispatch(f"{program} {name}", f"Memory: {commands[name][1]}.", inner, rest)
    module, summary = commands[name]
    define: Callable[[argparse.ArgumentParser], Command]
    define = getattr(import_module(f"memobank.cli.{module}"), f"define_{name}")
    parser = Parser(f"{program} {name}", summary)
    command = define(parser)
    return command(parser.parse_intermixed_args(rest) if "--" not in rest else parser.parse_args(rest)) or 0
