# Recorded from memobank 0.3.0 by tests/promises/record.py.

checks files:
  project: ruled
  closed: [problems, violations, reminders, todo]
  any_order: true
  steps:
  - run: memobank validate --json
    result:
      exit: 0
      json:
        problems:
        - {level: warning, code: missing-section, path: web/docs/specs/pages.md, line: null, message: <varies>}
        documents: 2
  - run: memobank rules --todo --json
    result:
      exit: 0
      json:
        todo:
        - {document: AGENTS.md, line: 18, rule: Never guess a `timeout`., text: '- Never guess a `timeout`.'}
        - {document: AGENTS.md, line: 19, rule: Never retry for ever., text: '- Never retry for ever.'}
        remaining: 2
        governs:
          AGENTS.md: ['**']
        partial: false
  - run: memobank check --mode ci --base first --json
    result:
      exit: 0
      json:
        problems: []
        violations:
        - {id: licence, document: AGENTS.md, rule: Always name the licence., rule_path: AGENTS.md, rule_line: 7,
          path: src/job.py, line: 1, text: <varies>}
        - {id: logs, document: AGENTS.md, rule: Always log in a job., rule_path: AGENTS.md, rule_line: 6, path: src/job.py,
          line: 1, text: <varies>}
        - {id: migrations, document: AGENTS.md, rule: Never edit a migration., rule_path: AGENTS.md, rule_line: 11,
          path: db/1.sql, line: 1, text: <varies>}
        - {id: news, document: AGENTS.md, rule: Always tell the news of a job., rule_path: AGENTS.md, rule_line: 10,
          path: src/job.py, line: 1, text: <varies>}
        - {id: no-alert, document: pages, rule: NEVER raise an alert., rule_path: web/docs/specs/pages.md, rule_line: 13,
          path: web/src/page.js, line: 1, text: <varies>}
        - {id: no-backup, document: AGENTS.md, rule: Never commit a backup., rule_path: AGENTS.md, rule_line: 9,
          path: src/job.bak, line: 1, text: <varies>}
        - {id: no-mailer, document: AGENTS.md, rule: Never import the mailer., rule_path: AGENTS.md, rule_line: 5,
          path: src/job.py, line: 1, text: <varies>}
        - {id: no-print, document: AGENTS.md, rule: Never print., rule_path: AGENTS.md, rule_line: 3, path: src/job.py,
          line: 3, text: <varies>}
        - {id: no-swallow, document: AGENTS.md, rule: Never swallow an error., rule_path: AGENTS.md, rule_line: 4,
          path: src/job.py, line: 4, text: <varies>}
        - {id: short, document: AGENTS.md, rule: Keep jobs short., rule_path: AGENTS.md, rule_line: 8, path: src/job.py,
          line: 1, text: <varies>}
        - {id: total, document: AGENTS.md, rule: Always test the total., rule_path: AGENTS.md, rule_line: 12, path: tests/test_job.py,
          line: 1, text: <varies>}
        unchecked: []
        reminders:
        - {id: '1.10', document: AGENTS.md, rule: Avoid floats for money., rule_path: AGENTS.md, rule_line: 15,
          path: src/job.py, line: 3, text: <varies>}
        allowed: []
        notes: []
        coverage:
          uncovered: [db/1.sql, src/job.bak, src/job.py, tests/test_job.py]
          lost: []
          source_files: 5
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
        rule_changes: []
        reviewed: []
  - run: memobank agent-hook claude-code
    stdin:
      session_id: one
      hook_event_name: PreToolUse
      tool_name: Bash
      tool_input: {command: git push --force}
    mentions: [deny, Never force a push.]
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
    result: {exit: 0}
  - write:
      src/new.py: |
        NEW = 1
  - run: memobank agent-hook claude-code
    stdin:
      session_id: one
      hook_event_name: PostToolUse
      tool_name: Write
      tool_input: {file_path: src/new.py}
    result: {exit: 0}
  - run: memobank agent-hook claude-code
    stdin: {session_id: one, hook_event_name: Stop}
    mentions: [Always run the tests.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: Stop, additionalContext: <varies>}

what init --hooks wrote:
  project: set-up
  steps:
  - run: memobank init --undo
    result: {exit: 0, has_text: true}
  - read: .husky/pre-commit
    mentions: [npm test]
    lacks: [memobank]
    result: {exists: true, has_text: true}
  - run: git grep memobank
    result: {exit: 1}

memory links to a glob and a declaration, in a second team:
  project: shop
  memory: config-moved.json
  steps:
  - run: memobank memory show 20270101T011009-ann-l-e-fdeaff71 --json
    closed: [files, changed_files]
    result:
      exit: 0
      json:
        id: 20270101T011009-ann-l-e-fdeaff71
        kind: note
        title: Parcels are weighed first
        body: ''
        author: Ann Lée
        created: '2027-01-01T01:10:09Z'
        updated: '2027-01-01T01:10:09Z'
        scope: team
        status: unverified
        tags: []
        project: shop
        project_owner: ''
        branch: main
        files: [src/shipping/*.py, services/api/src/refunds.py]
        commits: []
        superseded_by: ''
        verified: ''
        anchors: [services/api/src/refunds.py#give_back]
        edited_by: ''
        promoted_to: ''
        path: notes/20270101T011009-ann-l-e-fdeaff71.md
        confidence: 0.7
        code_changed: false
        changed_files: []
        moved_files: {}
        provenance:
          added: {commit: 5352323259eba06ca449e932a74209bf4f6d13ac, author: Ann Lée, date: '2027-01-01T01:10:10+00:00',
            subject: 'note: Parcels are weighed first'}
          last_changed: {commit: 5352323259eba06ca449e932a74209bf4f6d13ac, author: Ann Lée, date: '2027-01-01T01:10:10+00:00',
            subject: 'note: Parcels are weighed first'}
        notice: <varies>
        partial: false
