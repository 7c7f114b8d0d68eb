# Command lines. Between them, the plans must use every flag of every command.
# `{here}` is short for all three ways to name the project, so that one run tries them all.

the program:
  steps:
    - {run: memobank --version, mentions: ["memobank "]}
    - {run: python -m memobank -h, mentions: [context]}
    - {run: memobank help, mentions: [context]}
    - {run: memobank, fails: true}
    - {run: memobank no-such-command, fails: true}
    - {run: memobank list --no-such-flag, fails: true}
    - {run: memobank get, fails: true}

finding the project:
  project: shop
  closed: [results]
  steps:
    - {run: memobank resolve holds.py --json, in: src/stock}
    - {run: memobank --root shop list --tag core --json, in: ..}
    - {run: memobank list --registry shop/.island-slices.json --tag core --json, in: ..}
    - {run: memobank list --federation=shop/.island-slices.json --tag core --json, in: ..}
    - {run: memobank list --registry missing.json --json, fails: true}
    - write: {.island-slices.json: '{"slices": [{"name": "umbrella", "root": "."}, {"name": "gone", "root": "gone"}]}'}
    - run: memobank list --kind state --json
    - write: {.island-slices.json: "not JSON"}
    - {run: memobank doctor --json, fails: true}
    - {run: memobank list --json, fails: true}
    - write: {.island-slices.json: null}
    - run: memobank list --kind state --json

list and get:
  project: shop
  closed: [results]
  steps:
    - run: memobank list --json {here}
    - run: memobank list --include-archive --kind archive --limit 1 --offset 1 --json
    - run: memobank list --subproject api --tag money --json
    - {run: memobank list --kind nonsense --json, fails: true}
    - run: memobank get spec:stock --json {here}
    - run: memobank get docs/specs/money.md --section restr --json
    - run: memobank get money --section Nothing --json
    - {run: memobank get money --section Nothing, fails: true}
    - {run: memobank get nothing --json, fails: true}
    - {run: memobank get stock, mentions: [NEVER oversell.]}

resolve, search and term:
  project: shop
  closed: [results, definitions]
  steps:
    - run: memobank resolve src/refunds.py --subproject api --json {here}
    - run: memobank resolve src/not/there.py --json
    - {run: memobank search oversell zebra --json, any_order: true}
    - run: memobank search atlas cents --kind state --subproject umbrella --limit 1 --json {here}
    - {run: memobank search signed --archive --json, any_order: true}
    - run: memobank search signed --feature stock --json
    - run: memobank term reimbursement --subproject umbrella --json {here}
    - run: memobank term hold --json
    - run: memobank term zebra --json

context:
  project: shop
  steps:
    - run: memobank context --path services/api/src/refunds.py --path src/stock/holds.py --json {here}
    - run: memobank context atlas --json
    - run: memobank context --tag money --json
    - run: memobank context --diff reviewed --json
    - run: memobank context --path src/money/prices.py --budget 60 --json
    - run: memobank context --path src/money/prices.py --budget 1 --json
    - {run: memobank context --path src/stock/holds.py, mentions: [NEVER oversell.]}
    - {run: memobank context --json, fails: true}

the whole project:
  project: shop
  steps:
    - run: memobank check --json
    - {run: "memobank check --mode all --format text --strict --verbose -v {here}", fails: true}
    - run: memobank check --format sarif
    - {run: memobank check --format github, prints: annotations}
    - {run: memobank check --format gitlab, prints: json, wording: [fingerprint]}
    - {run: memobank check --format markdown, mentions: [docs/specs/stock.md, src/loose/other.py]}
    - {run: memobank check --format nonsense, fails: true}
    - run: memobank drift --format json
    - {run: "memobank drift --strict --verbose -v {here}", fails: true, mentions: [stock, shipping, sale, search]}
    - run: memobank coverage --json
    - {run: "memobank coverage --format github --strict --verbose -v {here}", prints: annotations, fails: true}
    - run: memobank coverage --render --store backlog.json --json
    - read: backlog.json
    - run: memobank backlog --limit 1 --json {here}

a commit:
  project: shop
  closed: [findings, uncovered]
  steps:
    - run: memobank check --mode staged --strict --json
    - write: {src/money/prices.py: "def basket_total():\n    return 0\n", src/new.py: "NEW = 1\n"}
    - run: git add --all
    - write: {src/mail/send.py: "QUEUE = 'not staged'\n"}
    - run: memobank check --mode staged --json
    - {run: memobank drift --mode staged --strict --json, fails: true}
    - {run: memobank coverage --mode staged --strict --json, fails: true}

a branch:
  project: shop
  closed: [uncovered]
  steps:
    - run: memobank check --mode ci --base reviewed --json
    - {run: memobank drift --mode ci --base reviewed --format github --strict, prints: annotations, fails: true}
    - run: memobank coverage --mode ci --base reviewed --format sarif
    - {run: memobank check --mode ci --base nothing --json, fails: true}
    - run: git checkout --quiet -b topic
    - {run: memobank check --mode ci --strict --json, closed: [findings, uncovered]}
    - write: {src/new.py: "NEW = 1\n"}
    - run: git add --all
    - run: git commit --quiet --message "Add a file"
    - run: memobank coverage --mode ci --json
    - {run: memobank coverage --mode staged --json, env: {PRE_COMMIT_FROM_REF: main, PRE_COMMIT_TO_REF: topic}}

validation:
  project: shop
  steps:
    - run: memobank validate --quiet -q {here}
    - write:
        docs/specs/a.md: "---\nid: a\nkind: spec\nstatus: lively\nlast_reviewed: soon\napplies_to: [gone/**]\n---\n"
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
        docs/specs/c.md: "---\nid: [\n---\n"
        .memobank/reviews/nobody.lock: "version 1\nlast_reviewed none\n"
    - {run: memobank validate . --index index.json --json, fails: true, any_order: true}
    - read: index.json
    - run: memobank check
    - run: memobank list --subproject api --json

warnings, and what cannot be checked:
  any_order: true
  steps:
    - run: git init --quiet
    - write:
        .island-slices.json: '{"slices": [{"name": "top", "root": "."}, {"name": "gone", "root": "gone"}], "typo": 1}'
        .memobank/reviews/nobody.lock: "version 1\nlast_reviewed none\n"
        .cursor/rules/a.md: "---\nglobs: src/**\n---\nRule.\n"
        docs/_terms/term-map.md: "No terms yet.\n"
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
        src/a.lua: "total = 1\n"
    - run: memobank check --json
    - run: memobank drift --format sarif
    - write: {docs/specs/b.md: "---\nid: b\n", docs/_terms/term-map.md: "```yaml term-map\nentries: [1]\n```\n"}
    - {run: memobank validate --json, fails: true}

review:
  project: shop
  steps:
    - {run: "memobank review stock --diff {here}", mentions: ["take_copy(book, count)", NEVER oversell.]}
    - {run: memobank review shipping, fails: true}
    - {run: memobank review nothing, fails: true}
    - {run: memobank review, fails: true}
    - run: memobank review stock
    - {read: docs/specs/stock.md, lacks: ["2020-01-10"]}
    - {read: .memobank/reviews/stock.lock, mentions: [src/stock/holds.py]}
    - {run: memobank review --all --keep-date, fails: true}
    - {read: docs/specs/search.md, mentions: ["2020-01-10"]}
    - {run: memobank drift --json, closed: [findings]}

init and new:
  steps:
    - run: git init --quiet
    - run: memobank init --dry-run --root .
    - read: .island-slices.json
    - run: memobank init --target . --island demo --slice top=. --slice web=web --source-glob "src/**" --no-hook
    - read: .island-slices.json
    - read: .mcp.json
    - read: .git/hooks/pre-commit
    - run: memobank init --force --registry .island-slices.json --federation .island-slices.json
    - {read: .git/hooks/pre-commit, mentions: [memobank]}
    - run: memobank new "Web Pages" --kind state --slice web --applies-to "src/**" {here}
    - run: memobank resolve web/src/a.js --json
    - {run: memobank new web-pages, fails: true}
    - {run: memobank init --slice nonsense, fails: true}

setting up and undoing:
  steps:
    - run: git init --quiet
    - write: {CLAUDE.md: "Be brief.\n"}
    - run: memobank init --hooks --launcher uvx --from git+https://example.com/memobank@one
    - read: .mcp.json
    - {read: .claude/settings.json, prints: text, mentions: [uvx, agent-hook claude-code]}
    - run: memobank install claude-code --launcher uvx --from git+https://example.com/memobank@two --no-reminders
    - read: .mcp.json
    - {read: .claude/settings.json, prints: text, mentions: [--no-reminders]}
    - run: memobank install claude-code --reminders
    - {read: .claude/settings.json, prints: text, lacks: [--no-reminders]}
    - run: memobank init --undo
    - read: .mcp.json
    - read: .git/hooks/pre-commit

install:
  project: shop
  steps:
    - run: memobank install claude-code --dry-run {here}
    - read: .mcp.json
    - run: memobank install claude-code --hooks --gate --memory
    - read: .mcp.json
    - {read: .claude/settings.json, prints: text, mentions: [agent-hook claude-code, --gate, --memory]}
    - run: memobank install cursor --user
    - {read: ../user/.cursor/mcp.json, prints: text, mentions: [memobank]}
    - run: memobank install windsurf --config own.json
    - read: own.json
    - run: memobank install windsurf --config own.json --undo
    - {run: memobank install codex --dry-run, mentions: [.codex/config.toml]}
    - {run: memobank install gemini --dry-run, mentions: [.gemini/settings.json]}
    - {run: memobank install vscode --dry-run, mentions: [.vscode/mcp.json]}
    - {run: memobank install opencode --dry-run, mentions: [opencode.json]}
    - {run: memobank install claude-desktop --dry-run, mentions: [claude_desktop_config.json]}
    - {run: memobank install nothing, fails: true}
    - write: {.cursor/mcp.json: "not JSON"}
    - {run: memobank install cursor, fails: true}

the agent hook never fails:
  project: shop
  steps:
    - {run: memobank agent-hook claude-code, stdin: "not JSON"}
    - run: memobank agent-hook nothing
    - run: memobank agent-hook claude-code --registry .island-slices.json
      stdin: {session_id: one, hook_event_name: PreToolUse, tool_name: Read, tool_input: {file_path: src/stock/holds.py}}
      mentions: [NEVER oversell.]

rules and their checks:
  project: checked
  steps:
    - run: memobank rules src/clock.py --json {here}
    - run: memobank rules --run --json
    - {run: memobank rules --run --verbose -v, mentions: [no-clock, src/jobs.py]}
    - run: memobank context --path src/clock.py --change "datetime.now()" --json
    - run: memobank check --mode ci --base first --json
    - {run: memobank check --fail-on violation --json, fails: true}
    - run: memobank check --fail-on invalid,lost,rule-change --json
    - run: memobank coverage --fail-on uncovered --json
    - {run: "memobank drift --fail-on broken,stale,touched --json", fails: true}

from rules to checks:
  project: ruled
  closed: [todo, checks]
  steps:
    - run: memobank rules --todo src/job.py --limit 1 --json
    - {run: memobank rules --todo, mentions: [.memobank/checks, Never retry for ever.]}
    - run: memobank rules --run --check no-print,1.10 --history 2 --json
    - {run: memobank rules --run --check nothing --json, fails: true}

a check that is switched off, and a file that is too large:
  project: ruled
  steps:
    - run: git checkout --quiet -b topic first
    - write: {web/.memobank/checks/pages.yaml: null, web/src/page.js: "alert(1);\n"}
    - shell: yes pass | head -n 500000 > src/cli_data.py
    - run: git add --all
    - run: git commit --quiet --message "Drop a check"
    - {run: memobank check --mode ci --base first --fail-on violation --json, fails: true, wording: [old]}

audit:
  project: checked
  any_order: true
  steps:
    - write:
        CLAUDE.md: "- Never send more than 3 letters to one customer in a day.\n"
        AGENTS.md: "- Never send more than 5 letters to one customer in a day.\n"
        .cursor/rules/a.md: "---\nglobs: src/**\n---\nRule.\n"
    - run: memobank audit --json {here}
    - {run: memobank audit --verbose -v, mentions: [.cursor/rules/a.md, src/old.py]}

reminders:
  project: ruled
  steps:
    - run: memobank agent-hook claude-code
      stdin: &edit
        session_id: one
        hook_event_name: PreToolUse
        tool_name: Write
        tool_input: {file_path: lib/one.py, content: "timeout = 5\n"}
    - write: {lib/one.py: "timeout = 5\n"}
    - {run: memobank agent-hook claude-code, stdin: {<<: *edit, hook_event_name: PostToolUse}, mentions: [Never guess]}
    - run: memobank agent-hook claude-code --no-reminders
      stdin: &quiet {<<: *edit, session_id: two, tool_input: {file_path: lib/two.py, content: "timeout = 5\n"}}
    - write: {lib/two.py: "timeout = 5\n"}
    - run: memobank agent-hook claude-code --no-reminders
      stdin: {<<: *quiet, hook_event_name: PostToolUse}
      lacks: [Never guess]

the agent's loop:
  project: checked
  steps:
    - run: memobank agent-hook claude-code --gate
      stdin: {session_id: one, hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: git push --force}}
      mentions: [deny, NEVER force a push.]
    - run: memobank agent-hook claude-code
      stdin: &write {session_id: one, hook_event_name: PreToolUse, tool_name: Write, tool_input: {file_path: src/new.py}}
    - write: {src/new.py: "ended = datetime.now()\n"}
    - {run: memobank agent-hook claude-code, stdin: {<<: *write, hook_event_name: PostToolUse}, mentions: ["src/new.py:1"]}
    - run: memobank agent-hook claude-code
      stdin: {session_id: one, hook_event_name: Stop}
      mentions: ["src/new.py:1"]

what opencode's plugin sends and reads:
  project: checked
  steps:
    - run: memobank agent-hook opencode
      stdin: {session_id: one, hook_event_name: PostToolUse, tool_name: read, tool_input: {filePath: src/clock.py}}
      wording: [context]
    - run: memobank agent-hook opencode
      stdin: {session_id: one, hook_event_name: PreToolUse, tool_name: bash, tool_input: {command: git push --force}}
      wording: [denial]

fix and export:
  project: checked
  steps:
    - {run: "memobank fix --dry-run {here}", mentions: [src/jobs.py]}
    - run: memobank fix
    - {read: docs/specs/clock.md, mentions: [src/jobs.py], lacks: [src/old.py]}
    - {run: memobank export cursor --check --json, fails: true}
    - run: memobank export claude copilot cursor kiro windsurf --json {here}
    - {read: .cursor/rules/memobank-spec-clock.mdc, mentions: [NEVER force a push.]}
    - run: memobank export cursor --check --json

the options of memo-bank:
  project: shop
  steps:
    - run: memobank init --engine any --dry-run
    - {run: memobank serve --rerank none --list-tools, mentions: [docs_get]}

reports:
  project: shop
  steps:
    - run: memobank brief "src/stock/**" --budget 500 --json {here}
    - run: memobank report --out report.html {here}
    - {read: report.html, mentions: [Stock holds]}
    - {run: "memobank ui --port 0 --no-browser {here}", keeps_running: true, mentions: ["http://127.0.0.1:"]}
    - run: memobank doctor --json {here}

benchmark:
  project: shop
  steps:
    - run: memobank benchmark --tasks eval.yaml --queries eval.yaml --json {here}

joining a memory:
  project: shop
  steps:
    - run: memobank memory search --json
    - {run: memobank memory save Early --scope team --json, fails: true}
    - run: git init --quiet --bare {top}/team.git
    - run: git init --quiet --bare {top}/own.git
    - run: memobank memory init --repo {top}/team.git --user dan --personal-remote {top}/own.git --json {here}
    - run: memobank memory init --user-name dan --json
    - run: git clone --quiet {top}/team.git {top}/adopted
    - run: memobank memory init --path {top}/adopted --json
    - run: git -C {top}/adopted remote set-url origin {top}/gone.git
    - run: memobank memory save Offline --json
    - {run: memobank memory sync --json, fails: true}

searching the memory:
  project: shop
  memory: config.json
  closed: [results]
  any_order: true
  steps:
    - run: memobank memory search pool zebra --json
    - run: memobank memory search round even --match all --kind decision --scope team --json {here}
    - run: memobank memory search --author bob --project "*" --json
    - run: memobank memory search --tag db --file src/stock --changed-since reviewed --limit 1 --json
    - run: memobank memory search jitter --at HEAD~4 --scope team --json
    - run: memobank memory show {pool} --json {here}
    - {run: memobank memory show nothing --json, fails: true}
    - run: memobank memory why src/stock/holds.py:1 --json {here}
    - run: memobank memory duplicates --json {here}
    - {run: "memobank memory activity --limit 2 --json {here}", closed: [activity]}
    - {run: memobank memory activity jitter --author bob --action note --json, closed: [activity]}

changing the memory:
  project: shop
  memory: config.json
  any_order: true
  steps:
    - run: memobank memory prune --days 0 --dry-run --json {here}
    - run: >-
        memobank memory save --title "Drain the queue" --body - --kind solution --tag mail --topic ops
        --file src/mail/send.py --everywhere --supersedes {queue} --scope team --json {here}
      stdin: Stop the sender first.
      keep_id: new
    - run: memobank memory search drain --tag mail --tag ops --file src/mail/send.py --json
    - {run: "memobank memory show {new}", mentions: [Stop the sender first.]}
    - run: memobank memory export out.jsonl --scope personal {here}
    - {read: out.jsonl, prints: json-lines, closed: [rows]}
    - run: memobank memory digest reviewed~1..reviewed --scope personal --json {here}
    - run: memobank memory profile --role Lead --timezone UTC --about Busy --json {here}
    - run: memobank memory sync --json {here}
    - run: memobank memory promote {pool} --as pools --json {here}
    - {read: docs/specs/pools.md, mentions: [Keep it above one., src/stock/holds.py]}
    - run: memobank memory promote {round_even} --into money --json
    - {read: docs/specs/money.md, mentions: [Auditors ask for it.]}
    - write: {in.jsonl: '{"kind": "note", "title": "From a file"}'}
    - run: memobank memory import in.jsonl --scope personal --json {here}
    - write: {in.jsonl: "not JSON"}
    - {run: memobank memory import in.jsonl --json, fails: true}

a status in a new memory:
  project: shop
  steps:
    - run: memobank memory status --task Rates --progress 10 --blocker "a quote" --json {here}
      wording: [progress]
    - {run: memobank memory status --progress 101 --json, fails: true}

joining while installing, and leaving:
  project: shop
  steps:
    - run: git init --quiet --bare {top}/team.git
    - run: memobank install cursor --memory --repo {top}/team.git --user-name dan --dir {top}/clone --lang zh
    - run: memobank memory sync --auto off --json
    - run: memobank memory leave --json {here}

entries that conflict:
  project: shop
  any_order: true
  steps:
    - run: memobank memory save "Use bun, not npm" --json
    - run: memobank memory save "Use npm, not bun" --json
    - run: memobank memory duplicates --json

the life of an entry:
  project: shop
  memory: config.json
  any_order: true
  steps:
    - run: >-
        memobank memory edit {queue} --title "Empty the queue" --body Gently. --tag post --file src/mail/send.py
        --status unverified --scope team --json {here}
    - run: memobank memory verify {queue} --json {here}
    - {run: memobank memory search queue --status verified --since 2020-01-01 --until 2999-01-01 --json, closed: [results]}
    - run: memobank memory retire {pool} --superseded-by {queue} --json {here}
    - run: memobank memory delete {mine} --json {here}
