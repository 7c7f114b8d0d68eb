# Recorded from memobank 0.3.0 by tests/promises/record.py.

the spec server:
  project: shop
  closed: [results]
  steps:
  - serve: memobank serve
    describe: true
    in: ..
    env: {CLAUDE_PROJECT_DIR: '{top}/shop'}
    result:
      tools:
        docs_compose_context:
          arguments:
            question: {type: string}
            path: {type: string}
            paths:
              items: {type: string}
              type: array
            tags:
              items: {type: string}
              type: array
            budget_tokens: {default: 4000, type: integer}
            change: {type: string}
          required: []
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_resolve_path:
          arguments:
            path: {type: string}
            subproject: {type: string}
          required: [path]
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_search_live:
          arguments:
            query: {type: string}
            subproject: {type: string}
            kind: {type: string}
            limit: {default: 10, type: integer}
          required: [query]
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_check_changes:
          arguments:
            paths:
              items: {type: string}
              type: array
          required: []
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_get_section:
          arguments:
            id: {type: string}
            section: {type: string}
          required: [id, section]
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_get:
          arguments:
            id: {type: string}
          required: [id]
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_list:
          arguments:
            subproject: {type: string}
            kind: {type: string}
            include_archive: {type: boolean}
            tag: {type: string}
            limit: {default: 100, type: integer}
            offset: {type: integer}
          required: []
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_search_archive:
          arguments:
            query: {type: string}
            feature: {type: string}
            subproject: {type: string}
            limit: {default: 10, type: integer}
          required: [query]
          annotations: {readOnlyHint: true, openWorldHint: false}
        docs_resolve_term:
          arguments:
            term: {type: string}
            subproject: {type: string}
          required: [term]
          annotations: {readOnlyHint: true, openWorldHint: false}
      prompts:
        write-checks:
          arguments: {}
          required: []
  - call: docs_compose_context
    with: {path: services/api/src/refunds.py}
    result:
      is_error: false
      json:
        mode: assembled
        sections:
        - {id: refunds, corpus: api, title: Refunds, section: Restrictions, body: '- A refund MUST NOT exceed its
            charge.', tokens: 10, freshness: fresh}
        - {id: money, corpus: umbrella, title: Money is whole cents, section: Restrictions, body: '- NEVER use a
            float.', tokens: 5, freshness: fresh}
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
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
        query:
          question: ''
          paths: [services/api/src/refunds.py]
          tags: []
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - call: docs_compose_context
    with:
      question: atlas
      paths: [src/stock/holds.py]
      tags: [money]
    result:
      is_error: false
      json:
        mode: assembled
        sections:
        - {id: stock, corpus: umbrella, title: Stock holds, section: Restrictions, body: '- NEVER oversell.', tokens: 5,
          freshness: stale}
        - {id: stock, corpus: umbrella, title: Stock holds, section: Contract, body: '`take_copy` places a hold.',
          tokens: 7, freshness: stale}
        - {id: sale, corpus: umbrella, title: The spring sale, section: Now, body: Every atlas is half price., tokens: 7,
          freshness: expired}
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
        used_tokens: 161
        budget_tokens: 4000
        related:
        - {ref: 'spec:floats', title: Money as floats}
        omitted_for_budget: []
        omitted_total: 0
        partial: false
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
        query:
          question: atlas
          paths: [src/stock/holds.py]
          tags: [money]
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - call: docs_compose_context
    with: {paths: src/money/prices.py, budget_tokens: 60}
    result:
      is_error: false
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
  - call: docs_compose_context
    with: {path: src/money/prices.py, budget_tokens: 1}
    result:
      is_error: false
      json:
        mode: id_list
        budget_tokens: 1
        partial: false
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
        reason: <varies>
        candidates: [money]
  - call: docs_resolve_path
    with: {path: src/refunds.py, subproject: api}
    result:
      is_error: false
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
  - call: docs_resolve_path
    with: {path: '{top}/shop/src/not/there.py'}
    result:
      is_error: false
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
  - call: docs_search_live
    with: {query: atlas cents zebra, subproject: umbrella, kind: state, limit: 1}
    result:
      is_error: false
      json:
        query: atlas cents zebra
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
        unmatched_terms: [zebra]
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - call: docs_search_archive
    with: {query: signed, feature: stock, subproject: umbrella, limit: 1}
    result:
      is_error: false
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
  - call: docs_get
    with: {id: stock}
    result:
      is_error: false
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
  - call: docs_get_section
    with: {id: 'spec:shipping', section: Restrictions}
    result:
      is_error: false
      json: {id: shipping, corpus: umbrella, title: Shipping labels, found: true, section: Restrictions, body: '-
          NEVER print a label twice.', tokens: 7, freshness: broken, partial: false}
  - call: docs_get_section
    with: {id: stock, section: Nothing}
    result:
      is_error: false
      json:
        id: stock
        corpus: umbrella
        title: Stock holds
        found: false
        section: Nothing
        available_sections: [Contract, Restrictions]
        partial: false
  - call: docs_list
    with: {subproject: umbrella, tag: core, limit: 1, offset: 1}
    result:
      is_error: false
      json:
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
        total: 2
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - call: docs_list
    with: {kind: archive, include_archive: true, tag: null}
    result:
      is_error: false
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
  - call: docs_resolve_term
    with: {term: refund, subproject: umbrella}
    result:
      is_error: false
      json:
        term: refund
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
  - call: docs_resolve_term
    with: {term: zebra}
    result:
      is_error: false
      json:
        term: zebra
        verdict: absent
        definitions: []
        referencing_docs: []
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - call: docs.get_section
    with: {id: stock, section: Restrictions}
    result:
      is_error: false
      json: {id: stock, corpus: umbrella, title: Stock holds, found: true, section: Restrictions, body: '- NEVER
          oversell.', tokens: 5, freshness: stale, partial: false}
  - call: docs_get
    with: {id: nothing}
    result: {is_error: true, error: <varies>}
  - call: docs_get
    result: {is_error: true, error: <varies>}
  - call: docs_list
    with: {no_such_argument: 1}
    result: {is_error: true, error: <varies>}
  - call: docs_nothing
    result: {is_error: true, error: <varies>}

checks over MCP:
  project: checked
  steps:
  - write:
      src/new.py: |
        ended = datetime.now()
  - serve: memobank serve
    result:
      tools:
        docs_compose_context: {}
        docs_resolve_path: {}
        docs_search_live: {}
        docs_check_changes: {}
        docs_get_section: {}
        docs_get: {}
        docs_list: {}
        docs_search_archive: {}
        docs_resolve_term: {}
  - call: docs_check_changes
    with:
      paths: [src/new.py]
    closed: [violations]
    result:
      is_error: false
      json:
        violations:
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/new.py, line: 1, text: datetime.now()}
        reminders: []
        allowed: []
        notes: []
        checks: 1
        partial: false
  - call: docs_compose_context
    with: {path: src/new.py, change: datetime.now()}
    result:
      is_error: false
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
          paths: [src/new.py]
          tags: []
        slice_status:
        - {slice: umbrella, status: ok, docs: 1}
  - prompt: write-checks
    mentions: [.memobank/checks]
    result: {message: <varies>}

dotted names and no registry:
  project: shop
  closed: [results]
  steps:
  - serve: memobank serve --dotted-names --corpus only=services/api --log-level error
    result:
      tools:
        docs.compose_context: {}
        docs.resolve_path: {}
        docs.search_live: {}
        docs.check_changes: {}
        docs.get_section: {}
        docs.get: {}
        docs.list: {}
        docs.search_archive: {}
        docs.resolve_term: {}
  - call: docs.list
    result:
      is_error: false
      json:
        results:
        - id: refunds
          kind: spec
          subproject: only
          corpus: only
          title: Refunds
          path: services/api/docs/specs/refunds.md
          status: active
          tags: [money]
          indexed: true
        total: 1
        partial: false
        slice_status:
        - {slice: only, status: ok, docs: 1}
  - call: docs_list
    result:
      is_error: false
      json:
        results:
        - id: refunds
          kind: spec
          subproject: only
          corpus: only
          title: Refunds
          path: services/api/docs/specs/refunds.md
          status: active
          tags: [money]
          indexed: true
        total: 1
        partial: false
        slice_status:
        - {slice: only, status: ok, docs: 1}

listing the tools:
  project: shop
  steps:
  - run: memobank serve --list-tools --root . --registry .island-slices.json --federation .island-slices.json
    mentions: [docs_compose_context]
    result: {exit: 0, has_text: true}

the memory server:
  project: shop
  memory: config.json
  any_order: true
  steps:
  - serve: memobank memory serve --name right --log-level ERROR --root . --registry .island-slices.json --federation
      .island-slices.json
    describe: true
    result:
      tools:
        memory_context:
          arguments:
            project_path: {type: string}
            budget_tokens: {default: 2000, type: integer}
          required: []
          annotations: {readOnlyHint: true}
        memory_save:
          arguments:
            kind:
              default: note
              type: string
              enum: [note, decision, solution, gotcha, pattern, handoff, fact]
            title: {type: string}
            body: {type: string}
            tags:
              items: {type: string}
              type: array
            files:
              items: {type: string}
              type: array
            scope:
              type: string
              enum: [personal, team]
            topic: {type: string}
            everywhere: {type: boolean}
            supersedes: {type: string}
          required: []
          annotations: {destructiveHint: false}
        memory_search:
          arguments:
            query: {type: string}
            match:
              default: any
              type: string
              enum: [any, all]
            kind:
              type: string
              enum: [note, decision, solution, gotcha, pattern, handoff, summary, fact]
            tags:
              items: {type: string}
              type: array
            author: {type: string}
            file: {type: string}
            project: {type: string}
            scope:
              type: string
              enum: [personal, team]
            changed_since: {type: string}
            at: {type: string}
            limit: {default: 10, type: integer}
            budget_tokens: {default: 2000, type: integer}
            status:
              type: string
              enum: [unverified, verified, stale, superseded]
            since: {type: string}
            until: {type: string}
          required: []
          annotations: {readOnlyHint: true}
        memory_get:
          arguments:
            id: {type: string}
            history: {type: boolean}
          required: [id]
          annotations: {readOnlyHint: true}
        memory_update:
          arguments:
            id: {type: string}
            status:
              type: string
              enum: [unverified, verified, stale, superseded]
            title: {type: string}
            body: {type: string}
            tags:
              items: {type: string}
              type: array
            superseded_by: {type: string}
            files:
              items: {type: string}
              type: array
            scope:
              type: string
              enum: [personal, team]
          required: [id]
          annotations: {destructiveHint: true}
        memory_delete:
          arguments:
            id: {type: string}
          required: [id]
          annotations: {destructiveHint: true}
        memory_sync:
          arguments: {}
          required: []
          annotations: {destructiveHint: false}
        team_status:
          arguments:
            task: {type: string}
            progress: {type: integer}
            blockers:
              items: {type: string}
              type: array
          required: []
          annotations: {destructiveHint: false}
        msg_send:
          arguments:
            to: {type: string}
            text: {type: string}
            topic: {type: string}
            scope:
              type: string
              enum: [personal, team]
            me: {type: string}
          required: [to, text]
          annotations: {destructiveHint: false}
        msg_read:
          arguments:
            all_history: {type: boolean}
            me: {type: string}
          required: []
          annotations: {destructiveHint: false}
        msg_board:
          arguments:
            topic: {type: string}
            me: {type: string}
          required: []
          annotations: {readOnlyHint: true}
      prompts:
        session-start:
          arguments: {}
          required: []
        session-end:
          arguments: {}
          required: []
        pr-review-flow:
          arguments:
            base: {}
          required: []
  - call: memory_context
    with: {project_path: '{top}/shop', budget_tokens: 5000}
    result:
      is_error: false
      json:
        project: shop
        user: Ann Lée
        facts:
        - {id: fact-1bb57c08f2c4, text: I like tabs, author: Ann Lée}
        - {id: fact-d182c6db2d14, text: We ship from Lyon, author: Ann Lée}
        handoff: {id: 20270101T011011-ann-l-e-26c293e8, title: Labels half done, author: Ann Lée, updated: '2027-01-01T01:10:11Z',
          branch: main, body: Rates are next.}
        own_handoff: null
        team_handoffs: []
        summary:
          id: summary-95a4039cb62fd9b7
          title: Conversation of 2027-01-01
          author: Ann Lée
          updated: '2027-01-01T01:10:25Z'
          branch: main
          body: |-
            ## Summary at the last compaction
            We fixed holds.
        team:
        - user: bob
          task: Labels
          project: shop
          branch: main
          progress: null
          blockers: []
          updated: '2027-01-01T01:10:29Z'
          old: false
        - user: Ann Lée
          task: Holds
          project: shop
          branch: main
          progress: 40
          blockers: [a review]
          updated: '2027-01-01T01:10:19Z'
          old: false
        messages:
        - from: bob
          topic: labels
          text: |-
            Not yet read
            by Ann
        recent:
        - {id: 20270101T011028-bob-b09c3993, kind: note, title: Retry with jitter, code_changed: false}
        - {id: 20270101T011024-ann-l-e-0ee45b22, kind: note, title: 'Digest of cb105a56..439581fd: Hold several
            copies', code_changed: false}
        - {id: 20270101T011016-ann-l-e-fb752341, kind: note, title: My shortcuts, code_changed: false}
        - {id: 20270101T011009-ann-l-e-fdeaff71, kind: note, title: Parcels are weighed first, code_changed: false}
        - {id: 20270101T011008-ann-l-e-e63af75e, kind: pattern, title: Retry with jitter, code_changed: false}
        unread: 1
        used_tokens: 355
        omitted_for_budget: 0
        notice: <varies>
        partial: false
  - call: memory_search
    with:
      query: pool
      match: all
      kind: gotcha
      tags: [db]
      author: Ann Lée
      file: src/stock/holds.py
      project: shop
      scope: team
      changed_since: reviewed
      at: HEAD
      limit: 1
      budget_tokens: 5000
    closed: [results]
    result:
      is_error: false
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
  - call: memory_search
    with: {query: pool, budget_tokens: 1}
    closed: [results]
    result:
      is_error: false
      json:
        results: []
        omitted_for_budget: 1
        unmatched_terms: []
        notice: <varies>
        partial: false
  - call: memory_get
    with: {id: 20270101T011001-ann-l-e-12d18fb8}
    result:
      is_error: false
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
  - call: memory_get
    with: {id: 20270101T011006-ann-l-e-7d7cc117, history: true}
    result:
      is_error: false
      json:
        id: 20270101T011006-ann-l-e-7d7cc117
        kind: solution
        title: Clear the queue
        body: Restart the worker.
        author: Ann Lée
        created: '2027-01-01T01:10:06Z'
        updated: '2027-01-01T01:10:07Z'
        scope: team
        status: stale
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
        path: solutions/20270101T011006-ann-l-e-7d7cc117.md
        confidence: 0.3
        code_changed: false
        changed_files: []
        moved_files: {}
        provenance: null
        history:
        - commit: f172a812e627b054cb602a56fe5e2b35962ff6e3
          author: Ann Lée
          date: '2027-01-01T01:10:07+00:00'
          subject: 'lifecycle: marked stale: Clear the queue'
          title: Clear the queue
          status: stale
          body: Restart the worker.
          changes:
            status: [-unverified, +stale]
        - {commit: c85b9f16384e967563ea03874690c738e785233a, author: Ann Lée, date: '2027-01-01T01:10:06+00:00',
          subject: 'solution: Clear the queue', title: Clear the queue, status: unverified, body: Restart the worker.}
        notice: <varies>
        partial: false
  - call: memory_save
    with:
      kind: solution
      title: Drain the queue
      body: Stop the sender.
      tags: [mail]
      files: [src/mail/send.py]
      scope: team
      topic: ops
      everywhere: true
      supersedes: 20270101T011006-ann-l-e-7d7cc117
    keep_id: new
    result:
      is_error: false
      json:
        id: <varies>
        scope: team
        created: true
        similar: []
        synced: true
        partial: false
  - call: memory_save
    with: {kind: note, title: My shortcuts, body: Only mine., scope: personal}
    result:
      is_error: false
      json:
        id: 20270101T011016-ann-l-e-fb752341
        scope: personal
        created: false
        similar: []
        synced: false
        partial: false
  - call: memory_save
    with: {kind: note, title: Labels half done, body: Rates are next.}
    result:
      is_error: false
      json:
        id: <varies>
        scope: team
        created: true
        similar:
        - {id: 20270101T011011-ann-l-e-26c293e8, kind: handoff, title: Labels half done}
        synced: true
        partial: false
  - call: memory_update
    with:
      id: '{new}'
      status: verified
      title: Empty it
      body: Gently.
      tags: [post]
    result:
      is_error: false
      json: {id: <varies>, status: verified, scope: team, synced: true, partial: false}
  - call: memory_search
    with:
      tags: [post]
    closed: [results]
    result:
      is_error: false
      json:
        results:
        - id: <varies>
          kind: solution
          title: Empty it
          author: Ann Lée
          status: verified
          scope: team
          project: null
          created: <varies>
          updated: <varies>
          files: [src/mail/send.py]
          confidence: 1.0
          code_changed: false
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - call: memory_update
    with: {id: 20270101T011001-ann-l-e-12d18fb8, superseded_by: '{new}'}
    result:
      is_error: false
      json:
        id: 20270101T011001-ann-l-e-12d18fb8
        status: superseded
        scope: team
        synced: true
        partial: false
        warnings: [<varies>]
  - call: memory_delete
    with: {id: 20270101T011016-ann-l-e-fb752341}
    result:
      is_error: false
      json: {id: 20270101T011016-ann-l-e-fb752341, deleted: true, synced: false, partial: false}
  - call: memory_get
    with: {id: 20270101T011016-ann-l-e-fb752341}
    result: {is_error: true, error: <varies>}
  - call: memory_save
    with: {kind: nonsense, title: Refused}
    result: {is_error: true, error: <varies>}
  - call: team_status
    with:
      task: Rates
      progress: 10
      blockers: [a quote]
    result:
      is_error: false
      json:
        members:
        - user: Ann Lée
          task: Rates
          project: shop
          branch: main
          progress: 10
          blockers: [a quote]
          updated: <varies>
          old: false
        - user: bob
          task: Labels
          project: shop
          branch: main
          progress: null
          blockers: []
          updated: '2027-01-01T01:10:29Z'
          old: false
        notice: <varies>
        synced: true
        partial: false
  - call: msg_send
    with: {to: right, text: Hello, topic: rates, scope: team, me: middle}
    result:
      is_error: false
      json: {id: <varies>, scope: team, synced: true, partial: false}
  - call: msg_board
    with: {topic: rates, me: right}
    closed: [messages]
    result:
      is_error: false
      json:
        messages:
        - {id: <varies>, from: middle, user: Ann Lée, to: right, topic: rates, text: Hello, created: <varies>, scope: team}
        topics:
        - {topic: stock, count: 1}
        - {topic: '', count: 1}
        - {topic: labels, count: 1}
        - {topic: rates, count: 1}
        unread: 2
        notice: <varies>
        partial: false
  - call: msg_read
    closed: [messages]
    result:
      is_error: false
      json:
        messages:
        - id: 20270101T011033-bob-73a26e75
          from: bob
          user: bob
          to: all
          topic: labels
          text: |-
            Not yet read
            by Ann
          created: '2027-01-01T01:10:33Z'
          scope: team
        - {id: <varies>, from: middle, user: Ann Lée, to: right, topic: rates, text: Hello, created: <varies>, scope: team}
        unread: 0
        notice: <varies>
        synced: true
        partial: false
  - call: msg_read
    closed: [messages]
    result:
      is_error: false
      json:
        messages: []
        unread: 0
        notice: <varies>
        partial: false
  - call: msg_read
    with: {all_history: true, me: left}
    closed: [messages]
    result:
      is_error: false
      json:
        messages:
        - {id: 20270101T011020-ann-l-e-60a322da, from: right, user: Ann Lée, to: left, topic: stock, text: Read
            already, created: '2027-01-01T01:10:20Z', scope: team}
        - {id: 20270101T011022-ann-l-e-a2670be6, from: right, user: Ann Lée, to: left, topic: '', text: Note to
            self, created: '2027-01-01T01:10:22Z', scope: personal}
        - id: 20270101T011033-bob-73a26e75
          from: bob
          user: bob
          to: all
          topic: labels
          text: |-
            Not yet read
            by Ann
          created: '2027-01-01T01:10:33Z'
          scope: team
        unread: 0
        notice: <varies>
        synced: false
        partial: false
  - call: memory_sync
    result:
      is_error: false
      json:
        synced: true
        stores:
        - {scope: team, synced: true, pulled: 0, pushed: 0}
        partial: false
  - prompt: session-start
    result: {message: <varies>}
  - prompt: session-end
    result: {message: <varies>}
  - prompt: pr-review-flow
    with: {base: reviewed}
    mentions: [reviewed]
    result: {message: <varies>}

memory for all projects, described in Chinese:
  project: shop
  memory: config.json
  any_order: true
  steps:
  - serve: memobank memory serve --everywhere --lang zh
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
  - call: memory_search
    with: {query: queue, status: stale, since: '2020-01-01', until: '2999-01-01'}
    result:
      is_error: false
      json:
        results:
        - id: 20270101T011006-ann-l-e-7d7cc117
          kind: solution
          title: Clear the queue
          author: Ann Lée
          status: stale
          scope: team
          project: shop
          created: '2027-01-01T01:10:06Z'
          updated: '2027-01-01T01:10:07Z'
          files: []
          confidence: 0.3
          code_changed: false
          snippet: <varies>
        omitted_for_budget: 0
        unmatched_terms: []
        notice: <varies>
        partial: false
  - call: memory_update
    with:
      id: 20270101T011006-ann-l-e-7d7cc117
      files: []
      scope: personal
    result:
      is_error: false
      json:
        id: 20270101T011006-ann-l-e-7d7cc117
        status: stale
        scope: personal
        synced: false
        partial: false
        warnings: [<varies>]
