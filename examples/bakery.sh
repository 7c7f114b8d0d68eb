#!/bin/sh
# Makes the practice repository of docs/guide.md: some code, a short history, and rule files that have begun to rot.
# It is a script, since rule files in our own tree would count as our rules.
set -eu
folder="${1:?usage: bakery.sh NEW_FOLDER}"
mkdir "$folder"
cd "$folder"
git init --quiet --initial-branch main
git config user.name >/dev/null || git config user.name Baker
git config user.email >/dev/null || git config user.email baker@example.com
mkdir -p src/bakery .cursor/rules

commit() {
  git add --all
  git commit --quiet --message "$1"
}

cat >AGENTS.md <<'END'
# Working on the bakery

- Never call `datetime.now()`: use `clock.now()`, which tests can freeze.
- Never log a customer's phone number.
- Put new prices in `src/bakery/prices.py`.
END
echo '@AGENTS.md' >CLAUDE.md
cat >.cursor/rules/ovens.mdc <<'END'
---
globs: src/ovens/**
---
- Always give temperatures in Celsius.
END
cat >src/bakery/clock.py <<'END'
from datetime import datetime


def now():
    return datetime.now()
END
cat >src/bakery/orders.py <<'END'
from datetime import datetime

from bakery import clock

CUTOFF_HOUR = 18


def can_order(at: datetime):
    return at.hour < CUTOFF_HOUR


def place_order(loaves):
    placed_at = clock.now()
    if not can_order(placed_at):
        raise ValueError("the dough for tomorrow is already mixed")
    return {"loaves": loaves, "placed_at": placed_at}
END
echo 'BREAD = 400' >src/bakery/prices.py
commit "Open the bakery"

for loaf in RYE SPELT BAGEL BRIOCHE CIABATTA FOCACCIA BAGUETTE CHALLAH PRETZEL; do
  echo "$loaf = 450" >>src/bakery/prices.py
  commit "Sell $loaf"
done

cat >src/bakery/receipts.py <<'END'
from datetime import datetime


def receipt(order):
    return f"{order['loaves']} loaves, {datetime.now():%d %B}"
END
commit "Print receipts"

git mv src/bakery/prices.py src/bakery/menu.py
commit "Call the prices a menu"
