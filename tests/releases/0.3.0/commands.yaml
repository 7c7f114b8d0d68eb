# Recorded from memobank 0.3.0 by tests/promises/record.py.

the program:
  steps:
  - run: memobank --version
    mentions: ['memobank ']
    result: {exit: 0, has_text: true}
  - run: python -m memobank -h
    mentions: [context]
    result: {exit: 0, has_text: true}
  - run: memobank help
    mentions: [context]
    result: {exit: 0, has_text: true}
  - run: memobank
    result: {exit: 2, error: <varies>}
  - run: memobank no-such-command
    result: {exit: 2, error: <varies>}
  - run: memobank list --no-such-flag
    result: {exit: 2, error: <varies>}
  - run: memobank get
    result: {exit: 2, error: <varies>}

finding the project:
  project: shop
  closed: [results]
  steps:
  - run: memobank resolve holds.py --json
    in: src/stock
    result:
      exit: 0
      json:
        path: src/stock/holds.py
        results:
        - id: stock
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Stock holds
          path: docs/specs/stock.md
          status: active
          tags: [core]
          indexed: true
          matched_glob: src/stock/**
          freshness: stale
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
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank --root shop list --tag core --json
    in: ..
    result:
      exit: 0
      json:
        results:
        - id: money
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money is whole cents
          path: docs/specs/money.md
          status: active
          tags: [money, core]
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
        total: 2
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank list --registry shop/.island-slices.json --tag core --json
    in: ..
    result:
      exit: 0
      json:
        results:
        - id: money
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money is whole cents
          path: docs/specs/money.md
          status: active
          tags: [money, core]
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
        total: 2
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank list --federation=shop/.island-slices.json --tag core --json
    in: ..
    result:
      exit: 0
      json:
        results:
        - id: money
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money is whole cents
          path: docs/specs/money.md
          status: active
          tags: [money, core]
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
        total: 2
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank list --registry missing.json --json
    result: {exit: 2, error: <varies>}
  - write: {.island-slices.json: '{"slices": [{"name": "umbrella", "root": "."}, {"name": "gone", "root": "gone"}]}'}
  - run: memobank list --kind state --json
    result:
      exit: 0
      json:
        results:
        - id: sale
          kind: state
          subproject: umbrella
          corpus: umbrella
          title: The spring sale
          path: docs/state/sale.md
          status: active
          tags: []
          indexed: true
        total: 1
        partial: true
        slice_status:
        - {slice: umbrella, status: ok, docs: 11}
        - {slice: gone, status: unreachable, docs: 0}
        warnings: [<varies>]
  - write: {.island-slices.json: not JSON}
  - run: memobank doctor --json
    result:
      exit: 1
      json:
        checks:
        - {status: ok, name: git, message: <varies>, fix: <varies>}
        - {status: ok, name: cache, message: <varies>, fix: <varies>}
        - {status: fault, name: registry, message: <varies>, fix: <varies>}
  - run: memobank list --json
    result: {exit: 2, error: <varies>}
  - write: {.island-slices.json: null}
  - run: memobank list --kind state --json
    result:
      exit: 0
      json:
        results:
        - id: sale
          kind: state
          subproject: umbrella
          corpus: umbrella
          title: The spring sale
          path: docs/state/sale.md
          status: active
          tags: []
          indexed: true
        total: 1
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 11}

list and get:
  project: shop
  closed: [results]
  steps:
  - run: memobank list --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        results:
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
        total: 11
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank list --include-archive --kind archive --limit 1 --offset 1 --json
    result:
      exit: 0
      json:
        results:
        - id: overselling
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Why we oversold
          path: docs/archive/overselling.md
          status: landed
          tags: []
          indexed: false
        total: 2
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank list --subproject api --tag money --json
    result:
      exit: 0
      json:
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
        total: 1
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank list --kind nonsense --json
    result: {exit: 2, error: <varies>}
  - run: memobank get spec:stock --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        id: stock
        kind: spec
        subproject: umbrella
        corpus: umbrella
        title: Stock holds
        path: docs/specs/stock.md
        status: active
        tags: [core]
        indexed: true
        frontmatter:
          id: stock
          kind: spec
          title: Stock holds
          status: active
          last_reviewed: '2020-01-10'
          applies_to: [src/stock/**]
          tags: [core]
        body: |
          ## Contract
          `take_copy` places a hold.

          ## Restrictions
          - NEVER oversell.
        freshness: stale
        partial: false
  - run: memobank get docs/specs/money.md --section restr --json
    result:
      exit: 0
      json: {id: money, corpus: umbrella, title: Money is whole cents, found: true, section: Restrictions, body: '-
          NEVER use a float.', tokens: 5, freshness: fresh, partial: false}
  - run: memobank get money --section Nothing --json
    result:
      exit: 0
      json:
        id: money
        corpus: umbrella
        title: Money is whole cents
        found: false
        section: Nothing
        available_sections: [Problem, Contract, Restrictions, Open threads, Code references]
        partial: false
  - run: memobank get money --section Nothing
    result: {exit: 1, error: <varies>}
  - run: memobank get nothing --json
    result: {exit: 1, error: <varies>}
  - run: memobank get stock
    mentions: [NEVER oversell.]
    result: {exit: 0, has_text: true}

resolve, search and term:
  project: shop
  closed: [results, definitions]
  steps:
  - run: memobank resolve src/refunds.py --subproject api --json --root . --registry .island-slices.json --federation
      .island-slices.json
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
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank resolve src/not/there.py --json
    result:
      exit: 0
      json:
        path: src/not/there.py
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
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
        hint: <varies>
  - run: memobank search oversell zebra --json
    any_order: true
    result:
      exit: 0
      json:
        query: oversell zebra
        results:
        - id: stock
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Stock holds
          path: docs/specs/stock.md
          status: active
          tags: [core]
          indexed: true
          score: 3.835
          section: Restrictions
          snippet: <varies>
        unmatched_terms: [zebra]
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank search atlas cents --kind state --subproject umbrella --limit 1 --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json:
        query: atlas cents
        results:
        - id: sale
          kind: state
          subproject: umbrella
          corpus: umbrella
          title: The spring sale
          path: docs/state/sale.md
          status: active
          tags: []
          indexed: true
          score: 3.875
          section: Now
          snippet: <varies>
        unmatched_terms: []
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank search signed --archive --json
    any_order: true
    result:
      exit: 0
      json:
        query: signed
        results:
        - id: overselling
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Why we oversold
          path: docs/archive/overselling.md
          status: landed
          tags: []
          indexed: false
          score: 0.274
          section: Why
          snippet: <varies>
        - id: covers
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Covers that we gave up
          path: docs/archive/covers.md
          status: abandoned
          tags: []
          indexed: false
          score: 0.274
          section: Why
          snippet: <varies>
        unmatched_terms: []
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank search signed --feature stock --json
    result:
      exit: 0
      json:
        query: signed
        results:
        - id: overselling
          kind: archive
          subproject: umbrella
          corpus: umbrella
          title: Why we oversold
          path: docs/archive/overselling.md
          status: landed
          tags: []
          indexed: false
          score: 0.274
          section: Why
          snippet: <varies>
        unmatched_terms: []
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank term reimbursement --subproject umbrella --json --root . --registry .island-slices.json --federation
      .island-slices.json
    result:
      exit: 0
      json:
        term: reimbursement
        verdict: resolved
        definitions:
        - {term: refund, definition: Money returned., domain: payments, corpus: umbrella}
        referencing_docs:
        - id: money
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Money is whole cents
          path: docs/specs/money.md
          status: active
          tags: [money, core]
          indexed: true
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank term hold --json
    result:
      exit: 0
      json:
        term: hold
        verdict: ambiguous
        definitions:
        - {term: hold, definition: One copy set aside., domain: stock, corpus: umbrella}
        - {term: hold, definition: An approved amount., domain: payments, corpus: umbrella}
        referencing_docs:
        - id: stock
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Stock holds
          path: docs/specs/stock.md
          status: active
          tags: [core]
          indexed: true
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank term zebra --json
    result:
      exit: 0
      json:
        term: zebra
        verdict: absent
        definitions: []
        referencing_docs: []
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}

context:
  project: shop
  steps:
  - run: memobank context --path services/api/src/refunds.py --path src/stock/holds.py --json --root . --registry
      .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        mode: assembled
        sections:
        - {id: refunds, corpus: api, title: Refunds, section: Restrictions, body: '- A refund MUST NOT exceed its
            charge.', tokens: 10, freshness: fresh}
        - {id: stock, corpus: umbrella, title: Stock holds, section: Restrictions, body: '- NEVER oversell.', tokens: 5,
          freshness: stale}
        - {id: money, corpus: umbrella, title: Money is whole cents, section: Restrictions, body: '- NEVER use a
            float.', tokens: 5, freshness: fresh}
        - {id: stock, corpus: umbrella, title: Stock holds, section: Contract, body: '`take_copy` places a hold.',
          tokens: 7, freshness: stale}
        - id: money
          corpus: umbrella
          title: Money is whole cents
          section: Contract
          body: |-
            Every amount is an integer number of cents. The shop and the payment service each work out totals, and
            the books balance only when both round in the same way. A discount applies once, to the whole basket,
            and never to a single line. Tax comes after the discount, and is rounded once for each rate. A refund
            gives back what was paid, which may be less than the price on the shelf. An amount carries no unit,
            since the shop knows one currency only. A second currency would need every amount to name its own.
          tokens: 127
          freshness: fresh
        used_tokens: 154
        budget_tokens: 4000
        related:
        - {ref: 'spec:floats', title: Money as floats}
        omitted_for_budget: []
        omitted_total: 0
        partial: false
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
        query:
          question: ''
          paths: [services/api/src/refunds.py, src/stock/holds.py]
          tags: []
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank context atlas --json
    result:
      exit: 0
      json:
        mode: assembled
        sections:
        - {id: sale, corpus: umbrella, title: The spring sale, section: Now, body: Every atlas is half price., tokens: 7,
          freshness: expired}
        used_tokens: 7
        budget_tokens: 4000
        related: []
        omitted_for_budget: []
        omitted_total: 0
        partial: false
        query:
          question: atlas
          paths: []
          tags: []
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank context --tag money --json
    result:
      exit: 0
      json:
        mode: assembled
        sections:
        - {id: money, corpus: umbrella, title: Money is whole cents, section: Restrictions, body: '- NEVER use a
            float.', tokens: 5, freshness: fresh}
        - {id: refunds, corpus: api, title: Refunds, section: Restrictions, body: '- A refund MUST NOT exceed its
            charge.', tokens: 10, freshness: fresh}
        - id: money
          corpus: umbrella
          title: Money is whole cents
          section: Contract
          body: |-
            Every amount is an integer number of cents. The shop and the payment service each work out totals, and
            the books balance only when both round in the same way. A discount applies once, to the whole basket,
            and never to a single line. Tax comes after the discount, and is rounded once for each rate. A refund
            gives back what was paid, which may be less than the price on the shelf. An amount carries no unit,
            since the shop knows one currency only. A second currency would need every amount to name its own.
          tokens: 127
          freshness: fresh
        used_tokens: 142
        budget_tokens: 4000
        related:
        - {ref: 'spec:floats', title: Money as floats}
        omitted_for_budget: []
        omitted_total: 0
        partial: false
        query:
          question: ''
          paths: []
          tags: [money]
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank context --diff reviewed --json
    result:
      exit: 0
      json:
        mode: assembled
        sections:
        - {id: shipping, corpus: umbrella, title: Shipping labels, section: Restrictions, body: '- NEVER print a
            label twice.', tokens: 7, freshness: broken}
        - {id: stock, corpus: umbrella, title: Stock holds, section: Restrictions, body: '- NEVER oversell.', tokens: 5,
          freshness: stale}
        - {id: stock, corpus: umbrella, title: Stock holds, section: Contract, body: '`take_copy` places a hold.',
          tokens: 7, freshness: stale}
        used_tokens: 19
        budget_tokens: 4000
        related: []
        omitted_for_budget: []
        omitted_total: 0
        partial: false
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
        query:
          question: ''
          paths: [.memobank/reviews/search.lock, src/loose/other.py, src/shipping/labels.py, src/shipping/stickers.py,
            src/stock/holds.py]
          tags: []
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - run: memobank context --path src/money/prices.py --budget 60 --json
    result:
      exit: 0
      json:
        mode: assembled
        sections:
        - {id: money, corpus: umbrella, title: Money is whole cents, section: Restrictions, body: '- NEVER use a
            float.', tokens: 5, freshness: fresh}
        used_tokens: 5
        budget_tokens: 60
        related:
        - {ref: 'spec:refunds', title: Refunds}
        - {ref: 'spec:floats', title: Money as floats}
        omitted_for_budget:
        - {id: money, section: Contract, tokens: 127}
        omitted_total: 1
        partial: false
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
  - run: memobank context --path src/money/prices.py --budget 1 --json
    result:
      exit: 0
      json:
        mode: id_list
        budget_tokens: 1
        partial: false
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
        reason: <varies>
        candidates: [money]
  - run: memobank context --path src/stock/holds.py
    mentions: [NEVER oversell.]
    result: {exit: 0, has_text: true}
  - run: memobank context --json
    result: {exit: 2, error: <varies>}

the whole project:
  project: shop
  steps:
  - run: memobank check --json
    result:
      exit: 0
      json:
        problems:
        - {level: warning, code: missing-section, path: docs/specs/search.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/shipping.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/stock.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/tooling.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: services/api/docs/specs/refunds.md, line: null, message: <varies>}
        violations: []
        unchecked: []
        reminders: []
        allowed: []
        notes: []
        coverage:
          uncovered: [src/loose/other.py, src/loose/tool.py]
          lost: []
          source_files: 11
          covered_files: 9
          drafts:
            src/loose/tool.py: [tooling]
          notes: []
        drift:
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
            touched: []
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
            touched:
            - {line: 11, name: take_copy, path: src/stock/holds.py}
            details:
            - {line: 11, message: <varies>}
          - id: sale
            path: docs/state/sale.md
            state: expired
            last_reviewed: '2020-01-10'
            changed: []
            references: []
            evidence: []
            touched: []
            details:
            - {line: 7, message: <varies>}
          - id: search
            path: docs/specs/search.md
            state: unknown
            last_reviewed: '2020-01-10'
            changed: []
            references: []
            evidence: []
            touched: []
            details:
            - {line: 1, message: <varies>}
          notes: []
        rule_changes: []
        reviewed: []
  - run: memobank check --mode all --format text --strict --verbose -v --root . --registry .island-slices.json --federation
      .island-slices.json
    result: {exit: 1, has_text: true}
  - run: memobank check --format sarif
    result:
      exit: 0
      json:
        $schema: https://json.schemastore.org/sarif-2.1.0.json
        version: 2.1.0
        runs:
        - tool:
            driver:
              name: memobank
              version: <varies>
              rules:
              - id: broken
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
              - id: expired
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
              - id: missing-section
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
              - id: stale
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
              - id: uncovered
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
              - id: unknown
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
          invocations:
          - executionSuccessful: true
            toolExecutionNotifications: []
          results:
          - ruleId: missing-section
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/search.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
          - ruleId: missing-section
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/shipping.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
          - ruleId: missing-section
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/stock.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
          - ruleId: missing-section
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/tooling.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
          - ruleId: missing-section
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: services/api/docs/specs/refunds.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
          - ruleId: broken
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/shipping.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 13}
          - ruleId: stale
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/stock.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 11}
          - ruleId: expired
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/state/sale.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 7}
          - ruleId: unknown
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/search.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
          - ruleId: uncovered
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: src/loose/other.py, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
          - ruleId: uncovered
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: src/loose/tool.py, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
  - run: memobank check --format github
    prints: annotations
    result:
      exit: 0
      rows:
      - {level: notice, message: <varies>, title: memobank}
      - {level: warning, message: <varies>, file: docs/specs/search.md, line: '1', title: memobank missing-section}
      - {level: warning, message: <varies>, file: docs/specs/shipping.md, line: '1', title: memobank missing-section}
      - {level: warning, message: <varies>, file: docs/specs/stock.md, line: '1', title: memobank missing-section}
      - {level: warning, message: <varies>, file: docs/specs/tooling.md, line: '1', title: memobank missing-section}
      - {level: warning, message: <varies>, file: services/api/docs/specs/refunds.md, line: '1', title: memobank
          missing-section}
      - {level: warning, message: <varies>, file: docs/specs/shipping.md, line: '13', title: memobank broken}
      - {level: warning, message: <varies>, file: docs/specs/stock.md, line: '11', title: memobank stale}
      - {level: warning, message: <varies>, file: docs/state/sale.md, line: '7', title: memobank expired}
      - {level: warning, message: <varies>, file: docs/specs/search.md, line: '1', title: memobank unknown}
      - {level: warning, message: <varies>, file: src/loose/other.py, line: '1', title: memobank uncovered}
      - {level: warning, message: <varies>, file: src/loose/tool.py, line: '1', title: memobank uncovered}
  - run: memobank check --format gitlab
    prints: json
    result:
      exit: 0
      json:
      - description: <varies>
        check_name: memobank missing-section
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/specs/search.md
          lines: {begin: 1}
      - description: <varies>
        check_name: memobank missing-section
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/specs/shipping.md
          lines: {begin: 1}
      - description: <varies>
        check_name: memobank missing-section
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/specs/stock.md
          lines: {begin: 1}
      - description: <varies>
        check_name: memobank missing-section
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/specs/tooling.md
          lines: {begin: 1}
      - description: <varies>
        check_name: memobank missing-section
        fingerprint: <varies>
        severity: minor
        location:
          path: services/api/docs/specs/refunds.md
          lines: {begin: 1}
      - description: <varies>
        check_name: memobank broken
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/specs/shipping.md
          lines: {begin: 13}
      - description: <varies>
        check_name: memobank stale
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/specs/stock.md
          lines: {begin: 11}
      - description: <varies>
        check_name: memobank expired
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/state/sale.md
          lines: {begin: 7}
      - description: <varies>
        check_name: memobank unknown
        fingerprint: <varies>
        severity: minor
        location:
          path: docs/specs/search.md
          lines: {begin: 1}
      - description: <varies>
        check_name: memobank uncovered
        fingerprint: <varies>
        severity: minor
        location:
          path: src/loose/other.py
          lines: {begin: 1}
      - description: <varies>
        check_name: memobank uncovered
        fingerprint: <varies>
        severity: minor
        location:
          path: src/loose/tool.py
          lines: {begin: 1}
  - run: memobank check --format markdown
    mentions: [docs/specs/stock.md, src/loose/other.py]
    result: {exit: 0, has_text: true}
  - run: memobank check --format nonsense
    result: {exit: 2, error: <varies>}
  - run: memobank drift --format json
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
          touched: []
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
          touched:
          - {line: 11, name: take_copy, path: src/stock/holds.py}
          details:
          - {line: 11, message: <varies>}
        - id: sale
          path: docs/state/sale.md
          state: expired
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          touched: []
          details:
          - {line: 7, message: <varies>}
        - id: search
          path: docs/specs/search.md
          state: unknown
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          touched: []
          details:
          - {line: 1, message: <varies>}
        notes: []
  - run: memobank drift --strict --verbose -v --root . --registry .island-slices.json --federation .island-slices.json
    mentions: [stock, shipping, sale, search]
    result: {exit: 1, has_text: true}
  - run: memobank coverage --json
    result:
      exit: 0
      json:
        uncovered: [src/loose/other.py, src/loose/tool.py]
        lost: []
        source_files: 11
        covered_files: 9
        drafts:
          src/loose/tool.py: [tooling]
        notes: []
  - run: memobank coverage --format github --strict --verbose -v --root . --registry .island-slices.json --federation
      .island-slices.json
    prints: annotations
    result:
      exit: 1
      rows:
      - {level: warning, message: <varies>, file: src/loose/other.py, line: '1', title: memobank uncovered}
      - {level: warning, message: <varies>, file: src/loose/tool.py, line: '1', title: memobank uncovered}
  - run: memobank coverage --render --store backlog.json --json
    result:
      exit: 0
      json:
        files:
        - {path: src/loose/other.py, edits: 2}
        - {path: src/loose/tool.py, edits: 1}
        folders:
        - {glob: src/loose/**, edits: 3, files: 2, command: memobank new loose --applies-to 'src/loose/**' --slice
            umbrella}
        notes: []
  - read: backlog.json
    result:
      exists: true
      json:
        files:
        - {path: src/loose/other.py, edits: 2}
        - {path: src/loose/tool.py, edits: 1}
        folders:
        - {glob: src/loose/**, edits: 3, files: 2, command: memobank new loose --applies-to 'src/loose/**' --slice
            umbrella}
        notes: []
  - run: memobank backlog --limit 1 --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        files:
        - {path: src/loose/other.py, edits: 2}
        - {path: src/loose/tool.py, edits: 1}
        folders:
        - {glob: src/loose/**, edits: 3, files: 2, command: memobank new loose --applies-to 'src/loose/**' --slice
            umbrella}
        notes: []

a commit:
  project: shop
  closed: [findings, uncovered]
  steps:
  - run: memobank check --mode staged --strict --json
    result:
      exit: 0
      json:
        problems: []
        violations: []
        unchecked: []
        reminders: []
        allowed: []
        notes: []
        coverage:
          uncovered: []
          lost: []
          source_files: 0
          covered_files: 0
          drafts: {}
          notes: []
        drift:
          checked: 0
          findings: []
          notes: []
        rule_changes: []
        reviewed: []
  - write:
      src/money/prices.py: |
        def basket_total():
            return 0
      src/new.py: |
        NEW = 1
  - run: git add --all
    result: {exit: 0}
  - write:
      src/mail/send.py: |
        QUEUE = 'not staged'
  - run: memobank check --mode staged --json
    result:
      exit: 0
      json:
        problems: []
        violations: []
        unchecked: []
        reminders: []
        allowed: []
        notes: []
        coverage:
          uncovered: [src/new.py]
          lost: []
          source_files: 2
          covered_files: 1
          drafts: {}
          notes: []
        drift:
          checked: 2
          findings:
          - id: money
            path: docs/specs/money.md
            state: stale
            last_reviewed: '2020-01-10'
            changed: [src/money/prices.py]
            references: []
            evidence: []
            touched: []
            details: []
            news: true
          notes: []
        rule_changes: []
        reviewed: []
  - run: memobank drift --mode staged --strict --json
    result:
      exit: 1
      json:
        checked: 2
        findings:
        - id: money
          path: docs/specs/money.md
          state: stale
          last_reviewed: '2020-01-10'
          changed: [src/money/prices.py]
          references: []
          evidence: []
          touched: []
          details: []
          news: true
        notes: []
  - run: memobank coverage --mode staged --strict --json
    result:
      exit: 1
      json:
        uncovered: [src/new.py]
        lost: []
        source_files: 2
        covered_files: 1
        drafts: {}
        notes: []

a branch:
  project: shop
  closed: [uncovered]
  steps:
  - run: memobank check --mode ci --base reviewed --json
    result:
      exit: 0
      json:
        problems: []
        violations: []
        unchecked: []
        reminders: []
        allowed: []
        notes: []
        coverage:
          uncovered: [src/loose/other.py]
          lost: []
          source_files: 3
          covered_files: 2
          drafts: {}
          notes: []
        drift:
          checked: 4
          findings:
          - id: shipping
            path: docs/specs/shipping.md
            state: broken
            last_reviewed: '2020-01-10'
            changed: []
            references:
            - {line: 13, text: src/shipping/labels.py, moved_to: src/shipping/stickers.py}
            evidence: []
            touched: []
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
            touched:
            - {line: 11, name: take_copy, path: src/stock/holds.py}
            details:
            - {line: 11, message: <varies>}
          - id: search
            path: docs/specs/search.md
            state: unknown
            last_reviewed: '2020-01-10'
            changed: []
            references: []
            evidence: []
            touched: []
            details:
            - {line: 1, message: <varies>}
          notes: []
        rule_changes: []
        reviewed: [search]
  - run: memobank drift --mode ci --base reviewed --format github --strict
    prints: annotations
    result:
      exit: 1
      rows:
      - {level: warning, message: <varies>, file: docs/specs/shipping.md, line: '13', title: memobank broken}
      - {level: warning, message: <varies>, file: docs/specs/stock.md, line: '11', title: memobank stale}
      - {level: warning, message: <varies>, file: docs/specs/search.md, line: '1', title: memobank unknown}
  - run: memobank coverage --mode ci --base reviewed --format sarif
    result:
      exit: 0
      json:
        $schema: https://json.schemastore.org/sarif-2.1.0.json
        version: 2.1.0
        runs:
        - tool:
            driver:
              name: memobank
              version: <varies>
              rules:
              - id: uncovered
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
          invocations:
          - executionSuccessful: true
            toolExecutionNotifications: []
          results:
          - ruleId: uncovered
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: src/loose/other.py, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
  - run: memobank check --mode ci --base nothing --json
    result: {exit: 2, error: <varies>}
  - run: git checkout --quiet -b topic
    result: {exit: 0}
  - run: memobank check --mode ci --strict --json
    closed: [findings, uncovered]
    result:
      exit: 0
      json:
        problems: []
        violations: []
        unchecked: []
        reminders: []
        allowed: []
        notes: []
        coverage:
          uncovered: []
          lost: []
          source_files: 0
          covered_files: 0
          drafts: {}
          notes: []
        drift:
          checked: 0
          findings: []
          notes: []
        rule_changes: []
        reviewed: []
  - write:
      src/new.py: |
        NEW = 1
  - run: git add --all
    result: {exit: 0}
  - run: git commit --quiet --message "Add a file"
    result: {exit: 0}
  - run: memobank coverage --mode ci --json
    result:
      exit: 0
      json:
        uncovered: [src/new.py]
        lost: []
        source_files: 1
        covered_files: 0
        drafts: {}
        notes: []
  - run: memobank coverage --mode staged --json
    env: {PRE_COMMIT_FROM_REF: main, PRE_COMMIT_TO_REF: topic}
    result:
      exit: 0
      json:
        uncovered: [src/new.py]
        lost: []
        source_files: 1
        covered_files: 0
        drafts: {}
        notes: []

validation:
  project: shop
  steps:
  - run: memobank validate --quiet -q --root . --registry .island-slices.json --federation .island-slices.json
    result: {exit: 0}
  - write:
      docs/specs/a.md: |
        ---
        id: a
        kind: spec
        status: lively
        last_reviewed: soon
        applies_to: [gone/**]
        ---
      docs/state/b.md: |
        ---
        id: sale
        kind: state
        title: One
        title: Two
        status: active
        last_reviewed: 2999-01-01
        applies_to: ["src/sale.py", "gone/**"]
        related: [spec:nothing]
        subproject: nowhere
        indexed: false
        owner: [Ann]
        tag: typo
        ---
      docs/specs/c.md: |
        ---
        id: [
        ---
      .memobank/reviews/nobody.lock: |
        version 1
        last_reviewed none
  - run: memobank validate . --index index.json --json
    any_order: true
    result:
      exit: 1
      json:
        problems:
        - {level: error, code: missing-key, path: docs/specs/a.md, line: 1, message: <varies>}
        - {level: error, code: invalid-key, path: docs/specs/a.md, line: 4, message: <varies>}
        - {level: error, code: invalid-date, path: docs/specs/a.md, line: 5, message: <varies>}
        - {level: error, code: no-matching-file, path: docs/specs/a.md, line: 6, message: <varies>}
        - {level: error, code: missing-key, path: docs/specs/c.md, line: 1, message: <varies>}
        - {level: error, code: invalid-key, path: docs/specs/c.md, line: 2, message: <varies>}
        - {level: error, code: duplicate-id, path: docs/state/b.md, line: 2, message: <varies>}
        - {level: error, code: repeated-key, path: docs/state/b.md, line: 5, message: <varies>}
        - {level: error, code: dangling-handle, path: docs/state/b.md, line: 9, message: <varies>}
        - {level: error, code: indexed-mismatch, path: docs/state/b.md, line: 11, message: <varies>}
        - {level: error, code: schema, path: docs/state/b.md, line: 12, message: <varies>}
        - {level: error, code: duplicate-id, path: docs/state/sale.md, line: 2, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/a.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/c.md, line: null, message: <varies>}
        - {level: warning, code: lenient-header, path: docs/specs/c.md, line: 2, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/search.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/shipping.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/stock.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/tooling.md, line: null, message: <varies>}
        - {level: warning, code: future-date, path: docs/state/b.md, line: 7, message: <varies>}
        - {level: warning, code: dead-glob, path: docs/state/b.md, line: 8, message: <varies>}
        - {level: warning, code: unknown-subproject, path: docs/state/b.md, line: 10, message: <varies>}
        - {level: warning, code: near-miss-key, path: docs/state/b.md, line: 13, message: <varies>}
        - {level: warning, code: missing-section, path: services/api/docs/specs/refunds.md, line: null, message: <varies>}
        documents: 16
  - read: index.json
    result: {exists: false}
  - run: memobank check
    result: {exit: 0, has_text: true}
  - run: memobank list --subproject api --json
    result:
      exit: 0
      json:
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
        total: 1
        partial: true
        slice_status:
        - {slice: umbrella, status: ok, docs: 15}
        - {slice: api, status: ok, docs: 1}
        warnings: [<varies>]

warnings, and what cannot be checked:
  any_order: true
  steps:
  - run: git init --quiet
    result: {exit: 0}
  - write:
      .island-slices.json: '{"slices": [{"name": "top", "root": "."}, {"name": "gone", "root": "gone"}], "typo":
        1}'
      .memobank/reviews/nobody.lock: |
        version 1
        last_reviewed none
      .cursor/rules/a.md: |
        ---
        globs: src/**
        ---
        Rule.
      docs/_terms/term-map.md: |
        No terms yet.
      docs/specs/a.md: |
        ---
        id: a
        kind: spec
        title: A
        status: active
        last_reviewed: 2020-01-10
        applies_to: ["src/a.lua#total"]
        ---
        ## Contract
        See `src/a.lua`.
      src/a.lua: |
        total = 1
  - run: memobank check --json
    result:
      exit: 0
      json:
        problems:
        - {level: warning, code: vendor-mismatch, path: .cursor/rules/a.md, line: null, message: <varies>}
        - {level: warning, code: missing-slice, path: .island-slices.json, line: null, message: <varies>}
        - {level: warning, code: unknown-key, path: .island-slices.json, line: null, message: <varies>}
        - {level: warning, code: orphaned-lock, path: .memobank/reviews/nobody.lock, line: null, message: <varies>}
        - {level: warning, code: no-terms, path: docs/_terms/term-map.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/a.md, line: null, message: <varies>}
        - {level: warning, code: unsupported-anchor, path: docs/specs/a.md, line: 7, message: <varies>}
        - {level: warning, code: path-outside-references, path: docs/specs/a.md, line: 10, message: <varies>}
        violations: []
        unchecked: []
        reminders: []
        allowed: []
        notes: [<varies>]
        coverage:
          uncovered: []
          lost: []
          source_files: 1
          covered_files: 1
          drafts: {}
          notes: [<varies>]
        drift:
          checked: 1
          findings:
          - id: a
            path: docs/specs/a.md
            state: stale
            last_reviewed: '2020-01-10'
            changed: [src/a.lua]
            references: []
            evidence: []
            touched: []
            details: []
          notes: [<varies>]
        rule_changes: []
        reviewed: []
  - run: memobank drift --format sarif
    result:
      exit: 0
      json:
        $schema: https://json.schemastore.org/sarif-2.1.0.json
        version: 2.1.0
        runs:
        - tool:
            driver:
              name: memobank
              version: <varies>
              rules:
              - id: stale
                shortDescription: {text: <varies>}
                fullDescription: {text: <varies>}
                help: {text: <varies>}
          invocations:
          - executionSuccessful: true
            toolExecutionNotifications:
            - level: warning
              message: {text: <varies>}
          results:
          - ruleId: stale
            level: warning
            message: {text: <varies>}
            locations:
            - physicalLocation:
                artifactLocation: {uri: docs/specs/a.md, uriBaseId: '%SRCROOT%'}
                region: {startLine: 1}
  - write:
      docs/specs/b.md: |
        ---
        id: b
      docs/_terms/term-map.md: |
        ```yaml term-map
        entries: [1]
        ```
  - run: memobank validate --json
    result:
      exit: 1
      json:
        problems:
        - {level: error, code: invalid-term, path: docs/_terms/term-map.md, line: 2, message: <varies>}
        - {level: error, code: unreadable, path: docs/specs/b.md, line: 1, message: <varies>}
        - {level: warning, code: vendor-mismatch, path: .cursor/rules/a.md, line: null, message: <varies>}
        - {level: warning, code: missing-slice, path: .island-slices.json, line: null, message: <varies>}
        - {level: warning, code: unknown-key, path: .island-slices.json, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/a.md, line: null, message: <varies>}
        - {level: warning, code: unsupported-anchor, path: docs/specs/a.md, line: 7, message: <varies>}
        - {level: warning, code: path-outside-references, path: docs/specs/a.md, line: 10, message: <varies>}
        documents: 1

review:
  project: shop
  steps:
  - run: memobank review stock --diff --root . --registry .island-slices.json --federation .island-slices.json
    mentions: ['take_copy(book, count)', NEVER oversell.]
    result: {exit: 0, has_text: true}
  - run: memobank review shipping
    result: {exit: 1, error: <varies>}
  - run: memobank review nothing
    result: {exit: 1, error: <varies>}
  - run: memobank review
    result: {exit: 2, error: <varies>}
  - run: memobank review stock
    result: {exit: 0, has_text: true}
  - read: docs/specs/stock.md
    lacks: ['2020-01-10']
    result: {exists: true, has_text: true}
  - read: .memobank/reviews/stock.lock
    mentions: [src/stock/holds.py]
    result: {exists: true, has_text: true}
  - run: memobank review --all --keep-date
    result: {exit: 1, has_text: true, error: <varies>}
  - read: docs/specs/search.md
    mentions: ['2020-01-10']
    result: {exists: true, has_text: true}
  - run: memobank drift --json
    closed: [findings]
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
          touched: []
          details:
          - {line: 13, message: <varies>}
        - id: sale
          path: docs/state/sale.md
          state: expired
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          touched: []
          details:
          - {line: 7, message: <varies>}
        notes: []

init and new:
  steps:
  - run: git init --quiet
    result: {exit: 0}
  - run: memobank init --dry-run --root .
    result: {exit: 0, has_text: true}
  - read: .island-slices.json
    result: {exists: false}
  - run: memobank init --target . --island demo --slice top=. --slice web=web --source-glob "src/**" --no-hook
    result: {exit: 0, has_text: true}
  - read: .island-slices.json
    result:
      exists: true
      json:
        island: demo
        slices:
        - {name: top, root: .}
        - {name: web, root: web}
        source_globs: [src/**]
        schema: docs/specs/schema-frontmatter-v1.md
  - read: .mcp.json
    result:
      exists: true
      json:
        mcpServers:
          memobank:
            command: memobank
            args: [serve]
  - read: .git/hooks/pre-commit
    result: {exists: false}
  - run: memobank init --force --registry .island-slices.json --federation .island-slices.json
    result: {exit: 0, has_text: true}
  - read: .git/hooks/pre-commit
    mentions: [memobank]
    result: {exists: true, has_text: true}
  - run: memobank new "Web Pages" --kind state --slice web --applies-to "src/**" --root . --registry .island-slices.json
      --federation .island-slices.json
    result: {exit: 0, has_text: true}
  - run: memobank resolve web/src/a.js --json
    result:
      exit: 0
      json:
        path: web/src/a.js
        results:
        - id: web-pages
          kind: state
          subproject: web
          corpus: web
          title: Web Pages
          path: web/docs/state/web-pages.md
          status: draft
          tags: []
          indexed: true
          matched_glob: src/**
          freshness: fresh
        - id: AGENTS.md
          kind: spec
          subproject: top
          corpus: top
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
        slice_status:
        - {slice: top, status: ok, docs: 2}
        - {slice: web, status: ok, docs: 1}
        hint: <varies>
  - run: memobank new web-pages
    result: {exit: 2, error: <varies>}
  - run: memobank init --slice nonsense
    result: {exit: 2, error: <varies>}

setting up and undoing:
  steps:
  - run: git init --quiet
    result: {exit: 0}
  - write:
      CLAUDE.md: |
        Be brief.
  - run: memobank init --hooks --launcher uvx --from git+https://example.com/memobank@one
    result: {exit: 0, has_text: true}
  - read: .mcp.json
    result:
      exists: true
      json:
        mcpServers:
          memobank:
            command: uvx
            args: [--from, 'git+https://example.com/memobank@one', memobank, serve]
  - read: .claude/settings.json
    prints: text
    mentions: [uvx, agent-hook claude-code]
    result: {exists: true, has_text: true}
  - run: memobank install claude-code --launcher uvx --from git+https://example.com/memobank@two --no-reminders
    result: {exit: 0, has_text: true}
  - read: .mcp.json
    result:
      exists: true
      json:
        mcpServers:
          memobank:
            command: uvx
            args: [--from, 'git+https://example.com/memobank@two', memobank, serve]
  - read: .claude/settings.json
    prints: text
    mentions: [--no-reminders]
    result: {exists: true, has_text: true}
  - run: memobank install claude-code --reminders
    result: {exit: 0, has_text: true}
  - read: .claude/settings.json
    prints: text
    lacks: [--no-reminders]
    result: {exists: true, has_text: true}
  - run: memobank init --undo
    result: {exit: 0, has_text: true}
  - read: .mcp.json
    result: {exists: false}
  - read: .git/hooks/pre-commit
    result: {exists: false}

install:
  project: shop
  steps:
  - run: memobank install claude-code --dry-run --root . --registry .island-slices.json --federation .island-slices.json
    result: {exit: 0, has_text: true}
  - read: .mcp.json
    result: {exists: false}
  - run: memobank install claude-code --hooks --gate --memory
    result: {exit: 0, has_text: true}
  - read: .mcp.json
    result:
      exists: true
      json:
        mcpServers:
          memobank:
            command: memobank
            args: [serve]
          memobank-memory:
            command: memobank
            args: [memory, serve]
  - read: .claude/settings.json
    prints: text
    mentions: [agent-hook claude-code, --gate, --memory]
    result: {exists: true, has_text: true}
  - run: memobank install cursor --user
    result: {exit: 0, has_text: true}
  - read: ../user/.cursor/mcp.json
    prints: text
    mentions: [memobank]
    result: {exists: true, has_text: true}
  - run: memobank install windsurf --config own.json
    result: {exit: 0, has_text: true}
  - read: own.json
    result:
      exists: true
      json:
        mcpServers:
          memobank:
            command: memobank
            args: [serve]
  - run: memobank install windsurf --config own.json --undo
    result: {exit: 0, has_text: true}
  - run: memobank install codex --dry-run
    mentions: [.codex/config.toml]
    result: {exit: 0, has_text: true}
  - run: memobank install gemini --dry-run
    mentions: [.gemini/settings.json]
    result: {exit: 0, has_text: true}
  - run: memobank install vscode --dry-run
    mentions: [.vscode/mcp.json]
    result: {exit: 0, has_text: true}
  - run: memobank install opencode --dry-run
    mentions: [opencode.json]
    result: {exit: 0, has_text: true}
  - run: memobank install claude-desktop --dry-run
    mentions: [claude_desktop_config.json]
    result: {exit: 0, has_text: true}
  - run: memobank install nothing
    result: {exit: 2, error: <varies>}
  - write: {.cursor/mcp.json: not JSON}
  - run: memobank install cursor
    result: {exit: 2, has_text: true, error: <varies>}

the agent hook never fails:
  project: shop
  steps:
  - run: memobank agent-hook claude-code
    stdin: not JSON
    result: {exit: 0}
  - run: memobank agent-hook nothing
    result: {exit: 0}
  - run: memobank agent-hook claude-code --registry .island-slices.json
    stdin:
      session_id: one
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: src/stock/holds.py}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}

rules and their checks:
  project: checked
  steps:
  - run: memobank rules src/clock.py --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        rules:
        - document: clock
          path: docs/specs/clock.md
          line: 11
          text: |-
            - NEVER read the clock directly: call `frozen_now`.
              [checked: no-clock]
          id: no-clock
          checked: true
          directive: true
        - document: clock
          path: docs/specs/clock.md
          line: 19
          text: |-
            - NEVER force a push.
              [checked: no-force]
          id: no-force
          checked: true
          directive: true
        partial: false
  - run: memobank rules --run --json
    result:
      exit: 0
      json:
        checks:
        - {id: no-clock, kind: forbid, document: clock, path: docs/specs/clock.md, line: 11, rule: 'NEVER read the
            clock directly: call `frozen_now`.', files: 3}
        - {id: no-force, kind: forbid_command, document: clock, path: docs/specs/clock.md, line: 19, rule: NEVER
            force a push., files: 0, not_run: <varies>}
        violations:
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/clock.py, line: 2, text: datetime.now()}
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/jobs.py, line: 1, text: datetime.now()}
        reminders: []
        allowed:
        - {id: no-clock, path: src/log.py, line: 1, reason: <varies>}
        notes: []
        skips: 0
        partial: false
  - run: memobank rules --run --verbose -v
    mentions: [no-clock, src/jobs.py]
    result: {exit: 0, has_text: true}
  - run: memobank context --path src/clock.py --change "datetime.now()" --json
    result:
      exit: 0
      json:
        mode: assembled
        sections:
        - id: clock
          corpus: umbrella
          title: The clock
          section: Restrictions
          body: |-
            - NEVER read the clock directly: call `frozen_now`.
              [checked: no-clock]
            - NEVER force a push.
              [checked: no-force]
          tokens: 30
          freshness: broken
        used_tokens: 30
        budget_tokens: 4000
        related: []
        omitted_for_budget: []
        omitted_total: 0
        partial: false
        query:
          question: ''
          paths: [src/clock.py]
          tags: []
        slice_status:
        - {slice: umbrella, status: ok, docs: 1}
  - run: memobank check --mode ci --base first --json
    result:
      exit: 0
      json:
        problems: []
        violations:
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/clock.py, line: 2, text: datetime.now(), owner: '@time'}
        unchecked: []
        reminders: []
        allowed: []
        notes: []
        coverage:
          uncovered: []
          lost: []
          source_files: 2
          covered_files: 2
          drafts: {}
          notes: []
        drift:
          checked: 1
          findings:
          - id: clock
            path: docs/specs/clock.md
            state: broken
            last_reviewed: '2020-01-10'
            changed: [src/clock.py]
            references:
            - {line: 27, text: src/old.py, moved_to: src/jobs.py}
            evidence: []
            touched:
            - {line: 11, name: frozen_now, path: src/clock.py}
            details:
            - {line: 27, message: <varies>}
            - {line: 11, message: <varies>}
            owner: '@time'
          notes: []
        rule_changes: []
        reviewed: []
  - run: memobank check --fail-on violation --json
    result:
      exit: 1
      json:
        problems:
        - {level: warning, code: missing-section, path: docs/specs/clock.md, line: null, message: <varies>}
        violations:
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/clock.py, line: 2, text: datetime.now()}
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/jobs.py, line: 1, text: datetime.now()}
        unchecked: []
        reminders: []
        allowed:
        - {id: no-clock, path: src/log.py, line: 1, reason: <varies>}
        notes: []
        coverage:
          uncovered: []
          lost: []
          source_files: 3
          covered_files: 3
          drafts: {}
          notes: []
        drift:
          checked: 1
          findings:
          - id: clock
            path: docs/specs/clock.md
            state: broken
            last_reviewed: '2020-01-10'
            changed: [src/clock.py]
            references:
            - {line: 27, text: src/old.py, moved_to: src/jobs.py}
            evidence: []
            touched:
            - {line: 11, name: frozen_now, path: src/clock.py}
            details:
            - {line: 27, message: <varies>}
            - {line: 11, message: <varies>}
          notes: []
        rule_changes: []
        reviewed: []
  - run: memobank check --fail-on invalid,lost,rule-change --json
    result:
      exit: 0
      json:
        problems:
        - {level: warning, code: missing-section, path: docs/specs/clock.md, line: null, message: <varies>}
        violations:
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/clock.py, line: 2, text: datetime.now()}
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/jobs.py, line: 1, text: datetime.now()}
        unchecked: []
        reminders: []
        allowed:
        - {id: no-clock, path: src/log.py, line: 1, reason: <varies>}
        notes: []
        coverage:
          uncovered: []
          lost: []
          source_files: 3
          covered_files: 3
          drafts: {}
          notes: []
        drift:
          checked: 1
          findings:
          - id: clock
            path: docs/specs/clock.md
            state: broken
            last_reviewed: '2020-01-10'
            changed: [src/clock.py]
            references:
            - {line: 27, text: src/old.py, moved_to: src/jobs.py}
            evidence: []
            touched:
            - {line: 11, name: frozen_now, path: src/clock.py}
            details:
            - {line: 27, message: <varies>}
            - {line: 11, message: <varies>}
          notes: []
        rule_changes: []
        reviewed: []
  - run: memobank coverage --fail-on uncovered --json
    result:
      exit: 0
      json:
        uncovered: []
        lost: []
        source_files: 3
        covered_files: 3
        drafts: {}
        notes: []
  - run: memobank drift --fail-on broken,stale,touched --json
    result:
      exit: 1
      json:
        checked: 1
        findings:
        - id: clock
          path: docs/specs/clock.md
          state: broken
          last_reviewed: '2020-01-10'
          changed: [src/clock.py]
          references:
          - {line: 27, text: src/old.py, moved_to: src/jobs.py}
          evidence: []
          touched:
          - {line: 11, name: frozen_now, path: src/clock.py}
          details:
          - {line: 27, message: <varies>}
          - {line: 11, message: <varies>}
        notes: []

from rules to checks:
  project: ruled
  closed: [todo, checks]
  steps:
  - run: memobank rules --todo src/job.py --limit 1 --json
    result:
      exit: 0
      json:
        todo:
        - {document: AGENTS.md, line: 18, rule: Never guess a `timeout`., text: '- Never guess a `timeout`.'}
        remaining: 2
        governs:
          AGENTS.md: ['**']
        partial: false
  - run: memobank rules --todo
    mentions: [.memobank/checks, Never retry for ever.]
    result: {exit: 0, has_text: true}
  - run: memobank rules --run --check no-print,1.10 --history 2 --json
    result:
      exit: 0
      json:
        checks:
        - {id: no-print, kind: forbid, document: AGENTS.md, path: AGENTS.md, line: 3, rule: Never print., files: 1}
        - {id: '1.10', kind: forbid, document: AGENTS.md, path: AGENTS.md, line: 15, rule: Avoid floats for money.,
          files: 1, level: remind}
        violations:
        - {id: no-print, document: AGENTS.md, rule: Never print., rule_path: AGENTS.md, rule_line: 3, path: src/job.py,
          line: 3, text: print(float(1))}
        reminders:
        - {id: '1.10', document: AGENTS.md, rule: Avoid floats for money., rule_path: AGENTS.md, rule_line: 15,
          path: src/job.py, line: 3, text: float(1)}
        allowed: []
        notes: []
        skips: 1
        partial: false
        history:
          commits: 2
          stopped: 1
          checks:
          - id: '1.10'
            commits: 1
            added: 1
            removed: 0
            examples:
            - {commit: b85e0805093b40d7286968681f316cf1ffa570e5, path: src/job.py, line: 3, text: float(1)}
          - id: no-print
            commits: 1
            added: 1
            removed: 0
            examples:
            - {commit: b85e0805093b40d7286968681f316cf1ffa570e5, path: src/job.py, line: 3, text: print(float(1))}
  - run: memobank rules --run --check nothing --json
    result: {exit: 2, error: <varies>}

a check that is switched off, and a file that is too large:
  project: ruled
  steps:
  - run: git checkout --quiet -b topic first
    result: {exit: 0}
  - write:
      web/.memobank/checks/pages.yaml: null
      web/src/page.js: |
        alert(1);
  - shell: yes pass | head -n 500000 > src/cli_data.py
    result: {exit: 0}
  - run: git add --all
    result: {exit: 0}
  - run: git commit --quiet --message "Drop a check"
    result: {exit: 0}
  - run: memobank check --mode ci --base first --fail-on violation --json
    result:
      exit: 1
      json:
        problems: []
        violations: []
        unchecked:
        - path: src/cli_data.py
          checks: [no-print, no-swallow, no-mailer]
          reason: <varies>
        reminders: []
        allowed: []
        notes: [<varies>]
        coverage:
          uncovered: [src/cli_data.py]
          lost: []
          source_files: 2
          covered_files: 1
          drafts: {}
          notes: []
        drift:
          checked: 2
          findings:
          - id: pages
            path: web/docs/specs/pages.md
            state: stale
            last_reviewed: '2020-01-10'
            changed: [web/src/page.js]
            references: []
            evidence: []
            touched: []
            details: []
          notes: []
        rule_changes:
        - document: pages
          change: changed
          text: NEVER raise an alert.
          checks:
          - id: no-alert
            change: removed
            old: <varies>
            new: ''
            would_have_found:
            - {id: no-alert, document: pages, rule: NEVER raise an alert., rule_path: web/docs/specs/pages.md, rule_line: 13,
              path: web/src/page.js, line: 1, text: alert(1);}
        reviewed: []

audit:
  project: checked
  any_order: true
  steps:
  - write:
      CLAUDE.md: |
        - Never send more than 3 letters to one customer in a day.
      AGENTS.md: |
        - Never send more than 5 letters to one customer in a day.
      .cursor/rules/a.md: |
        ---
        globs: src/**
        ---
        Rule.
  - run: memobank audit --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        unloaded:
        - {path: .cursor/rules/a.md, reason: <varies>}
        broken:
        - id: clock
          path: docs/specs/clock.md
          state: broken
          last_reviewed: '2020-01-10'
          changed: [src/clock.py]
          references:
          - {line: 27, text: src/old.py, moved_to: src/jobs.py}
          evidence: []
          touched: []
          details:
          - {line: 27, message: <varies>}
        duplicates:
        - same: false
          places:
          - {path: AGENTS.md, line: 1, text: Never send more than 5 letters to one customer in a day.}
          - {path: CLAUDE.md, line: 1, text: Never send more than 3 letters to one customer in a day.}
        always_loaded:
        - client: cursor
          tokens: 30
          paths: [AGENTS.md, CLAUDE.md]
        - client: claude-code
          tokens: 15
          paths: [CLAUDE.md]
        - client: codex
          tokens: 15
          paths: [AGENTS.md]
        rules: {total: 4, checked: 2, reminded: 0, skipped: 0, todo: 2}
        violations: 2
        specs: {count: 1, covered_files: 3, source_files: 3, stale: 1}
        next: [<varies>]
  - run: memobank audit --verbose -v
    mentions: [.cursor/rules/a.md, src/old.py]
    result: {exit: 0, has_text: true}

reminders:
  project: ruled
  steps:
  - run: memobank agent-hook claude-code
    stdin:
      session_id: one
      hook_event_name: PreToolUse
      tool_name: Write
      tool_input:
        file_path: lib/one.py
        content: |
          timeout = 5
    result: {exit: 0}
  - write:
      lib/one.py: |
        timeout = 5
  - run: memobank agent-hook claude-code
    stdin:
      session_id: one
      hook_event_name: PostToolUse
      tool_name: Write
      tool_input:
        file_path: lib/one.py
        content: |
          timeout = 5
    mentions: [Never guess]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PostToolUse, additionalContext: <varies>}
  - run: memobank agent-hook claude-code --no-reminders
    stdin:
      session_id: two
      hook_event_name: PreToolUse
      tool_name: Write
      tool_input:
        file_path: lib/two.py
        content: |
          timeout = 5
    result: {exit: 0}
  - write:
      lib/two.py: |
        timeout = 5
  - run: memobank agent-hook claude-code --no-reminders
    stdin:
      session_id: two
      hook_event_name: PostToolUse
      tool_name: Write
      tool_input:
        file_path: lib/two.py
        content: |
          timeout = 5
    lacks: [Never guess]
    result: {exit: 0}

the agent's loop:
  project: checked
  steps:
  - run: memobank agent-hook claude-code --gate
    stdin:
      session_id: one
      hook_event_name: PreToolUse
      tool_name: Bash
      tool_input: {command: git push --force}
    mentions: [deny, NEVER force a push.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: deny, permissionDecisionReason: <varies>}
  - run: memobank agent-hook claude-code
    stdin:
      session_id: one
      hook_event_name: PreToolUse
      tool_name: Write
      tool_input: {file_path: src/new.py}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - write:
      src/new.py: |
        ended = datetime.now()
  - run: memobank agent-hook claude-code
    stdin:
      session_id: one
      hook_event_name: PostToolUse
      tool_name: Write
      tool_input: {file_path: src/new.py}
    mentions: ['src/new.py:1']
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PostToolUse, additionalContext: <varies>}
  - run: memobank agent-hook claude-code
    stdin: {session_id: one, hook_event_name: Stop}
    mentions: ['src/new.py:1']
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: Stop, additionalContext: <varies>}

what opencode's plugin sends and reads:
  project: checked
  steps:
  - run: memobank agent-hook opencode
    stdin:
      session_id: one
      hook_event_name: PostToolUse
      tool_name: read
      tool_input: {filePath: src/clock.py}
    result:
      exit: 0
      json: {context: <varies>}
  - run: memobank agent-hook opencode
    stdin:
      session_id: one
      hook_event_name: PreToolUse
      tool_name: bash
      tool_input: {command: git push --force}
    result:
      exit: 0
      json: {denial: <varies>}

fix and export:
  project: checked
  steps:
  - run: memobank fix --dry-run --root . --registry .island-slices.json --federation .island-slices.json
    mentions: [src/jobs.py]
    result: {exit: 0, has_text: true}
  - run: memobank fix
    result: {exit: 0, has_text: true}
  - read: docs/specs/clock.md
    mentions: [src/jobs.py]
    lacks: [src/old.py]
    result: {exists: true, has_text: true}
  - run: memobank export cursor --check --json
    result:
      exit: 1
      json:
        up_to_date: false
        files:
        - {path: .cursor/rules/memobank-spec-clock.mdc, format: cursor, spec: clock, action: create, reason: null}
        skipped: []
        warnings: []
  - run: memobank export claude copilot cursor kiro windsurf --json --root . --registry .island-slices.json --federation
      .island-slices.json
    result:
      exit: 0
      json:
        up_to_date: true
        files:
        - {path: .claude/rules/memobank-spec-clock.md, format: claude, spec: clock, action: create, reason: null}
        - {path: .github/instructions/memobank-spec-clock.instructions.md, format: copilot, spec: clock, action: create,
          reason: null}
        - {path: .cursor/rules/memobank-spec-clock.mdc, format: cursor, spec: clock, action: create, reason: null}
        - {path: .kiro/steering/memobank-spec-clock.md, format: kiro, spec: clock, action: create, reason: null}
        - {path: .windsurf/rules/memobank-spec-clock.md, format: windsurf, spec: clock, action: create, reason: null}
        skipped: []
        warnings: []
  - read: .cursor/rules/memobank-spec-clock.mdc
    mentions: [NEVER force a push.]
    result: {exists: true, has_text: true}
  - run: memobank export cursor --check --json
    result:
      exit: 0
      json:
        up_to_date: true
        files:
        - {path: .cursor/rules/memobank-spec-clock.mdc, format: cursor, spec: clock, action: none, reason: null}
        skipped: []
        warnings: []

the options of memo-bank:
  project: shop
  steps:
  - run: memobank init --engine any --dry-run
    result: {exit: 0, has_text: true}
  - run: memobank serve --rerank none --list-tools
    mentions: [docs_get]
    result: {exit: 0, has_text: true}

reports:
  project: shop
  steps:
  - run: memobank brief "src/stock/**" --budget 500 --json --root . --registry .island-slices.json --federation
      .island-slices.json
    result:
      exit: 0
      json:
        files:
        - {path: src/stock/holds.py, edits: 2}
        - {path: src/stock/shelves.py, edits: 2}
        declarations:
        - {name: take_copy, path: src/stock/holds.py, line: 1}
        - {name: SHELVES, path: src/stock/shelves.py, line: 1}
        fixes:
        - {commit: 7d489f1d0cb8, subject: Fix rounding}
        changed_with:
        - {path: services/api/src/refunds.py, commits: 2}
        - {path: src/loose/other.py, commits: 2}
        - {path: src/mail/send.py, commits: 2}
        - {path: src/money/prices.py, commits: 2}
        documents:
        - id: stock
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: Stock holds
          path: docs/specs/stock.md
          status: active
          tags: [core]
          indexed: true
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
        recent_commits: 4
        touching: 3
        notes: []
  - run: memobank report --out report.html --root . --registry .island-slices.json --federation .island-slices.json
    result: {exit: 0, has_text: true}
  - read: report.html
    mentions: [Stock holds]
    result: {exists: true, has_text: true}
  - run: memobank ui --port 0 --no-browser --root . --registry .island-slices.json --federation .island-slices.json
    keeps_running: true
    mentions: ['http://127.0.0.1:']
  - run: memobank doctor --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        checks:
        - {status: ok, name: git, message: <varies>, fix: <varies>}
        - {status: ok, name: cache, message: <varies>, fix: <varies>}
        - {status: ok, name: registry, message: <varies>, fix: <varies>}
        - {status: ok, name: documents, message: <varies>, fix: <varies>}
        - {status: note, name: git hook, message: <varies>, fix: <varies>}
        - {status: note, name: clients, message: <varies>, fix: <varies>}
        - {status: ok, name: server, message: <varies>, fix: <varies>}

benchmark:
  project: shop
  steps:
  - run: memobank benchmark --tasks eval.yaml --queries eval.yaml --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json:
        total_tasks: 2
        covered_tasks: 1
        coverage_rate: 0.5
        median_reads_over_covered: 1
        max_reads_over_covered: 1
        median_tokens: 341
        corpus_tokens: 679
        median_grep_tokens: 563
        grep_found_tasks: 1
        median_ms: 98.4
        any_document: {governed_tasks: 2, always_on_only_tasks: 0, served_tasks: 2, median_tokens: 234.0, median_whole_tokens: 161.5,
          median_ms: 53.4}
        rows:
        - subproject: api
          path: src/refunds.py
          intent: allow partial refunds
          covered: true
          reads: 1
          tokens: 341
          governing_doc: refunds
          governed: true
          served_from: [refunds, money]
        - subproject: umbrella
          path: src/loose/tool.py
          intent: tidy up
          covered: false
          reads: null
          tokens: null
          governing_doc: null
          governed: true
          served_from: [tooling]
        search:
          queries: 2
          mrr: 0.5
          hit_at_1: 0.5
          misses: [zebra]
        notes: []

joining a memory:
  project: shop
  steps:
  - run: memobank memory search --json
    result:
      exit: 0
      json:
        results: []
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - run: memobank memory save Early --scope team --json
    result: {exit: 2, error: <varies>}
  - run: git init --quiet --bare {top}/team.git
    result: {exit: 0}
  - run: git init --quiet --bare {top}/own.git
    result: {exit: 0}
  - run: memobank memory init --repo {top}/team.git --user dan --personal-remote {top}/own.git --json --root . --registry
      .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        user: dan
        project: shop
        stores:
        - {scope: personal, path: '{top}/memory/personal', remote: '{top}/own.git', entries: 0, unpushed: 0}
        - {scope: team, path: '{top}/memory/team', remote: '{top}/team.git', entries: 0, unpushed: 0}
        by_kind: {}
        by_author: {}
        activity: []
        members: []
        profiles: []
        partial: false
        warnings: []
  - run: memobank memory init --user-name dan --json
    result:
      exit: 0
      json:
        user: dan
        project: shop
        stores:
        - {scope: personal, path: '{top}/memory/personal', remote: '{top}/own.git', entries: 0, unpushed: 0}
        - {scope: team, path: '{top}/memory/team', remote: '{top}/team.git', entries: 0, unpushed: 0}
        by_kind: {}
        by_author: {}
        activity: []
        members: []
        profiles: []
        partial: false
        warnings: []
  - run: git clone --quiet {top}/team.git {top}/adopted
    result: {exit: 0}
  - run: memobank memory init --path {top}/adopted --json
    result:
      exit: 0
      json:
        user: dan
        project: shop
        stores:
        - {scope: personal, path: '{top}/memory/personal', remote: '{top}/own.git', entries: 0, unpushed: 0}
        - {scope: team, path: '{top}/adopted', remote: '{top}/team.git', entries: 0, unpushed: 0}
        by_kind: {}
        by_author: {}
        activity: []
        members: []
        profiles: []
        partial: false
        warnings: [<varies>]
  - run: git -C {top}/adopted remote set-url origin {top}/gone.git
    result: {exit: 0}
  - run: memobank memory save Offline --json
    result:
      exit: 0
      json:
        id: <varies>
        scope: team
        created: true
        similar: []
        synced: false
        partial: false
        warnings: [<varies>]
  - run: memobank memory sync --json
    result:
      exit: 2
      json:
        synced: false
        stores:
        - {scope: personal, synced: true, pulled: 0, pushed: 0}
        - {scope: team, synced: false, pulled: 0, pushed: 0, reason: <varies>}
        partial: false

searching the memory:
  project: shop
  memory: config.json
  closed: [results]
  any_order: true
  steps:
  - run: memobank memory search pool zebra --json
    result:
      exit: 0
      json:
        results:
        - id: 20270101T011001-ann-l-e-12d18fb8
          kind: gotcha
          title: 'The pool: déjà vu'
          author: Ann Lée
          status: unverified
          scope: team
          project: shop
          created: '2027-01-01T01:10:01Z'
          updated: '2027-01-01T01:10:01Z'
          files: [src/stock/holds.py, src/stock/shelves.py]
          confidence: 0.35
          code_changed: true
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: [zebra]
        notice: <varies>
        partial: false
  - run: memobank memory search round even --match all --kind decision --scope team --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json:
        results:
        - id: 20270101T011004-ann-l-e-47e3caa3
          kind: decision
          title: Round to even
          author: Ann Lée
          status: verified
          scope: team
          project: shop
          created: '2027-01-01T01:10:04Z'
          updated: '2027-01-01T01:10:05Z'
          files: [src/money/prices.py]
          confidence: 1.0
          code_changed: false
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - run: memobank memory search --author bob --project "*" --json
    result:
      exit: 0
      json:
        results:
        - id: 20270101T011028-bob-b09c3993
          kind: note
          title: Retry with jitter
          author: bob
          status: unverified
          scope: team
          project: shop
          created: '2027-01-01T01:10:28Z'
          updated: '2027-01-01T01:10:28Z'
          files: []
          confidence: 0.7
          code_changed: false
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - run: memobank memory search --tag db --file src/stock --changed-since reviewed --limit 1 --json
    result:
      exit: 0
      json:
        results:
        - id: 20270101T011001-ann-l-e-12d18fb8
          kind: gotcha
          title: 'The pool: déjà vu'
          author: Ann Lée
          status: unverified
          scope: team
          project: shop
          created: '2027-01-01T01:10:01Z'
          updated: '2027-01-01T01:10:01Z'
          files: [src/stock/holds.py, src/stock/shelves.py]
          confidence: 0.35
          code_changed: true
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - run: memobank memory search jitter --at HEAD~4 --scope team --json
    result:
      exit: 0
      json:
        results:
        - id: 20270101T011008-ann-l-e-e63af75e
          kind: pattern
          title: Retry with jitter
          author: Ann Lée
          status: unverified
          scope: team
          project: null
          created: '2027-01-01T01:10:08Z'
          updated: '2027-01-01T01:10:08Z'
          files: []
          confidence: 0.7
          code_changed: false
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - run: memobank memory show 20270101T011001-ann-l-e-12d18fb8 --json --root . --registry .island-slices.json --federation
      .island-slices.json
    result:
      exit: 0
      json:
        id: 20270101T011001-ann-l-e-12d18fb8
        kind: gotcha
        title: 'The pool: déjà vu'
        body: |-
          Keep it above one.

          ---

          See 日本語.
        author: Ann Lée
        created: '2027-01-01T01:10:01Z'
        updated: '2027-01-01T01:10:01Z'
        scope: team
        status: unverified
        tags: [db, two words]
        project: shop
        project_owner: ''
        branch: earlier
        files: [src/stock/holds.py, src/stock/shelves.py]
        commits: []
        superseded_by: ''
        verified: ''
        anchors: []
        edited_by: ''
        promoted_to: ''
        path: gotchas/20270101T011001-ann-l-e-12d18fb8.md
        confidence: 0.35
        code_changed: true
        changed_files: [src/stock/holds.py]
        moved_files: {}
        provenance:
          added: {commit: 89f34afdb29d1985bbd06576ca10e18b09ed268e, author: Ann Lée, date: '2027-01-01T01:10:01+00:00',
            subject: 'gotcha: The pool: déjà vu'}
          last_changed: {commit: 89f34afdb29d1985bbd06576ca10e18b09ed268e, author: Ann Lée, date: '2027-01-01T01:10:01+00:00',
            subject: 'gotcha: The pool: déjà vu'}
        notice: <varies>
        partial: false
  - run: memobank memory show nothing --json
    result: {exit: 1, error: <varies>}
  - run: memobank memory why src/stock/holds.py:1 --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        commits:
        - {commit: 439581fdf6ad4fffcde10aec61f41d94e5ab7177, author: Dev, date: '2020-03-01T12:00:00+00:00', subject: Hold
            several copies}
        results:
        - id: 20270101T011024-ann-l-e-0ee45b22
          kind: note
          title: 'Digest of cb105a56..439581fd: Hold several copies'
          author: Ann Lée
          status: unverified
          scope: team
          project: shop
          created: '2027-01-01T01:10:24Z'
          updated: '2027-01-01T01:10:24Z'
          files: [.memobank/reviews/search.lock, src/loose/other.py, src/shipping/stickers.py, src/stock/holds.py]
          confidence: 0.7
          code_changed: false
          snippet: <varies>
        - id: 20270101T011001-ann-l-e-12d18fb8
          kind: gotcha
          title: 'The pool: déjà vu'
          author: Ann Lée
          status: unverified
          scope: team
          project: shop
          created: '2027-01-01T01:10:01Z'
          updated: '2027-01-01T01:10:01Z'
          files: [src/stock/holds.py, src/stock/shelves.py]
          confidence: 0.35
          code_changed: true
          snippet: <varies>
        partial: false
  - run: memobank memory duplicates --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        pairs:
        - - {id: 20270101T011008-ann-l-e-e63af75e, title: Retry with jitter}
          - {id: 20270101T011028-bob-b09c3993, title: Retry with jitter}
        partial: false
  - run: memobank memory activity --limit 2 --json --root . --registry .island-slices.json --federation .island-slices.json
    closed: [activity]
    result:
      exit: 0
      json:
        activity:
        - {ts: '2027-01-01T01:10:29Z', user: bob, action: status, detail: Labels}
        - {ts: '2027-01-01T01:10:28Z', user: bob, action: note, detail: Retry with jitter, id: 20270101T011028-bob-b09c3993}
        has_more: true
        partial: false
  - run: memobank memory activity jitter --author bob --action note --json
    closed: [activity]
    result:
      exit: 0
      json:
        activity:
        - {ts: '2027-01-01T01:10:28Z', user: bob, action: note, detail: Retry with jitter, id: 20270101T011028-bob-b09c3993}
        has_more: false
        partial: false

changing the memory:
  project: shop
  memory: config.json
  any_order: true
  steps:
  - run: memobank memory prune --days 0 --dry-run --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        entries:
        - {id: summary-95a4039cb62fd9b7, title: Conversation of 2027-01-01}
        - {id: 20270101T011006-ann-l-e-7d7cc117, title: Clear the queue}
        - {id: 20270101T011003-ann-l-e-2ed61fb9, title: Round down}
        - {id: fact-1eb0fae7a856, title: Deploys go out on Monday}
        messages: 3
        partial: false
        dry_run: true
  - run: memobank memory save --title "Drain the queue" --body - --kind solution --tag mail --topic ops --file src/mail/send.py
      --everywhere --supersedes 20270101T011006-ann-l-e-7d7cc117 --scope team --json --root . --registry .island-slices.json
      --federation .island-slices.json
    stdin: Stop the sender first.
    keep_id: new
    result:
      exit: 0
      json:
        id: <varies>
        scope: team
        created: true
        similar: []
        synced: true
        partial: false
  - run: memobank memory search drain --tag mail --tag ops --file src/mail/send.py --json
    result:
      exit: 0
      json:
        results:
        - id: <varies>
          kind: solution
          title: Drain the queue
          author: Ann Lée
          status: unverified
          scope: team
          project: null
          created: <varies>
          updated: <varies>
          files: [src/mail/send.py]
          confidence: 0.7
          code_changed: false
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - run: memobank memory show {new}
    mentions: [Stop the sender first.]
    result: {exit: 0, has_text: true}
  - run: memobank memory export out.jsonl --scope personal --root . --registry .island-slices.json --federation
      .island-slices.json
    result: {exit: 0}
  - read: out.jsonl
    prints: json-lines
    closed: [rows]
    result:
      exists: true
      rows:
      - id: fact-1bb57c08f2c4
        kind: fact
        title: I like tabs
        body: I like tabs
        author: Ann Lée
        created: '2027-01-01T00:00:00Z'
        updated: '2027-01-01T00:00:00Z'
        scope: personal
        status: unverified
        tags: []
        project: shop
        project_owner: ''
        branch: ''
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        anchors: []
        edited_by: ''
        promoted_to: ''
        path: MEMORY.md
        blobs: {}
      - id: 20270101T011016-ann-l-e-fb752341
        kind: note
        title: My shortcuts
        body: Only mine.
        author: Ann Lée
        created: '2027-01-01T01:10:16Z'
        updated: '2027-01-01T01:10:16Z'
        scope: personal
        status: unverified
        tags: []
        project: shop
        project_owner: ''
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        anchors: []
        edited_by: ''
        promoted_to: ''
        path: notes/20270101T011016-ann-l-e-fb752341.md
        blobs: {}
      - id: summary-95a4039cb62fd9b7
        kind: summary
        title: Conversation of 2027-01-01
        body: |-
          ## Summary at the last compaction
          We fixed holds.
        author: Ann Lée
        created: '2027-01-01T01:10:25Z'
        updated: '2027-01-01T01:10:25Z'
        scope: personal
        status: unverified
        tags: []
        project: shop
        project_owner: ''
        branch: main
        files: []
        commits: []
        superseded_by: ''
        verified: ''
        anchors: []
        edited_by: ''
        promoted_to: ''
        path: summaries/summary-95a4039cb62fd9b7.md
        blobs: {}
  - run: memobank memory digest reviewed~1..reviewed --scope personal --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json:
        id: <varies>
        scope: personal
        created: true
        similar: []
        synced: false
        partial: false
  - run: memobank memory profile --role Lead --timezone UTC --about Busy --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json:
        profiles:
        - {user: Ann Lée, name: Dev, email: dev@example.com, timezone: UTC, role: Lead, about: Busy, updated: <varies>}
        synced: true
        partial: false
  - run: memobank memory sync --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        synced: true
        stores:
        - {scope: team, synced: true, pulled: 0, pushed: 0}
        partial: false
  - run: memobank memory promote 20270101T011001-ann-l-e-12d18fb8 --as pools --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json: {path: docs/specs/pools.md, spec: pools, created: true, added: false, synced: true, partial: false}
  - read: docs/specs/pools.md
    mentions: [Keep it above one., src/stock/holds.py]
    result: {exists: true, has_text: true}
  - run: memobank memory promote 20270101T011004-ann-l-e-47e3caa3 --into money --json
    result:
      exit: 0
      json: {path: docs/specs/money.md, spec: money, created: false, added: true, synced: true, partial: false}
  - read: docs/specs/money.md
    mentions: [Auditors ask for it.]
    result: {exists: true, has_text: true}
  - write: {in.jsonl: '{"kind": "note", "title": "From a file"}'}
  - run: memobank memory import in.jsonl --scope personal --json --root . --registry .island-slices.json --federation
      .island-slices.json
    result:
      exit: 0
      json: {imported: 1, skipped: 0, synced: false, partial: false}
  - write: {in.jsonl: not JSON}
  - run: memobank memory import in.jsonl --json
    result: {exit: 2, error: <varies>}

a status in a new memory:
  project: shop
  steps:
  - run: memobank memory status --task Rates --progress 10 --blocker "a quote" --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json:
        user: Dev
        project: shop
        stores:
        - {scope: personal, path: '{top}/memory/personal', remote: null, entries: 0, unpushed: 0}
        by_kind: {}
        by_author: {}
        activity:
        - {ts: <varies>, user: Dev, action: status, detail: Rates, progress: <varies>}
        members:
        - user: Dev
          task: Rates
          project: shop
          branch: main
          progress: 10
          blockers: [a quote]
          updated: <varies>
          old: false
        profiles: []
        partial: false
  - run: memobank memory status --progress 101 --json
    result: {exit: 2, error: <varies>}

joining while installing, and leaving:
  project: shop
  steps:
  - run: git init --quiet --bare {top}/team.git
    result: {exit: 0}
  - run: memobank install cursor --memory --repo {top}/team.git --user-name dan --dir {top}/clone --lang zh
    result: {exit: 0, has_text: true}
  - run: memobank memory sync --auto off --json
    result:
      exit: 0
      json:
        synced: true
        stores:
        - {scope: team, synced: true, pulled: 0, pushed: 0}
        partial: false
  - run: memobank memory leave --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json: {left: '{top}/clone', synced: true, partial: false}

entries that conflict:
  project: shop
  any_order: true
  steps:
  - run: memobank memory save "Use bun, not npm" --json
    result:
      exit: 0
      json:
        id: <varies>
        scope: personal
        created: true
        similar: []
        synced: false
        partial: false
  - run: memobank memory save "Use npm, not bun" --json
    result:
      exit: 0
      json:
        id: <varies>
        scope: personal
        created: true
        similar: []
        conflicts:
        - {id: <varies>, kind: note, title: 'Use bun, not npm'}
        synced: false
        partial: false
        hint: <varies>
  - run: memobank memory duplicates --json
    result:
      exit: 0
      json:
        pairs: []
        conflicts:
        - - {id: <varies>, title: 'Use bun, not npm'}
          - {id: <varies>, title: 'Use npm, not bun'}
        partial: false

the life of an entry:
  project: shop
  memory: config.json
  any_order: true
  steps:
  - run: memobank memory edit 20270101T011006-ann-l-e-7d7cc117 --title "Empty the queue" --body Gently. --tag post
      --file src/mail/send.py --status unverified --scope team --json --root . --registry .island-slices.json --federation
      .island-slices.json
    result:
      exit: 0
      json: {id: 20270101T011006-ann-l-e-7d7cc117, status: unverified, scope: team, synced: true, partial: false}
  - run: memobank memory verify 20270101T011006-ann-l-e-7d7cc117 --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json: {id: 20270101T011006-ann-l-e-7d7cc117, status: verified, scope: team, synced: true, partial: false}
  - run: memobank memory search queue --status verified --since 2020-01-01 --until 2999-01-01 --json
    closed: [results]
    result:
      exit: 0
      json:
        results:
        - id: 20270101T011006-ann-l-e-7d7cc117
          kind: solution
          title: Empty the queue
          author: Ann Lée
          status: verified
          scope: team
          project: shop
          created: '2027-01-01T01:10:06Z'
          updated: <varies>
          files: [src/mail/send.py]
          confidence: 1.0
          code_changed: false
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - run: memobank memory retire 20270101T011001-ann-l-e-12d18fb8 --superseded-by 20270101T011006-ann-l-e-7d7cc117
      --json --root . --registry .island-slices.json --federation .island-slices.json
    result:
      exit: 0
      json:
        id: 20270101T011001-ann-l-e-12d18fb8
        status: superseded
        scope: team
        synced: true
        partial: false
        warnings: [<varies>]
  - run: memobank memory delete 20270101T011016-ann-l-e-fb752341 --json --root . --registry .island-slices.json
      --federation .island-slices.json
    result:
      exit: 0
      json: {id: 20270101T011016-ann-l-e-fb752341, deleted: true, synced: false, partial: false}
