"""Check that installing memobank needs no compiler on the platforms that the README names. Needs uv.

pip and uv take the newest version of each dependency, even one that they must compile. So this resolves
twice, freely and with wheels only. A version that only the first picks has no wheel.
"""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

PYPROJECT = Path(__file__).parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST_MACOS = "13.0"
PLATFORMS = (
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "aarch64-manylinux_2_28",
    "x86_64-manylinux_2_28",
)


def main() -> int:
    has_failed = False
    for platform, python in product(PLATFORMS, PYTHONS):
        compiled = picks(platform, python) - picks(platform, python, "--only-binary=:all:")
        verdict = f"no wheel for {', '.join(sorted(compiled))}" if compiled else "ok"
        print(f"{platform}, Python {python}: {verdict}", flush=True)
        has_failed |= bool(compiled)
    return int(has_failed)


def picks(platform: str, python: str, *options: str) -> set[str]:
    """Each is `name==version`. If uv finds no solution, it says why and this raises."""
    target = [f"--python-platform={platform}", f"--python-version={python}"]
    done = subprocess.run(
        ["uv", "pip", "compile", PYPROJECT, "--quiet", "--no-header", "--no-annotate", *target, *options],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return set(done.stdout.split())


if __name__ == "__main__":
    sys.exit(main())
