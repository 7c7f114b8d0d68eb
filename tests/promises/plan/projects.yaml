# The steps that build each sample project. The release writes the locks, and git exports the result.
# All days are long past, and reviews use --keep-date, so that no finding depends on today.

# Two slices, every key of the registry, and a document in each state.
shop:
  - run: git init --quiet
  - write:
      .island-slices.json: |
        {
          "$schema": "registry.schema.json",
          "version": 1,
          "island": "shop",
          "slices": [{"name": "umbrella", "root": "."}, {"name": "api", "root": "services/api"}],
          "source_globs": ["src/**"],
          "ignore_globs": ["src/generated/**"],
          "schema": "docs/_meta/header.json",
          "sources": ["cursor", "agents-md"],
          "documents": [{"files": "guides/mail.md", "applies_to": ["src/mail/**"]}],
          "eval": {"benchmark_tasks": "eval.yaml", "gold_queries": "eval.yaml"}
        }
      docs/_meta/header.json: |
        {"properties": {"owner": {"type": "string"}}}
      eval.yaml: |
        tasks:
          - {subproject: api, path: src/refunds.py, intent: allow partial refunds}
          - {subproject: umbrella, path: src/loose/tool.py, intent: tidy up}
        queries:
          - {q: cents, expect: money}
          - {q: zebra, expect: stock}
      docs/specs/money.md: |
        ---
        id: money
        kind: spec
        title: Money is whole cents
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/money/**", "!src/money/scratch.py", "services/api/src/**"]
        subproject: umbrella
        owner: Ann
        tags: [money, core]
        related: [spec:refunds]
        supersedes: [spec:floats]
        team: Café
        ---
        ## Problem
        Totals must agree.

        ## Contract
        Every amount is an integer number of cents. The shop and the payment service each work out totals, and
        the books balance only when both round in the same way. A discount applies once, to the whole basket,
        and never to a single line. Tax comes after the discount, and is rounded once for each rate. A refund
        gives back what was paid, which may be less than the price on the shelf. An amount carries no unit,
        since the shop knows one currency only. A second currency would need every amount to name its own.

        ## Restrictions
        - NEVER use a float.

        ## Open threads
        None.

        ## Code references
        - `src/money/prices.py`
      docs/specs/stock.md: |
        ---
        id: stock
        kind: spec
        title: Stock holds
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/stock/**"]
        tags: [core]
        ---
        ## Contract
        `take_copy` places a hold.

        ## Restrictions
        - NEVER oversell.
      docs/specs/shipping.md: |
        ---
        id: shipping
        kind: spec
        title: Shipping labels
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/shipping/**"]
        ---
        ## Restrictions
        - NEVER print a label twice.

        ## Code references
        - `src/shipping/labels.py`
      docs/specs/search.md: |
        ---
        id: search
        kind: spec
        title: Finding books
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/search/**"]
        ---
        ## Restrictions
        - NEVER scan every book.
      docs/specs/floats.md: |
        ---
        id: floats
        kind: spec
        title: Money as floats
        status: superseded
        last_reviewed: 2020-01-10
        applies_to: ["src/money/**"]
        superseded_by: spec:money
        ---
        ## Contract
        Amounts are floats.
      docs/specs/tooling.md: |
        ---
        id: tooling
        kind: spec
        title: Tooling
        status: draft
        last_reviewed: 2020-01-10
        applies_to: ["src/loose/tool.py"]
        ---
        ## Contract
        To be agreed.
      docs/state/sale.md: |
        ---
        id: sale
        kind: state
        title: The spring sale
        status: active
        last_reviewed: 2020-01-10
        valid_until: 2020-04-01
        applies_to: ["src/sale.py"]
        ---
        ## Now
        Every atlas is half price.
      docs/archive/overselling.md: |
        ---
        id: overselling
        kind: archive
        title: Why we oversold
        status: landed
        date: 2020-01-05
        feature: stock
        produced: [spec:stock]
        sources: [the incident log]
        indexed: false
        ---
        ## Why
        Forty signed copies were sold twice.
      docs/archive/covers.md: |
        ---
        id: covers
        kind: archive
        title: Covers that we gave up
        status: abandoned
        feature: print
        ---
        ## Why
        Signed covers cost too much.
      docs/_terms/term-map.md: |
        ```yaml term-map
        entries:
          - {term: hold, domain: stock, definition: One copy set aside., aliases: [reservation]}
          - {term: hold, domain: payments, definition: An approved amount.}
          - {term: refund, domain: payments, definition: Money returned., aliases: [reimbursement]}
        ```
      services/api/docs/specs/refunds.md: |
        ---
        id: refunds
        kind: spec
        title: Refunds
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/refunds.py#give_back"]
        tags: [money]
        ---
        ## Restrictions
        - A refund MUST NOT exceed its charge.
      guides/mail.md: |
        # Sending mail

        Mail MUST go through the queue.
      .cursor/rules/sql style.mdc: |
        ---
        globs: "*.sql"
        ---
        Write keywords in capitals.
      AGENTS.md: |
        Be brief.
      db/schema.sql: "SELECT 1;\n"
      src/money/prices.py: "def basket_total(prices):\n    return sum(prices)\n"
      src/stock/holds.py: "def take_copy(book):\n    return book\n"
      src/stock/shelves.py: "SHELVES = 1\n"
      src/shipping/labels.py: "WIDTH = 4\nHEIGHT = 6\n"
      src/shipping/rates.py: "RATE = 5\n"
      src/search/find.py: "LIMIT = 10\n"
      src/mail/send.py: "QUEUE = 'mail'\n"
      src/sale.py: "SHARE = 50\n"
      src/loose/tool.py: "STEP = 1\n"
      src/generated/models.py: "MODELS = []\n"
      scripts/deploy.py: "TARGET = 'shop'\n"
      services/api/src/refunds.py: "def give_back(cents):\n    return cents\n"
  - run: git add --all
  - {run: git commit --quiet --message "Open the shop", day: "2020-01-10"}

  # This code changes after its documents' dates, so only a lock can make those documents fresh.
  - write:
      src/money/prices.py: "def basket_total(prices):\n    return int(sum(prices))\n"
      src/stock/shelves.py: "SHELVES = 2\n"
      src/mail/send.py: "QUEUE = 'outbox'\n"
      src/loose/other.py: "OTHER = 1\n"
      services/api/src/refunds.py: "def give_back(cents):\n    return int(cents)\n"
  - run: git add --all
  - {run: git commit --quiet --message "Fix rounding", day: "2020-02-01"}
  - run: memobank review --keep-date money stock shipping refunds guides/mail.md ".cursor/rules/sql style.mdc"
  - run: git add --all
  - {run: git commit --quiet --message "Review the specs", day: "2020-02-02"}
  - run: git tag reviewed

  # `stock` turns stale, `shipping` broken and `search` unknown. `sale` has expired.
  - write:
      src/stock/holds.py: "def take_copy(book, count):\n    return book\n"
      src/loose/other.py: "OTHER = 2\n"
      .memobank/reviews/search.lock: "not a lock\n"
  - run: git mv src/shipping/labels.py src/shipping/stickers.py
  - run: git add --all
  - {run: git commit --quiet --message "Hold several copies", day: "2020-03-01"}

# A rule with a check, an old violation and an exception. A later commit moves a cited file.
checked:
  - run: git init --quiet
  - write:
      .island-slices.json: '{"slices": [{"name": "umbrella", "root": "."}]}'
      docs/specs/clock.md: |
        ---
        id: clock
        kind: spec
        title: The clock
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/**"]
        owner: "@time"
        ---
        ## Restrictions
        - NEVER read the clock directly: call `frozen_now`.
          ```yaml check
          id: no-clock
          language: python
          forbid: datetime.now($$$)
          bad: started = datetime.now()
          good: started = frozen_now()
          ```
        - NEVER force a push.
          ```yaml check
          id: no-force
          forbid_command: '^git push .*--force'
          bad: git push --force
          ```

        ## Code references
        - `src/old.py`
      src/clock.py: "def frozen_now():\n    return 0\n"
      src/old.py: "started = datetime.now()\n"
      src/log.py: "at = datetime.now()  # memobank: allow no-clock: the log shows wall time\n"
  - run: git add --all
  - {run: git commit --quiet --message "Add the clock", day: "2020-01-10"}
  - run: git tag first
  - run: git mv src/old.py src/jobs.py
  - write: {src/clock.py: "def frozen_now():\n    return datetime.now()\n"}
  - run: git add --all
  - {run: git commit --quiet --message "Move the jobs", day: "2020-02-01"}

# Checks files with every key and every kind of check. The second commit breaks each check of files.
ruled:
  - run: git init --quiet
  - write:
      .island-slices.json: '{"slices": [{"name": "umbrella", "root": "."}, {"name": "web", "root": "web"}]}'
      AGENTS.md: |
        # Rules

        - Never print.
        - Never swallow an error.
        - Never import the mailer.
        - Always log in a job.
        - Always name the licence.
        - Keep jobs short.
        - Never commit a backup.
        - Always tell the news of a job.
        - Never edit a migration.
        - Always test the total.
        - Never force a push.
        - Always run the tests.
        - Avoid floats
          for money.
        - Prefer small pull requests.
        - Never guess a `timeout`.
        - Never retry for ever.
      .memobank/checks/rules.yaml: |
        - &python
          id: no-print
          document: AGENTS.md
          rule: Never print.
          level: error
          language: python
          files: [src/**, '!src/cli.py']
          forbid: print($$$)
          bad: [print(1), "print(1, 2)"]
          good: log(1)
        - <<: *python
          id: 1.10
          rule: floats for money
          level: remind
          forbid: {pattern: float($$$), not: {inside: {kind: assert_statement}}}
          bad: float(price)
        - id: no-swallow
          document: AGENTS.md
          rule: swallow an error
          forbid_regex: 'except:\s+pass'
          multiline: true
          bad: "except:\n    pass"
        - {id: no-mailer, document: AGENTS.md, rule: the mailer, language: python, forbid_import: [mail], bad: import mail}
        - {id: logs, document: AGENTS.md, rule: log in a job, language: python, files: src/job.py, require: log($$$), bad: run()}
        - {id: licence, document: AGENTS.md, rule: the licence, files: src/job.py, require_regex: '\A# MIT', bad: run()}
        - {id: short, document: AGENTS.md, rule: jobs short, files: src/job.py, max_lines: 3}
        - {id: no-backup, document: AGENTS.md, rule: a backup, forbid_path: ['**/*.bak', '!old/**']}
        - {id: news, document: AGENTS.md, rule: the news, files: src/job.py, changes_with: NEWS}
        - {id: migrations, document: AGENTS.md, rule: a migration, files: db/**, frozen: true}
        - {id: total, document: AGENTS.md, rule: the total, test: 'tests/test_job.py#test_total'}
        - {id: no-force, document: AGENTS.md, rule: force a push, forbid_command: ^git push .*--force, bad: git push --force}
        - {id: run-tests, document: AGENTS.md, rule: run the tests, files: src/**, require_command: ^pytest}
      .memobank/checks/more/skips.yml: |
        [{"document": "AGENTS.md", "rule": "small pull requests", "skip": "about process"}]
      web/docs/specs/pages.md: |
        ---
        id: pages
        kind: spec
        title: Pages
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/**"]
        ---
        ## Contract
        A page shows its own errors.

        ## Restrictions
        - NEVER raise an alert.
      web/.memobank/checks/pages.yaml: |
        - {id: no-alert, document: pages, rule: an alert, files: src/*.js, forbid_regex: 'alert\(', bad: alert(1)}
      web/src/page.js: "show(1);\n"
      src/job.py: "# MIT\nlog(1)\n"
      src/cli.py: "print(1)\n"
      db/1.sql: "SELECT 1;\n"
      tests/test_job.py: "def test_total():\n    pass\n"
      NEWS: "A job.\n"
  - run: git add --all
  - {run: git commit --quiet --message "Add the rules", day: "2020-01-10"}
  - run: git tag first
  - write:
      web/src/page.js: "alert(1);\n"
      src/job.py: "import mail\ntry:\n    print(float(1))\nexcept:\n    pass\n"
      src/job.bak: "Old.\n"
      db/1.sql: "SELECT 2;\n"
      tests/test_job.py: "def test_other():\n    pass\n"
  - run: git add --all
  - {run: git commit --quiet --message "Break the rules", day: "2020-02-01"}

# All that `init --hooks` writes, with a launcher, for a project that has a hook manager and a client.
set-up:
  - run: git init --quiet
  - write: {CLAUDE.md: "Be brief.\n", .husky/pre-commit: "npm test\n"}
  - run: memobank init --hooks --launcher uvx --from git+https://example.com/memobank@COMMIT
  - run: git add --all
  - run: git commit --quiet --no-verify --message "Set up"

# A spec, and the files that the release exports from it.
exported:
  - run: git init --quiet
  - write:
      src/clock.py: "def frozen_now():\n    return 0\n"
      docs/specs/clock.md: |
        ---
        id: clock
        kind: spec
        title: The clock
        status: active
        applies_to: ["src/**"]
        ---
        ## Restrictions
        - NEVER read the clock directly.
  - run: memobank export claude copilot cursor kiro windsurf
  - run: git add --all
  - run: git commit --quiet --message "Export the rules"

# Only what the release's own `init` and `new` write.
started:
  - run: git init --quiet
  - write: {src/app.py: "APP = 1\n", web/src/page.js: "export const page = 1;\n"}
  - run: memobank init --island started --slice umbrella=. --slice web=web --source-glob "src/**"
  - run: memobank new app --applies-to "src/**"
  - run: memobank new page --kind state --slice web --applies-to "src/**"
  - run: memobank new launch --kind archive
  - run: memobank new basket --kind term
  - run: git add --all
  - run: git commit --quiet --no-verify --message "Start"

# A lock that needs quoting, under a name that needs encoding.
odd-names:
  - run: git init --quiet
  - write:
      docs/specs/odd.md: |
        ---
        id: größe+1
        kind: spec
        title: Odd names
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["**"]
        ---
        ## Restrictions
        - NEVER guess.
  - run: git add --all
  - {run: git commit --quiet --message "Add the spec", day: "2020-01-10"}
  - write:
      "two words.py": "A = 1\n"
      " leading.py": "A = 2\n"
      "trailing.py ": "A = 3\n"
      "\"quoted\".py": "A = 4\n"
      "tab\t.py": "A = 5\n"
      "line\nbreak.py": "A = 6\n"
      "日本語.py": "A = 7\n"
      "#100%.py": "A = 8\n"
  - run: git add --all
  - {run: git commit --quiet --message "Add the code", day: "2020-02-01"}
  - run: memobank review --keep-date docs/specs/odd.md
  - run: git add --all
  - {run: git commit --quiet --message "Review the spec", day: "2020-02-02"}
