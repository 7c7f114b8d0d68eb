# Recorded from memobank 0.2.0 by tests/promises/record.py.

check blocks:
  project: checked
  closed: [problems, violations]
  steps:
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
        allowed:
        - {id: no-clock, path: src/log.py, line: 1, reason: <varies>}
        notes: []
        partial: false
  - run: memobank check --mode ci --base first --json
    result:
      exit: 0
      json:
        problems: []
        violations:
        - {id: no-clock, document: clock, rule: 'NEVER read the clock directly: call `frozen_now`.', rule_path: docs/specs/clock.md,
          rule_line: 11, path: src/clock.py, line: 2, text: datetime.now(), owner: '@time'}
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

a check block in the template's comment:
  project: started
  closed: [problems]
  steps:
  - run: memobank list --json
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
        total: 5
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

exported files:
  project: exported
  steps:
  - run: memobank resolve src/clock.py --json
    closed: [results]
    result:
      exit: 0
      json:
        path: src/clock.py
        results:
        - id: clock
          kind: spec
          subproject: umbrella
          corpus: umbrella
          title: The clock
          path: docs/specs/clock.md
          status: active
          tags: []
          indexed: true
          matched_glob: src/**
          freshness: fresh
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 1}
  - write: {docs/specs/clock.md: null}
  - run: memobank export claude copilot cursor kiro windsurf
    result: {exit: 0, has_text: true}
  - shell: git grep NEVER
    result: {exit: 1}
