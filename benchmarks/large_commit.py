"""Show what the git hook takes for a commit of 1,000 TypeScript files, by their size and their changed lines.

Each file declares a name that the spec cites, so none can be passed over unread.
"""

import shutil
import tempfile
from os import environ
from pathlib import Path

from replay import CLOCKS, timed
from timing import MEMOBANK, isolate, run

FILES = 1000
RUNS = 3
# The functions in each file, and how many of them change.
CASES = ((10, 1), (100, 1), (100, 10), (100, 100))
SPEC = """\
---
id: orders
kind: spec
title: Orders
status: active
applies_to: ['src/**']
---
## Restrictions

- Every price MUST go through `roundPrice()`.
"""
CITED = "export function roundPrice(price: number): number {\n  return Math.round(price);\n}\n"
FUNCTION = """\
export function total{file}_{number}(orders: Order[], limit: number): number {{
  let sum = 0;
  for (const order of orders) {{
    if (order.{field} > limit) {{
      sum += order.price * order.count;
    }}
  }}
  return sum;
}}
"""


def stage_files(root, functions, changed):
    edited = {number * functions // changed for number in range(changed)}
    for file in range(FILES):
        fields = ("weight" if number in edited else "count" for number in range(functions))
        code = [FUNCTION.format(file=file, number=number, field=field) for number, field in enumerate(fields)]
        (root / f"src/part{file}.ts").write_text("\n".join([*code, CITED]))
    run(root, "git", "add", ".")


def measure(root, functions, changed):
    """Give the best milliseconds by each clock. The cache knows all that came before the commit."""
    for folder in ("src", "docs/specs"):
        (root / folder).mkdir(parents=True)
    (root / ".island-slices.json").write_text('{"slices": [{"name": "shop", "root": "."}]}')
    (root / "docs/specs/orders.md").write_text(SPEC)
    run(root, "git", "init", "--quiet")
    stage_files(root, functions, changed=0)
    run(root, MEMOBANK, "review", "orders")
    run(root, "git", "add", ".")
    run(root, "git", "commit", "--quiet", "--message", "Start")
    run(root, MEMOBANK, "check")
    stage_files(root, functions, changed)

    times = {clock: [] for clock in CLOCKS}
    cache = Path(environ["MEMOBANK_CACHE_DIR"])
    before = cache.rename(root.with_suffix(".cache"))
    for _ in range(RUNS):
        shutil.copytree(before, cache)
        said = timed(times, root, MEMOBANK, "check", "--mode", "staged")
        assert "due for a review" in said, said
        shutil.rmtree(cache)
    return {clock: min(times[clock]) for clock in CLOCKS}


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        isolate(home)
        for functions, changed in CASES:
            best = measure(home / f"shop-{functions}-{changed}", functions, changed)
            lines = functions * (FUNCTION.count("\n") + 1)
            times = ", ".join(f"{clock} {milliseconds:,.0f} ms" for clock, milliseconds in best.items())
            print(f"{changed} of {lines:,} lines changed in each file: {times}", flush=True)


if __name__ == "__main__":
    main()
