# Recorded from memobank 0.1.0 by tests/promises/record.py.

the registry and the documents:
  project: shop
  closed: [results, uncovered, tags]
  steps:
  - run: memobank list --include-archive --json
    result:
      exit: 0
      json:
        results:
        - id: covers
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Covers that we gave up
          path: docs/archive/covers.md
          status: abandoned
          tags: []
          indexed: false
        - id: floats
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money as floats
          path: docs/specs/floats.md
          status: superseded
          tags: []
          indexed: true
        - id: guides/mail.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Sending mail
          path: guides/mail.md
          status: active
          tags: []
          indexed: true
          source: documents
        - id: money
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money is whole cents
          path: docs/specs/money.md
          status: active
          tags: [money, core]
          indexed: true
        - id: overselling
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Why we oversold
          path: docs/archive/overselling.md
          status: landed
          tags: []
          indexed: false
        - id: refunds
          kind: spec
          subproject: api
          corpus: api
          title: Refunds
          path: services/api/docs/specs/refunds.md
          status: active
          tags: [money]
          indexed: true
        - id: sale
          kind: state
          subproject: umbrella
          corpus: umbrella
          title: The spring sale
          path: docs/state/sale.md
          status: active
          tags: []
          indexed: true
        - id: search
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Finding books
          path: docs/specs/search.md
          status: active
          tags: []
          indexed: true
        - id: shipping
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Shipping labels
          path: docs/specs/shipping.md
          status: active
          tags: []
          indexed: true
        - id: stock
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Stock holds
          path: docs/specs/stock.md
          status: active
          tags: [core]
          indexed: true
        - id: tooling
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Tooling
          path: docs/specs/tooling.md
          status: draft
          tags: []
          indexed: true
        - id: .cursor/rules/sql style.mdc
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: sql style.mdc
          path: .cursor/rules/sql style.mdc
          status: active
          tags: []
          indexed: true
          source: cursor
        - id: AGENTS.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: AGENTS.md
          path: AGENTS.md
          status: active
          tags: []
          indexed: true
          source: agents-md
          always: true
        total: 13
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank get money --json
    result:
      exit: 0
      json:
        id: money
        kind: spec
        subproject: umbrella
        corpus: umbrella
        title: Money is whole cents
        path: docs/specs/money.md
        status: active
        tags: [money, core]
        indexed: true
        frontmatter:
          id: money
          kind: spec
          title: Money is whole cents
          status: active
          last_reviewed: '2020-01-10'
          applies_to: [src/money/**, '!src/money/scratch.py', services/api/src/**]
          subproject: umbrella
          owner: Ann
          tags: [money, core]
          related: ['spec:refunds']
          supersedes: ['spec:floats']
          team: Café
        body: |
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
        freshness: fresh
        partial: false
  - run: memobank get floats --json
    result:
      exit: 0
      json:
        id: floats
        kind: spec
        subproject: umbrella
        corpus: umbrella
        title: Money as floats
        path: docs/specs/floats.md
        status: superseded
        tags: []
        indexed: true
        frontmatter:
          id: floats
          kind: spec
          title: Money as floats
          status: superseded
          last_reviewed: '2020-01-10'
          applies_to: [src/money/**]
          superseded_by: ['spec:money']
        body: |
          ## Contract
          Amounts are floats.
        freshness: unknown
        partial: false
  - run: memobank get sale --json
    result:
      exit: 0
      json:
        id: sale
        kind: state
        subproject: umbrella
        corpus: umbrella
        title: The spring sale
        path: docs/state/sale.md
        status: active
        tags: []
        indexed: true
        frontmatter:
          id: sale
          kind: state
          title: The spring sale
          status: active
          last_reviewed: '2020-01-10'
          valid_until: '2020-04-01'
          applies_to: [src/sale.py]
        body: |
          ## Now
          Every atlas is half price.
        freshness: expired
        partial: false
  - run: memobank get overselling --json
    result:
      exit: 0
      json:
        id: overselling
        kind: archive
        subproject: umbrella
        corpus: umbrella
        title: Why we oversold
        path: docs/archive/overselling.md
        status: landed
        tags: []
        indexed: false
        frontmatter:
          id: overselling
          kind: archive
          title: Why we oversold
          status: landed
          date: '2020-01-05'
          feature: stock
          produced: ['spec:stock']
          sources: [the incident log]
          indexed: false
        body: |
          ## Why
          Forty signed copies were sold twice.
        freshness: unknown
        partial: false
  - run: memobank get guides/mail.md --json
    result:
      exit: 0
      json:
        id: guides/mail.md
        kind: spec
        subproject: umbrella
        corpus: umbrella
        title: Sending mail
        path: guides/mail.md
        status: active
        tags: []
        indexed: true
        source: documents
        frontmatter: {}
        body: |
          # Sending mail

          Mail MUST go through the queue.
        freshness: fresh
        partial: false
  - run: memobank resolve src/money/scratch.py --json
    result:
      exit: 0
      json:
        path: src/money/scratch.py
        results:
        - id: AGENTS.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: AGENTS.md
          path: AGENTS.md
          status: active
          tags: []
          indexed: true
          source: agents-md
          always: true
          matched_glob: '**'
          freshness: fresh
        partial: false
        hint: <varies>
  - run: memobank coverage --json
    result:
      exit: 0
      json:
        uncovered: [src/loose/other.py, src/loose/tool.py]
        source_files: 11
        covered_files: 9
        drafts:
          src/loose/tool.py: [tooling]
        notes: []

what init and new wrote:
  project: started
  steps:
  - run: memobank list --include-archive --json
    result:
      exit: 0
      json:
        results:
        - id: app
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: App
          path: docs/specs/app.md
          status: draft
          tags: []
          indexed: true
        - id: basket
          kind: term
          subproject: umbrella
          corpus: umbrella
          title: Basket
          path: docs/specs/basket.md
          status: draft
          tags: []
          indexed: true
        - id: launch
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Launch
          path: docs/archive/launch.md
          status: landed
          tags: []
          indexed: false
        - id: page
          kind: state
          subproject: web
          corpus: web
          title: Page
          path: web/docs/state/page.md
          status: draft
          tags: []
          indexed: true
        - id: schema-frontmatter-v1
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: The header of a document
          path: docs/specs/schema-frontmatter-v1.md
          status: active
          tags: []
          indexed: true
        - id: AGENTS.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: AGENTS.md  # the release wrongly gave its first subheading, "Specs"
          path: AGENTS.md
          status: active
          tags: []
          indexed: true
          source: agents-md
          always: true
        total: 6
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 5}
        - {slice: web, status: ok, docs: 1}
  - run: memobank validate --json
    result:
      exit: 0
      json:
        problems: []
        documents: 6
  - run: memobank get app --json
    result:
      exit: 0
      json:
        id: app
        kind: spec
        subproject: umbrella
        corpus: umbrella
        title: App
        path: docs/specs/app.md
        status: draft
        tags: []
        indexed: true
        frontmatter:
          id: app
          kind: spec
          title: App
          subproject: umbrella
          status: draft
          last_reviewed: <varies>
          applies_to: [src/**]
          tags: []
          related: []
        body: |
          # App

          ## Problem

          <!-- What goes wrong without this? -->

          ## Contract

          <!-- What can other code rely on? Name functions and types in code spans, but no file paths. -->

          ## Restrictions

          <!-- One MUST or NEVER a bullet, each with its reason. Agents read this section first. -->

          ## Open threads

          <!-- What is undecided, or believed without a source? -->

          ## Code references

          <!-- The main files, as code spans. -->
        freshness: fresh
        partial: false
  - run: memobank new later --applies-to "src/**"
    result: {exit: 0, has_text: true}
  - run: memobank resolve src/app.py --json
    any_order: true
    result:
      exit: 0
      json:
        path: src/app.py
        results:
        - id: app
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: App
          path: docs/specs/app.md
          status: draft
          tags: []
          indexed: true
          matched_glob: src/**
          freshness: fresh
        - id: later
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Later
          path: docs/specs/later.md
          status: draft
          tags: []
          indexed: true
          matched_glob: src/**
          freshness: fresh
        - id: AGENTS.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: AGENTS.md  # the release wrongly gave its first subheading, "Specs"
          path: AGENTS.md
          status: active
          tags: []
          indexed: true
          source: agents-md
          always: true
          matched_glob: '**'
          freshness: fresh
        partial: false

headers as people type them:
  steps:
  - run: git init --quiet
    result: {exit: 0}
  - write:
      src/a.py: |
        A = 1
      docs/specs/loose.md: "\uFEFF\r\n---\r\nid: 0012\r\nkind: spec\r\ntitle: Loose: a header\r\nstatus: Active\r\
        \nlast_reviewed: 2020/01/10\r\napplies_to: **/*.py, src/*.{ts,tsx}\r\ntags: one, two\r\n---\r\nText.\r\n"
      docs/specs/bare.md: |
        # No header

        Text.
      docs/elsewhere.md: |
        ---
        applies_to: [src/]
        ---
        # Joined
  - run: memobank list --json
    result:
      exit: 0
      json:
        results:
        - id: '0012'
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: 'Loose: a header'
          path: docs/specs/loose.md
          status: active
          tags: [one, two]
          indexed: true
        - id: bare
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: No header
          path: docs/specs/bare.md
          status: active
          tags: []
          indexed: true
        - id: elsewhere
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Joined
          path: docs/elsewhere.md
          status: active
          tags: []
          indexed: true
        total: 3
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 3}
  - run: memobank get 0012 --json
    result:
      exit: 0
      json:
        id: '0012'
        kind: spec
        subproject: umbrella
        corpus: umbrella
        title: 'Loose: a header'
        path: docs/specs/loose.md
        status: active
        tags: [one, two]
        indexed: true
        frontmatter:
          id: '0012'
          kind: spec
          title: 'Loose: a header'
          status: Active
          last_reviewed: 2020/01/10
          applies_to: ['**/*.py', 'src/*.{ts,tsx}']
          tags: [one, two]
        body: |
          Text.
        freshness: fresh
        partial: false
  - run: memobank resolve src/b.tsx --json
    result:
      exit: 0
      json:
        path: src/b.tsx
        results:
        - id: '0012'
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: 'Loose: a header'
          path: docs/specs/loose.md
          status: active
          tags: [one, two]
          indexed: true
          matched_glob: src/*.{ts,tsx}
          freshness: fresh
        - id: elsewhere
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Joined
          path: docs/elsewhere.md
          status: active
          tags: []
          indexed: true
          matched_glob: src/
          freshness: fresh
        partial: false

the rule files of other tools:
  steps:
  - run: git init --quiet
    result: {exit: 0}
  - write:
      src/a.py: |
        A = 1
      src/AGENTS.md: |
        Rule.
      .cursor/rules/a.mdc: |
        ---
        globs: src/**
        ---
        Rule.
      .cursorrules: |
        Rule.
      .github/instructions/a.instructions.md: |
        ---
        applyTo: src/**
        ---
        Rule.
      .claude/rules/a.md: |
        ---
        paths: [src/**]
        ---
        Rule.
      .kiro/steering/a.md: |
        ---
        inclusion: fileMatch
        fileMatchPattern: src/**
        ---
        Rule.
      .windsurf/rules/a.md: |
        ---
        trigger: glob
        globs: src/**
        ---
        Rule.
      .clinerules/a.md: |
        ---
        paths: [src/**]
        ---
        Rule.
      .continue/rules/a.md: |
        ---
        globs: src/**
        ---
        Rule.
      .agents/rules/a.md: |
        ---
        globs: src/**
        ---
        Rule.
      docs/adr/0001-a.md: |
        # A

        See `src/a.py`.
      openspec/specs/a/spec.md: |
        # A

        See `src/a.py`.
      specs/a/spec.md: |
        # A

        See `src/a.py`.
  - run: memobank resolve src/a.py --json
    result:
      exit: 0
      json:
        path: src/a.py
        results:
        - id: docs/adr/0001-a.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: A
          path: docs/adr/0001-a.md
          status: active
          tags: []
          indexed: true
          source: adr
          matched_glob: src/a.py
          freshness: fresh
        - id: openspec/specs/a/spec.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: A
          path: openspec/specs/a/spec.md
          status: active
          tags: []
          indexed: true
          source: openspec
          matched_glob: src/a.py
          freshness: fresh
        - id: specs/a/spec.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: A
          path: specs/a/spec.md
          status: active
          tags: []
          indexed: true
          source: spec-kit
          matched_glob: src/a.py
          freshness: fresh
        - id: .agents/rules/a.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.md
          path: .agents/rules/a.md
          status: active
          tags: []
          indexed: true
          source: agents
          matched_glob: src/**
          freshness: fresh
        - id: .claude/rules/a.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.md
          path: .claude/rules/a.md
          status: active
          tags: []
          indexed: true
          source: claude
          matched_glob: src/**
          freshness: fresh
        - id: .clinerules/a.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.md
          path: .clinerules/a.md
          status: active
          tags: []
          indexed: true
          source: cline
          matched_glob: src/**
          freshness: fresh
        - id: .continue/rules/a.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.md
          path: .continue/rules/a.md
          status: active
          tags: []
          indexed: true
          source: continue
          matched_glob: src/**
          freshness: fresh
        - id: .cursor/rules/a.mdc
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.mdc
          path: .cursor/rules/a.mdc
          status: active
          tags: []
          indexed: true
          source: cursor
          matched_glob: src/**
          freshness: fresh
        - id: .github/instructions/a.instructions.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.instructions.md
          path: .github/instructions/a.instructions.md
          status: active
          tags: []
          indexed: true
          source: copilot
          matched_glob: src/**
          freshness: fresh
        - id: .kiro/steering/a.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.md
          path: .kiro/steering/a.md
          status: active
          tags: []
          indexed: true
          source: kiro
          matched_glob: src/**
          freshness: fresh
        - id: .windsurf/rules/a.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: a.md
          path: .windsurf/rules/a.md
          status: active
          tags: []
          indexed: true
          source: windsurf
          matched_glob: src/**
          freshness: fresh
        - id: src/AGENTS.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: AGENTS.md
          path: src/AGENTS.md
          status: active
          tags: []
          indexed: true
          source: agents-md
          matched_glob: '**'
          freshness: fresh
        - id: .cursorrules
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: .cursorrules
          path: .cursorrules
          status: active
          tags: []
          indexed: true
          source: cursor
          always: true
          matched_glob: '**'
          freshness: fresh
        partial: false

the document index:
  project: shop
  steps:
  - run: memobank validate --index index.json
    result: {exit: 0, has_text: true}
  - read: index.json
    closed: [docs]
    result:
      exists: true
      json:
        version: 1
        docs:
        - id: .cursor/rules/sql style.mdc
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: sql style.mdc
          path: .cursor/rules/sql style.mdc
          status: active
          tags: []
          indexed: true
          source: cursor
          last_reviewed: null
          applies_to: ['*.sql']
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: AGENTS.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: AGENTS.md
          path: AGENTS.md
          status: active
          tags: []
          indexed: true
          source: agents-md
          always: true
          last_reviewed: null
          applies_to: ['**']
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: covers
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Covers that we gave up
          path: docs/archive/covers.md
          status: abandoned
          tags: []
          indexed: false
          last_reviewed: null
          applies_to: []
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: floats
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money as floats
          path: docs/specs/floats.md
          status: superseded
          tags: []
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/money/**]
          related: []
          supersedes: []
          superseded_by: ['spec:money']
          produced: []
        - id: guides/mail.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Sending mail
          path: guides/mail.md
          status: active
          tags: []
          indexed: true
          source: documents
          last_reviewed: null
          applies_to: [src/mail/**]
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: money
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money is whole cents
          path: docs/specs/money.md
          status: active
          tags: [money, core]
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/money/**, services/api/src/**, '!src/money/scratch.py']
          related: ['spec:refunds']
          supersedes: ['spec:floats']
          superseded_by: []
          produced: []
        - id: overselling
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Why we oversold
          path: docs/archive/overselling.md
          status: landed
          tags: []
          indexed: false
          last_reviewed: null
          applies_to: []
          related: []
          supersedes: []
          superseded_by: []
          produced: ['spec:stock']
        - id: refunds
          kind: spec
          subproject: api
          corpus: api
          title: Refunds
          path: services/api/docs/specs/refunds.md
          status: active
          tags: [money]
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/refunds.py#give_back]
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: sale
          kind: state
          subproject: umbrella
          corpus: umbrella
          title: The spring sale
          path: docs/state/sale.md
          status: active
          tags: []
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/sale.py]
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: search
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Finding books
          path: docs/specs/search.md
          status: active
          tags: []
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/search/**]
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: shipping
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Shipping labels
          path: docs/specs/shipping.md
          status: active
          tags: []
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/shipping/**]
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: stock
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Stock holds
          path: docs/specs/stock.md
          status: active
          tags: [core]
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/stock/**]
          related: []
          supersedes: []
          superseded_by: []
          produced: []
        - id: tooling
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Tooling
          path: docs/specs/tooling.md
          status: draft
          tags: []
          indexed: true
          last_reviewed: '2020-01-10'
          applies_to: [src/loose/tool.py]
          related: []
          supersedes: []
          superseded_by: []
          produced: []

review locks:
  project: shop
  closed: [findings, changed]
  steps:
  - run: memobank drift --json
    result:
      exit: 0
      json:
        checked: 10
        findings:
        - id: shipping
          path: docs/specs/shipping.md
          state: broken
          last_reviewed: '2020-01-10'
          changed: []
          references:
          - {line: 13, text: src/shipping/labels.py, moved_to: src/shipping/stickers.py}
          evidence: []
          details:
          - {line: 13, message: <varies>}
        - id: stock
          path: docs/specs/stock.md
          state: stale
          last_reviewed: '2020-01-10'
          changed: [src/stock/holds.py]
          references: []
          evidence:
          - {name: take_copy, doc_line: 11, path: src/stock/holds.py, line: 1}
          details:
          - {line: 11, message: <varies>}
        - id: sale
          path: docs/state/sale.md
          state: expired
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          details:
          - {line: 7, message: <varies>}
        - id: search
          path: docs/specs/search.md
          state: unknown
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          details:
          - {line: 1, message: <varies>}
        notes: []
  - write:
      src/money/prices.py: |
        def basket_total(prices):
            return 0
      src/mail/send.py: |
        QUEUE = 'later'
      db/schema.sql: |
        SELECT 2;
      services/api/src/refunds.py: |
        def give_back(cents):
            return 0
  - run: memobank drift --json
    result:
      exit: 0
      json:
        checked: 10
        findings:
        - id: shipping
          path: docs/specs/shipping.md
          state: broken
          last_reviewed: '2020-01-10'
          changed: []
          references:
          - {line: 13, text: src/shipping/labels.py, moved_to: src/shipping/stickers.py}
          evidence: []
          details:
          - {line: 13, message: <varies>}
        - id: stock
          path: docs/specs/stock.md
          state: stale
          last_reviewed: '2020-01-10'
          changed: [src/stock/holds.py]
          references: []
          evidence:
          - {name: take_copy, doc_line: 11, path: src/stock/holds.py, line: 1}
          details:
          - {line: 11, message: <varies>}
        - id: money
          path: docs/specs/money.md
          state: stale
          last_reviewed: '2020-01-10'
          changed: [services/api/src/refunds.py, src/money/prices.py]
          references: []
          evidence: []
          details: []
        - id: .cursor/rules/sql style.mdc
          path: .cursor/rules/sql style.mdc
          state: stale
          last_reviewed: null
          changed: [db/schema.sql]
          references: []
          evidence: []
          details: []
        - id: guides/mail.md
          path: guides/mail.md
          state: stale
          last_reviewed: null
          changed: [src/mail/send.py]
          references: []
          evidence: []
          details: []
        - id: refunds
          path: services/api/docs/specs/refunds.md
          state: stale
          last_reviewed: '2020-01-10'
          changed: [services/api/src/refunds.py]
          references: []
          evidence: []
          details: []
        - id: sale
          path: docs/state/sale.md
          state: expired
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          details:
          - {line: 7, message: <varies>}
        - id: search
          path: docs/specs/search.md
          state: unknown
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          details:
          - {line: 1, message: <varies>}
        notes: []

review locks in a shallow clone with CRLF:
  project: shop
  closed: [results]
  steps:
  - run: git clone --quiet --depth 1 --config core.autocrlf=true file://{top}/shop {top}/shallow
    result: {exit: 0}
  - run: memobank resolve services/api/src/refunds.py --json
    in: ../shallow
    result:
      exit: 0
      json:
        path: services/api/src/refunds.py
        results:
        - id: refunds
          kind: spec
          subproject: api
          corpus: api
          title: Refunds
          path: services/api/docs/specs/refunds.md
          status: active
          tags: [money]
          indexed: true
          matched_glob: src/refunds.py#give_back
          freshness: fresh
        - id: money
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money is whole cents
          path: docs/specs/money.md
          status: active
          tags: [money, core]
          indexed: true
          matched_glob: services/api/src/**
          freshness: fresh
        - id: AGENTS.md
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: AGENTS.md
          path: AGENTS.md
          status: active
          tags: []
          indexed: true
          source: agents-md
          always: true
          matched_glob: '**'
          freshness: fresh
        partial: false

review locks with odd names:
  project: odd-names
  posix_only: true
  closed: [findings, changed]
  steps:
  - run: memobank drift --strict --json
    result:
      exit: 0
      json:
        checked: 1
        findings: []
        notes: []
  - write:
      ? |-
        line
        break.py
      : |
        A = 0
      ' leading.py': null
  - run: memobank drift --json
    result:
      exit: 0
      json:
        checked: 1
        findings:
        - id: größe+1
          path: docs/specs/odd.md
          state: stale
          last_reviewed: '2020-01-10'
          changed:
          - ' leading.py'
          - |-
            line
            break.py
          references: []
          evidence: []
          details: []
        notes: []

memory entries:
  project: shop
  memory: config.json
  closed: [rows, tags, files, commits, changed_files]
  any_order: true
  steps:
  - run: memobank memory export
    prints: json-lines
    result:
      exit: 0
      rows:
      - id: fact-1bb57c08f2c4
        kind: fact
        title: I like tabs
        body: I like tabs
        author: Ann Lée
        created: '2026-12-25T00:00:00Z'
        updated: '2026-12-25T00:00:00Z'
        scope: personal
        status: unverified
        tags: []
        project: shop
        branch: ''
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: MEMORY.md
        blobs: {}
      - id: fact-d182c6db2d14
        kind: fact
        title: We ship from Lyon
        body: We ship from Lyon
        author: Ann Lée
        created: '2026-12-25T00:00:00Z'
        updated: '2026-12-25T00:00:00Z'
        scope: team
        status: unverified
        tags: []
        project: ''
        branch: ''
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: MEMORY.md
        blobs: {}
      - id: fact-1eb0fae7a856
        kind: fact
        title: Deploys go out on Monday
        body: Deploys go out on Monday
        author: Ann Lée
        created: '2026-12-25T00:00:00Z'
        updated: '2026-12-25T13:32:48Z'
        scope: team
        status: superseded
        tags: [a;b, '[c]']
        project: shop
        branch: ''
        files: []
        commits: []
        superseded_by: fact-07993f21ea1b
        verified: ''
        path: ops.md
        blobs: {}
      - id: fact-07993f21ea1b
        kind: fact
        title: Deploys go out on Friday
        body: Deploys go out on Friday
        author: Ann Lée
        created: '2026-12-25T00:00:00Z'
        updated: '2026-12-25T13:32:49Z'
        scope: team
        status: verified
        tags: []
        project: shop
        branch: ''
        files: []
        commits: []
        superseded_by: ''
        verified: '2026-12-25T00:00:00Z'
        path: ops.md
        blobs: {}
      - id: 20261225T133236-ann-l-e-ddf753a4
        kind: gotcha
        title: 'The pool: déjà vu'
        body: |-
          Keep it above one.

          ---

          See 日本語.
        author: Ann Lée
        created: '2026-12-25T13:32:36Z'
        updated: '2026-12-25T13:32:36Z'
        scope: team
        status: unverified
        tags: [db, two words]
        project: shop
        branch: earlier
        files: [src/stock/holds.py, src/stock/shelves.py]
        commits: []
        superseded_by: ''
        verified: ''
        path: gotchas/20261225T133236-ann-l-e-ddf753a4.md
        blobs: {src/stock/holds.py: 274378e7266115fb48fca7257aacaf66e4ea4fcb, src/stock/shelves.py: f319fa020e5af17935e970bcb4ac4a7091f43c7e}
      - id: 20261225T133238-ann-l-e-969c4fb2
        kind: decision
        title: Round down
        body: For the buyer.
        author: Ann Lée
        created: '2026-12-25T13:32:38Z'
        updated: '2026-12-25T13:32:39Z'
        scope: team
        status: superseded
        tags: []
        project: shop
        branch: main
        files: []
        commits: []
        superseded_by: 20261225T133239-ann-l-e-5a5e612a
        verified: ''
        path: decisions/20261225T133238-ann-l-e-969c4fb2.md
        blobs: {}
      - id: 20261225T133239-ann-l-e-5a5e612a
        kind: decision
        title: Round to even
        body: Auditors ask for it.
        author: Ann Lée
        created: '2026-12-25T13:32:39Z'
        updated: '2026-12-25T13:32:40Z'
        scope: team
        status: verified
        tags: []
        project: shop
        branch: main
        files: [src/money/prices.py]
        commits: []
        superseded_by: ''
        verified: '2026-12-25T13:32:40Z'
        path: decisions/20261225T133239-ann-l-e-5a5e612a.md
        blobs: {src/money/prices.py: bd44d5f6ad91ed6a457ff8eff7d37cebe70128dc}
      - id: 20261225T133242-ann-l-e-823352d8
        kind: solution
        title: Clear the queue
        body: Restart the worker.
        author: Ann Lée
        created: '2026-12-25T13:32:42Z'
        updated: '2026-12-25T13:32:43Z'
        scope: team
        status: stale
        tags: []
        project: shop
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: solutions/20261225T133242-ann-l-e-823352d8.md
        blobs: {}
      - id: 20261225T133244-ann-l-e-e9f69c33
        kind: pattern
        title: Retry with jitter
        body: Wait at random.
        author: Ann Lée
        created: '2026-12-25T13:32:44Z'
        updated: '2026-12-25T13:32:44Z'
        scope: team
        status: unverified
        tags: []
        project: ''
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: patterns/20261225T133244-ann-l-e-e9f69c33.md
        blobs: {}
      - id: 20261225T133245-ann-l-e-fad63897
        kind: handoff
        title: Labels half done
        body: Rates are next.
        author: Ann Lée
        created: '2026-12-25T13:32:45Z'
        updated: '2026-12-25T13:32:45Z'
        scope: team
        status: unverified
        tags: []
        project: shop
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: handoffs/20261225T133245-ann-l-e-fad63897.md
        blobs: {}
      - id: 20261225T133250-ann-l-e-9b2a98a2
        kind: note
        title: My shortcuts
        body: Only mine.
        author: Ann Lée
        created: '2026-12-25T13:32:50Z'
        updated: '2026-12-25T13:32:50Z'
        scope: personal
        status: unverified
        tags: []
        project: shop
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: notes/20261225T133250-ann-l-e-9b2a98a2.md
        blobs: {}
      - id: 20261225T133257-ann-l-e-2b37721a
        kind: note
        title: 'Digest of cb105a56..439581fd: Hold several copies'
        body: '- 439581fd Hold several copies (Dev, 2020-03-01)'
        author: Ann Lée
        created: '2026-12-25T13:32:57Z'
        updated: '2026-12-25T13:32:57Z'
        scope: team
        status: unverified
        tags: [digest]
        project: shop
        branch: main
        files: [.memobank/reviews/search.lock, src/loose/other.py, src/shipping/stickers.py, src/stock/holds.py]
        commits: [439581fdf6ad4fffcde10aec61f41d94e5ab7177]
        superseded_by: ''
        verified: ''
        path: notes/20261225T133257-ann-l-e-2b37721a.md
        blobs: {.memobank/reviews/search.lock: eb0a53f80c544c5139a5fd1a60909c869bcb3218, src/loose/other.py: 89be229052badd1137cae3248332066ec740d5c0,
          src/shipping/stickers.py: 4860d90debddac19a4f1dfae06e68e2b43a619d0, src/stock/holds.py: 4cd1cbd4e5efd073fa66ac73933fc905a4f8e25b}
      - id: summary-95a4039cb62fd9b7
        kind: summary
        title: Conversation of 2026-12-25
        body: |-
          ## Summary at the last compaction
          We fixed holds.
        author: Ann Lée
        created: '2026-12-25T13:32:58Z'
        updated: '2026-12-25T13:32:58Z'
        scope: personal
        status: unverified
        tags: []
        project: shop
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: summaries/summary-95a4039cb62fd9b7.md
        blobs: {}
      - id: 20261225T133301-bob-ab7b38e7
        kind: note
        title: Retry with jitter
        body: Always wait at random.
        author: bob
        created: '2026-12-25T13:33:01Z'
        updated: '2026-12-25T13:33:01Z'
        scope: team
        status: unverified
        tags: []
        project: shop
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        path: notes/20261225T133301-bob-ab7b38e7.md
        blobs: {}
  - run: memobank memory show 20261225T133239-ann-l-e-5a5e612a --history --json
    result:
      exit: 0
      json:
        id: 20261225T133239-ann-l-e-5a5e612a
        kind: decision
        title: Round to even
        body: Auditors ask for it.
        author: Ann Lée
        created: '2026-12-25T13:32:39Z'
        updated: '2026-12-25T13:32:40Z'
        scope: team
        status: verified
        tags: []
        project: shop
        branch: main
        files: [src/money/prices.py]
        commits: []
        superseded_by: ''
        verified: '2026-12-25T13:32:40Z'
        path: decisions/20261225T133239-ann-l-e-5a5e612a.md
        confidence: 1.0
        code_changed: false
        changed_files: []
        provenance: null
        history:
        - {commit: 0e748c2cdf6f03a37cb4be86d62c47d6fd500ae7, author: Ann Lée, date: '2026-12-25T13:32:40+00:00',
          subject: 'lifecycle: marked verified: Round to even', title: Round to even, status: verified, body: Auditors
            ask for it.}
        - {commit: fe7f99393fa0bf16ca4a1d64e6bbeba0d56a55c3, author: Ann Lée, date: '2026-12-25T13:32:39+00:00',
          subject: 'decision: Round to even', title: Round to even, status: unverified, body: Banks ask for it.}
        notice: <varies>
        partial: false
  - run: memobank memory search --project "*" --limit 100 --json
    result:
      exit: 0
      json:
        results:
        - {id: 20261225T133301-bob-ab7b38e7, kind: note, title: Retry with jitter, author: bob, status: unverified,
          scope: team, project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: summary-95a4039cb62fd9b7, kind: summary, title: Conversation of 2026-12-25, author: Ann Lée, status: unverified,
          scope: personal, project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: 20261225T133257-ann-l-e-2b37721a, kind: note, title: 'Digest of cb105a56..439581fd: Hold several
            copies', author: Ann Lée, status: unverified, scope: team, project: shop, confidence: 0.7, code_changed: false,
          snippet: <varies>}
        - {id: 20261225T133250-ann-l-e-9b2a98a2, kind: note, title: My shortcuts, author: Ann Lée, status: unverified,
          scope: personal, project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: 20261225T133245-ann-l-e-fad63897, kind: handoff, title: Labels half done, author: Ann Lée, status: unverified,
          scope: team, project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: 20261225T133244-ann-l-e-e9f69c33, kind: pattern, title: Retry with jitter, author: Ann Lée, status: unverified,
          scope: team, project: null, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: 20261225T133242-ann-l-e-823352d8, kind: solution, title: Clear the queue, author: Ann Lée, status: stale,
          scope: team, project: shop, confidence: 0.3, code_changed: false, snippet: <varies>}
        - {id: 20261225T133239-ann-l-e-5a5e612a, kind: decision, title: Round to even, author: Ann Lée, status: verified,
          scope: team, project: shop, confidence: 1.0, code_changed: false, snippet: <varies>}
        - {id: 20261225T133238-ann-l-e-969c4fb2, kind: decision, title: Round down, author: Ann Lée, status: superseded,
          scope: team, project: shop, confidence: 0.1, code_changed: false, snippet: <varies>}
        - {id: 20261225T133236-ann-l-e-ddf753a4, kind: gotcha, title: 'The pool: déjà vu', author: Ann Lée, status: unverified,
          scope: team, project: shop, confidence: 0.35, code_changed: true, snippet: <varies>}
        - {id: fact-07993f21ea1b, kind: fact, title: Deploys go out on Friday, author: Ann Lée, status: verified,
          scope: team, project: shop, confidence: 0.999, code_changed: false, snippet: <varies>}
        - {id: fact-1eb0fae7a856, kind: fact, title: Deploys go out on Monday, author: Ann Lée, status: superseded,
          scope: team, project: shop, confidence: 0.1, code_changed: false, snippet: <varies>}
        - {id: fact-d182c6db2d14, kind: fact, title: We ship from Lyon, author: Ann Lée, status: unverified, scope: team,
          project: null, confidence: 0.699, code_changed: false, snippet: <varies>}
        - {id: fact-1bb57c08f2c4, kind: fact, title: I like tabs, author: Ann Lée, status: unverified, scope: personal,
          project: shop, confidence: 0.699, code_changed: false, snippet: <varies>}
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false

memory entries after a later write:
  project: shop
  memory: config.json
  any_order: true
  steps:
  - run: memobank memory save "Backups run at night" --kind fact --topic ops --json
    result:
      exit: 0
      json:
        id: fact-12009fad7ec4
        scope: team
        created: true
        similar: []
        synced: true
        partial: false
  - run: memobank agent-hook claude-code --memory
    stdin: {session_id: stored, cwd: '{top}/shop', hook_event_name: Stop, last_assistant_message: All done.}
    result: {exit: 0}
  - run: memobank memory export
    prints: text
    mentions: [Backups run at night, on Monday, on Friday, We ship from Lyon, We fixed holds., All done.]
    result: {exit: 0, has_text: true}
  - run: memobank memory search --kind summary --json
    closed: [results]
    result:
      exit: 0
      json:
        results:
        - {id: summary-95a4039cb62fd9b7, kind: summary, title: Conversation of 2026-12-25, author: Ann Lée, status: unverified,
          scope: personal, project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false

an export file:
  project: shop
  closed: [results]
  any_order: true
  steps:
  - write:
      export.jsonl: |
        {"id": "fact-d182c6db2d14", "kind": "fact", "title": "We ship from Lyon", "body": "We ship from Lyon", "author": "Ann L\u00e9e", "created": "2026-12-25T00:00:00Z", "updated": "2026-12-25T00:00:00Z", "scope": "team", "status": "unverified", "tags": [], "project": "", "branch": "", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "MEMORY.md", "blobs": {}}
        {"id": "fact-1eb0fae7a856", "kind": "fact", "title": "Deploys go out on Monday", "body": "Deploys go out on Monday", "author": "Ann L\u00e9e", "created": "2026-12-25T00:00:00Z", "updated": "2026-12-25T13:32:48Z", "scope": "team", "status": "superseded", "tags": ["a;b", "[c]"], "project": "shop", "branch": "", "files": [], "commits": [], "superseded_by": "fact-07993f21ea1b", "verified": "", "path": "ops.md", "blobs": {}}
        {"id": "fact-07993f21ea1b", "kind": "fact", "title": "Deploys go out on Friday", "body": "Deploys go out on Friday", "author": "Ann L\u00e9e", "created": "2026-12-25T00:00:00Z", "updated": "2026-12-25T13:32:49Z", "scope": "team", "status": "verified", "tags": [], "project": "shop", "branch": "", "files": [], "commits": [], "superseded_by": "", "verified": "2026-12-25T00:00:00Z", "path": "ops.md", "blobs": {}}
        {"id": "fact-1bb57c08f2c4", "kind": "fact", "title": "I like tabs", "body": "I like tabs", "author": "Ann L\u00e9e", "created": "2026-12-25T00:00:00Z", "updated": "2026-12-25T00:00:00Z", "scope": "personal", "status": "unverified", "tags": [], "project": "shop", "branch": "", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "MEMORY.md", "blobs": {}}
        {"id": "20261225T133236-ann-l-e-ddf753a4", "kind": "gotcha", "title": "The pool: d\u00e9j\u00e0 vu", "body": "Keep it above one.\n\n---\n\nSee \u65e5\u672c\u8a9e.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:36Z", "updated": "2026-12-25T13:32:36Z", "scope": "team", "status": "unverified", "tags": ["db", "two words"], "project": "shop", "branch": "earlier", "files": ["src/stock/holds.py", "src/stock/shelves.py"], "commits": [], "superseded_by": "", "verified": "", "path": "gotchas/20261225T133236-ann-l-e-ddf753a4.md", "blobs": {"src/stock/holds.py": "274378e7266115fb48fca7257aacaf66e4ea4fcb", "src/stock/shelves.py": "f319fa020e5af17935e970bcb4ac4a7091f43c7e"}}
        {"id": "20261225T133238-ann-l-e-969c4fb2", "kind": "decision", "title": "Round down", "body": "For the buyer.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:38Z", "updated": "2026-12-25T13:32:39Z", "scope": "team", "status": "superseded", "tags": [], "project": "shop", "branch": "main", "files": [], "commits": [], "superseded_by": "20261225T133239-ann-l-e-5a5e612a", "verified": "", "path": "decisions/20261225T133238-ann-l-e-969c4fb2.md", "blobs": {}}
        {"id": "20261225T133239-ann-l-e-5a5e612a", "kind": "decision", "title": "Round to even", "body": "Auditors ask for it.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:39Z", "updated": "2026-12-25T13:32:40Z", "scope": "team", "status": "verified", "tags": [], "project": "shop", "branch": "main", "files": ["src/money/prices.py"], "commits": [], "superseded_by": "", "verified": "2026-12-25T13:32:40Z", "path": "decisions/20261225T133239-ann-l-e-5a5e612a.md", "blobs": {"src/money/prices.py": "bd44d5f6ad91ed6a457ff8eff7d37cebe70128dc"}}
        {"id": "20261225T133242-ann-l-e-823352d8", "kind": "solution", "title": "Clear the queue", "body": "Restart the worker.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:42Z", "updated": "2026-12-25T13:32:43Z", "scope": "team", "status": "stale", "tags": [], "project": "shop", "branch": "main", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "solutions/20261225T133242-ann-l-e-823352d8.md", "blobs": {}}
        {"id": "20261225T133244-ann-l-e-e9f69c33", "kind": "pattern", "title": "Retry with jitter", "body": "Wait at random.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:44Z", "updated": "2026-12-25T13:32:44Z", "scope": "team", "status": "unverified", "tags": [], "project": "", "branch": "main", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "patterns/20261225T133244-ann-l-e-e9f69c33.md", "blobs": {}}
        {"id": "20261225T133245-ann-l-e-fad63897", "kind": "handoff", "title": "Labels half done", "body": "Rates are next.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:45Z", "updated": "2026-12-25T13:32:45Z", "scope": "team", "status": "unverified", "tags": [], "project": "shop", "branch": "main", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "handoffs/20261225T133245-ann-l-e-fad63897.md", "blobs": {}}
        {"id": "20261225T133250-ann-l-e-9b2a98a2", "kind": "note", "title": "My shortcuts", "body": "Only mine.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:50Z", "updated": "2026-12-25T13:32:50Z", "scope": "personal", "status": "unverified", "tags": [], "project": "shop", "branch": "main", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "notes/20261225T133250-ann-l-e-9b2a98a2.md", "blobs": {}}
        {"id": "20261225T133257-ann-l-e-2b37721a", "kind": "note", "title": "Digest of cb105a56..439581fd: Hold several copies", "body": "- 439581fd Hold several copies (Dev, 2020-03-01)", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:57Z", "updated": "2026-12-25T13:32:57Z", "scope": "team", "status": "unverified", "tags": ["digest"], "project": "shop", "branch": "main", "files": [".memobank/reviews/search.lock", "src/loose/other.py", "src/shipping/stickers.py", "src/stock/holds.py"], "commits": ["439581fdf6ad4fffcde10aec61f41d94e5ab7177"], "superseded_by": "", "verified": "", "path": "notes/20261225T133257-ann-l-e-2b37721a.md", "blobs": {".memobank/reviews/search.lock": "eb0a53f80c544c5139a5fd1a60909c869bcb3218", "src/loose/other.py": "89be229052badd1137cae3248332066ec740d5c0", "src/shipping/stickers.py": "4860d90debddac19a4f1dfae06e68e2b43a619d0", "src/stock/holds.py": "4cd1cbd4e5efd073fa66ac73933fc905a4f8e25b"}}
        {"id": "summary-95a4039cb62fd9b7", "kind": "summary", "title": "Conversation of 2026-12-25", "body": "## Summary at the last compaction\nWe fixed holds.", "author": "Ann L\u00e9e", "created": "2026-12-25T13:32:58Z", "updated": "2026-12-25T13:32:58Z", "scope": "personal", "status": "unverified", "tags": [], "project": "shop", "branch": "main", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "summaries/summary-95a4039cb62fd9b7.md", "blobs": {}}
        {"id": "20261225T133301-bob-ab7b38e7", "kind": "note", "title": "Retry with jitter", "body": "Always wait at random.", "author": "bob", "created": "2026-12-25T13:33:01Z", "updated": "2026-12-25T13:33:01Z", "scope": "team", "status": "unverified", "tags": [], "project": "shop", "branch": "main", "files": [], "commits": [], "superseded_by": "", "verified": "", "path": "notes/20261225T133301-bob-ab7b38e7.md", "blobs": {}}
  - run: memobank memory import export.jsonl --json
    result:
      exit: 0
      json: {imported: 14, skipped: 0, synced: false, partial: false}
  - run: memobank memory search --project "*" --limit 100 --json
    result:
      exit: 0
      json:
        results:
        - {id: <varies>, kind: note, title: Retry with jitter, author: bob, status: unverified, scope: personal,
          project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: summary-95a4039cb62fd9b7, kind: summary, title: Conversation of <varies>, author: Ann Lée, status: unverified,
          scope: personal, project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: note, title: 'Digest of cb105a56..439581fd: Hold several copies', author: Ann Lée,
          status: unverified, scope: personal, project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: note, title: My shortcuts, author: Ann Lée, status: unverified, scope: personal,
          project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: handoff, title: Labels half done, author: Ann Lée, status: unverified, scope: personal,
          project: shop, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: pattern, title: Retry with jitter, author: Ann Lée, status: unverified, scope: personal,
          project: null, confidence: 0.7, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: solution, title: Clear the queue, author: Ann Lée, status: stale, scope: personal,
          project: shop, confidence: 0.3, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: decision, title: Round to even, author: Ann Lée, status: verified, scope: personal,
          project: shop, confidence: 1.0, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: decision, title: Round down, author: Ann Lée, status: superseded, scope: personal,
          project: shop, confidence: 0.1, code_changed: false, snippet: <varies>}
        - {id: <varies>, kind: gotcha, title: 'The pool: déjà vu', author: Ann Lée, status: unverified, scope: personal,
          project: shop, confidence: 0.35, code_changed: true, snippet: <varies>}
        - {id: fact-db01bdad3e67, kind: fact, title: Deploys go out on Friday, author: Ann Lée, status: verified,
          scope: personal, project: shop, confidence: 0.999, code_changed: false, snippet: <varies>}
        - {id: fact-20e7d6d219d3, kind: fact, title: Deploys go out on Monday, author: Ann Lée, status: superseded,
          scope: personal, project: shop, confidence: 0.1, code_changed: false, snippet: <varies>}
        - {id: fact-1bb57c08f2c4, kind: fact, title: I like tabs, author: Ann Lée, status: unverified, scope: personal,
          project: shop, confidence: 0.699, code_changed: false, snippet: <varies>}
        - {id: fact-556757ac1196, kind: fact, title: We ship from Lyon, author: Ann Lée, status: unverified, scope: personal,
          project: null, confidence: 0.699, code_changed: false, snippet: <varies>}
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false

statuses, profiles, activity and messages:
  project: shop
  memory: config.json
  closed: [messages, members, profiles]
  steps:
  - run: memobank memory status --json
    result:
      exit: 0
      json:
        user: Ann Lée
        project: shop
        stores:
        - {scope: personal, path: '{top}/memory/personal', remote: null, entries: 3, unpushed: 0}
        - {scope: team, path: '{top}/memory/team', remote: '{top}/team.git', entries: 11, unpushed: 0}
        by_kind: {fact: 4, note: 3, decision: 2, summary: 1, handoff: 1, pattern: 1, solution: 1, gotcha: 1}
        by_author: {Ann Lée: 13, bob: 1}
        activity:
        - {ts: '2026-12-25T13:33:02Z', user: bob, action: status, detail: Labels}
        - {ts: '2026-12-25T13:33:01Z', user: bob, action: note, detail: Retry with jitter}
        - {ts: '2026-12-25T13:32:57Z', user: Ann Lée, action: note, detail: 'Digest of cb105a56..439581fd: Hold
            several copies'}
        - {ts: '2026-12-25T13:32:52Z', user: Ann Lée, action: status, detail: Holds}
        - {ts: '2026-12-25T13:32:49Z', user: Ann Lée, action: lifecycle, detail: 'marked verified: Deploys go out
            on Friday'}
        - {ts: '2026-12-25T13:32:48Z', user: Ann Lée, action: fact, detail: Deploys go out on Friday}
        - {ts: '2026-12-25T13:32:47Z', user: Ann Lée, action: fact, detail: Deploys go out on Monday}
        - {ts: '2026-12-25T13:32:46Z', user: Ann Lée, action: fact, detail: We ship from Lyon}
        - {ts: '2026-12-25T13:32:45Z', user: Ann Lée, action: handoff, detail: Labels half done}
        - {ts: '2026-12-25T13:32:44Z', user: Ann Lée, action: pattern, detail: Retry with jitter}
        - {ts: '2026-12-25T13:32:43Z', user: Ann Lée, action: lifecycle, detail: 'marked stale: Clear the queue'}
        - {ts: '2026-12-25T13:32:42Z', user: Ann Lée, action: solution, detail: Clear the queue}
        - {ts: '2026-12-25T13:32:40Z', user: Ann Lée, action: lifecycle, detail: 'marked verified: Round to even'}
        - {ts: '2026-12-25T13:32:39Z', user: Ann Lée, action: decision, detail: Round to even}
        - {ts: '2026-12-25T13:32:38Z', user: Ann Lée, action: decision, detail: Round down}
        - {ts: '2026-12-25T13:32:36Z', user: Ann Lée, action: gotcha, detail: 'The pool: déjà vu'}
        - {ts: '2026-12-25T13:32:32Z', user: Ann Lée, action: profile, detail: Ann Lée}
        members:
        - user: bob
          task: Labels
          project: shop
          branch: main
          progress: null
          blockers: []
          updated: '2026-12-25T13:33:02Z'
          old: false
        - user: Ann Lée
          task: Holds
          project: shop
          branch: main
          progress: 40
          blockers: [a review]
          updated: '2026-12-25T13:32:52Z'
          old: false
        profiles:
        - {user: Ann Lée, name: Dev, email: dev@example.com, timezone: Europe/Paris, role: Backend, about: Knows
            the stock, updated: '2026-12-25T13:32:32Z'}
        partial: false
  - serve: memobank memory serve --name left
    result:
      tools:
        memory_context: {}
        memory_save: {}
        memory_search: {}
        memory_get: {}
        memory_update: {}
        memory_delete: {}
        memory_sync: {}
        team_status: {}
        msg_send: {}
        msg_read: {}
        msg_board: {}
  - call: msg_board
    result:
      is_error: false
      json:
        messages:
        - {id: 20261225T133253-ann-l-e-94720b5c, from: right, user: Ann Lée, to: left, topic: stock, text: Read
            already, created: '2026-12-25T13:32:53Z', scope: team}
        - {id: 20261225T133256-ann-l-e-c6aa0844, from: right, user: Ann Lée, to: left, topic: '', text: Note to
            self, created: '2026-12-25T13:32:56Z', scope: personal}
        - id: 20261225T133305-bob-21f15469
          from: bob
          user: bob
          to: all
          topic: labels
          text: |-
            Not yet read
            by Ann
          created: '2026-12-25T13:33:05Z'
          scope: team
        topics:
        - {topic: stock, count: 1}
        - {topic: '', count: 1}
        - {topic: labels, count: 1}
        unread: 2
        notice: <varies>
        partial: false
  - call: msg_read
    result:
      is_error: false
      json:
        messages:
        - {id: 20261225T133256-ann-l-e-c6aa0844, from: right, user: Ann Lée, to: left, topic: '', text: Note to
            self, created: '2026-12-25T13:32:56Z', scope: personal}
        - id: 20261225T133305-bob-21f15469
          from: bob
          user: bob
          to: all
          topic: labels
          text: |-
            Not yet read
            by Ann
          created: '2026-12-25T13:33:05Z'
          scope: team
        unread: 0
        notice: <varies>
        synced: false
        partial: false

an adopted store:
  project: shop
  memory: config-adopted.json
  steps:
  - run: memobank memory status --json
    result:
      exit: 0
      json:
        user: carol
        project: shop
        stores:
        - {scope: personal, path: '{top}/memory/personal', remote: null, entries: 3, unpushed: 0}
        - {scope: team, path: '{top}/adopted', remote: '{top}/team.git', entries: 11, unpushed: 0}
        by_kind: {fact: 4, note: 3, decision: 2, summary: 1, handoff: 1, pattern: 1, solution: 1, gotcha: 1}
        by_author: {Ann Lée: 13, bob: 1}
        activity:
        - {ts: '2026-12-25T13:33:02Z', user: bob, action: status, detail: Labels}
        - {ts: '2026-12-25T13:33:01Z', user: bob, action: note, detail: Retry with jitter}
        - {ts: '2026-12-25T13:32:57Z', user: Ann Lée, action: note, detail: 'Digest of cb105a56..439581fd: Hold
            several copies'}
        - {ts: '2026-12-25T13:32:52Z', user: Ann Lée, action: status, detail: Holds}
        - {ts: '2026-12-25T13:32:49Z', user: Ann Lée, action: lifecycle, detail: 'marked verified: Deploys go out
            on Friday'}
        - {ts: '2026-12-25T13:32:48Z', user: Ann Lée, action: fact, detail: Deploys go out on Friday}
        - {ts: '2026-12-25T13:32:47Z', user: Ann Lée, action: fact, detail: Deploys go out on Monday}
        - {ts: '2026-12-25T13:32:46Z', user: Ann Lée, action: fact, detail: We ship from Lyon}
        - {ts: '2026-12-25T13:32:45Z', user: Ann Lée, action: handoff, detail: Labels half done}
        - {ts: '2026-12-25T13:32:44Z', user: Ann Lée, action: pattern, detail: Retry with jitter}
        - {ts: '2026-12-25T13:32:43Z', user: Ann Lée, action: lifecycle, detail: 'marked stale: Clear the queue'}
        - {ts: '2026-12-25T13:32:42Z', user: Ann Lée, action: solution, detail: Clear the queue}
        - {ts: '2026-12-25T13:32:40Z', user: Ann Lée, action: lifecycle, detail: 'marked verified: Round to even'}
        - {ts: '2026-12-25T13:32:39Z', user: Ann Lée, action: decision, detail: Round to even}
        - {ts: '2026-12-25T13:32:38Z', user: Ann Lée, action: decision, detail: Round down}
        - {ts: '2026-12-25T13:32:36Z', user: Ann Lée, action: gotcha, detail: 'The pool: déjà vu'}
        - {ts: '2026-12-25T13:32:32Z', user: Ann Lée, action: profile, detail: Ann Lée}
        members:
        - user: bob
          task: Labels
          project: shop
          branch: main
          progress: null
          blockers: []
          updated: '2026-12-25T13:33:02Z'
          old: false
        - user: Ann Lée
          task: Holds
          project: shop
          branch: main
          progress: 40
          blockers: [a review]
          updated: '2026-12-25T13:32:52Z'
          old: false
        profiles:
        - {user: Ann Lée, name: Dev, email: dev@example.com, timezone: Europe/Paris, role: Backend, about: Knows
            the stock, updated: '2026-12-25T13:32:32Z'}
        partial: false
