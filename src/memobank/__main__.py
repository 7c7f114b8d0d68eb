"""The `memobank` command."""

import gc
import sys


def main() -> int:
    gc.set_threshold(50_000)  # by default it scans our many small records again and again
    if sys.argv[1:2] == ["agent-hook"]:  # it runs at every read, so it skips the argument parser
        from memobank.hook.main import run as run_hook

        return run_hook(sys.argv[2:])
    from memobank.cli.main import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
