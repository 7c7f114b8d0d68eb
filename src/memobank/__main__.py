"""The entry point of the `memobank` command. It imports only the front end that will run."""

import gc
import os
import sys

# With Python's default of 700, the garbage collector scans our many small records again and again.
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def main() -> int:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    if sys.platform == "win32":  # or a library that starts a program by name would look in the project first
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    exit_code = _run(sys.argv[1:])
    if sys.argv[1:2] == ["check"]:  # the git hook
        _exit_at_once(exit_code)
    gc.freeze()  # at exit Python would scan every object several times, which takes a tenth of a hook's time
    return exit_code


def _run(arguments: list[str]) -> int:
    # The agent hook runs each time an agent reads a file, so it does not load the argument parser.
    if arguments and arguments[0] == "agent-hook":
        from memobank.hook.main import run as run_agent_hook

        _exit_at_once(run_agent_hook(arguments[1:]))

    from memobank.cli.main import run

    return run(arguments)


def _exit_at_once(exit_code: int) -> None:
    """Skip Python's clean-up. A hook leaves no file open, and no process that it must stop."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:  # the client may have closed either
        os._exit(exit_code)


if __name__ == "__main__":
    # `python -m` puts the working directory first on the path, so we would import a project's `json.py`.
    # That is also why the top of this file imports only what is built into Python.
    if not sys.flags.safe_path:
        del sys.path[0]
    sys.exit(main())
