# Reading back all that the release stored in projects.yaml and memory.yaml.
# A scenario is recorded once. For a new version of a format, add one whose name has that version.

the registry and the documents:
  project: shop
  closed: [results, uncovered, tags]
  steps:
    - run: memobank list --include-archive --json
    - run: memobank get money --json
    - run: memobank get floats --json
    - run: memobank get sale --json
    - run: memobank get overselling --json
    - run: memobank get guides/mail.md --json
    - run: memobank resolve src/money/scratch.py --json
    - run: memobank coverage --json

what init and new wrote:
  project: started
  steps:
    - run: memobank list --include-archive --json
    - run: memobank validate --json
    - run: memobank get app --json
    - run: memobank new later --applies-to "src/**"
    - {run: memobank resolve src/app.py --json, any_order: true}

headers as people type them:
  steps:
    - run: git init --quiet
    - write:
        src/a.py: "A = 1\n"
        docs/specs/loose.md: "\uFEFF\r\n---\r\nid: 0012\r\nkind: spec\r\ntitle: Loose: a header\r\nstatus: Active\r\n\
          last_reviewed: 2020/01/10\r\napplies_to: **/*.py, src/*.{ts,tsx}\r\ntags: one, two\r\n---\r\nText.\r\n"
        docs/specs/bare.md: "# No header\n\nText.\n"
        docs/elsewhere.md: "---\napplies_to: [src/]\n---\n# Joined\n"
    - run: memobank list --json
    - run: memobank get 0012 --json
    - run: memobank resolve src/b.tsx --json

the rule files of other tools:
  steps:
    - run: git init --quiet
    - write:
        src/a.py: "A = 1\n"
        src/AGENTS.md: "Rule.\n"
        .cursor/rules/a.mdc: "---\nglobs: src/**\n---\nRule.\n"
        .cursorrules: "Rule.\n"
        .github/instructions/a.instructions.md: "---\napplyTo: src/**\n---\nRule.\n"
        .claude/rules/a.md: "---\npaths: [src/**]\n---\nRule.\n"
        .kiro/steering/a.md: "---\ninclusion: fileMatch\nfileMatchPattern: src/**\n---\nRule.\n"
        .windsurf/rules/a.md: "---\ntrigger: glob\nglobs: src/**\n---\nRule.\n"
        .clinerules/a.md: "---\npaths: [src/**]\n---\nRule.\n"
        .continue/rules/a.md: "---\nglobs: src/**\n---\nRule.\n"
        .agents/rules/a.md: "---\nglobs: src/**\n---\nRule.\n"
        docs/adr/0001-a.md: "# A\n\nSee `src/a.py`.\n"
        openspec/specs/a/spec.md: "# A\n\nSee `src/a.py`.\n"
        specs/a/spec.md: "# A\n\nSee `src/a.py`.\n"
    - run: memobank resolve src/a.py --json

the document index:
  project: shop
  steps:
    - run: memobank validate --index index.json
    - {read: index.json, closed: [docs]}

review locks:
  project: shop
  closed: [findings, changed]
  steps:
    - run: memobank drift --json
    - write:
        src/money/prices.py: "def basket_total(prices):\n    return 0\n"
        src/mail/send.py: "QUEUE = 'later'\n"
        db/schema.sql: "SELECT 2;\n"
        services/api/src/refunds.py: "def give_back(cents):\n    return 0\n"
    - run: memobank drift --json

review locks in a shallow clone with CRLF:
  project: shop
  closed: [results]
  steps:
    - run: git clone --quiet --depth 1 --config core.autocrlf=true file://{top}/shop {top}/shallow
    - {run: memobank resolve services/api/src/refunds.py --json, in: ../shallow}

review locks with odd names:
  project: odd-names
  posix_only: true
  closed: [findings, changed]
  steps:
    - run: memobank drift --strict --json
    - write: {"line\nbreak.py": "A = 0\n", " leading.py": null}
    - run: memobank drift --json

memory entries:
  project: shop
  memory: config.json
  closed: [rows, tags, files, commits, changed_files]
  any_order: true
  steps:
    - {run: memobank memory export, prints: json-lines}
    - run: memobank memory show {round_even} --history --json
    - run: memobank memory search --project "*" --limit 100 --json

memory entries after a later write:
  project: shop
  memory: config.json
  any_order: true
  steps:
    - run: memobank memory save "Backups run at night" --kind fact --topic ops --json
    - run: memobank agent-hook claude-code --memory
      stdin: {session_id: stored, cwd: "{top}/shop", hook_event_name: Stop, last_assistant_message: All done.}
    - run: memobank memory export
      prints: text
      mentions: [Backups run at night, on Monday, on Friday, We ship from Lyon, We fixed holds., All done.]
    - {run: memobank memory search --kind summary --json, closed: [results]}

an export file:
  project: shop
  closed: [results]
  any_order: true
  steps:
    - write: {export.jsonl: "{export}"}
    - run: memobank memory import export.jsonl --json
    - run: memobank memory search --project "*" --limit 100 --json

statuses, profiles, activity and messages:
  project: shop
  memory: config.json
  closed: [messages, members, profiles]
  steps:
    - run: memobank memory status --json
    - serve: memobank memory serve --name left
    - {call: msg_board}
    - {call: msg_read}

an adopted store:
  project: shop
  memory: config-adopted.json
  steps:
    - run: memobank memory status --json

check blocks:
  project: checked
  closed: [problems, violations]
  steps:
    - run: memobank rules --run --json
    - run: memobank check --mode ci --base first --json

a check block in the template's comment:
  project: started
  closed: [problems]
  steps:
    - run: memobank list --json
    - run: memobank validate --json

exported files:
  project: exported
  steps:
    # Each is still known for ours: it is no second document, and it goes when its spec has gone.
    - {run: memobank resolve src/clock.py --json, closed: [results]}
    - write: {docs/specs/clock.md: null}
    - run: memobank export claude copilot cursor kiro windsurf
    - {shell: git grep NEVER, fails: true}

checks files:
  project: ruled
  closed: [problems, violations, reminders, todo]
  any_order: true
  steps:
    - run: memobank validate --json
    - run: memobank rules --todo --json
    - {run: memobank check --mode ci --base first --json, wording: [text]}
    - run: memobank agent-hook claude-code
      stdin: {session_id: one, hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: git push --force}}
      mentions: [deny, Never force a push.]
    - run: memobank agent-hook claude-code
      stdin: &write {session_id: one, hook_event_name: PreToolUse, tool_name: Write, tool_input: {file_path: src/new.py}}
    - write: {src/new.py: "NEW = 1\n"}
    - {run: memobank agent-hook claude-code, stdin: {<<: *write, hook_event_name: PostToolUse}}
    - run: memobank agent-hook claude-code
      stdin: {session_id: one, hook_event_name: Stop}
      mentions: [Always run the tests.]

what init --hooks wrote:
  project: set-up
  steps:
    # Each part is still known for ours, and the user's own lines stay.
    - run: memobank init --undo
    - {read: .husky/pre-commit, mentions: [npm test], lacks: [memobank]}
    - {run: git grep memobank, fails: true}

memory links to a glob and a declaration, in a second team:
  project: shop
  memory: config-moved.json
  steps:
    - {run: "memobank memory show {parcels} --json", closed: [files, changed_files]}
