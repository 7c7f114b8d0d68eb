# Recorded from memobank 0.3.0 by tests/promises/record.py.

memobank:
  command: memobank
  subcommands: [audit, init, install, check, ui, context, rules, resolve, search, get, list, term, validate, drift,
    review, fix, coverage, backlog, brief, new, export, doctor, report, benchmark, memory, serve, agent-hook]

memobank audit:
  command: memobank audit
  flags: [-h, --help, --verbose, -v, --json, --root, --registry, --federation]

memobank init:
  command: memobank init
  flags: [-h, --help, --target, --root, --registry, --federation, --island, --slice, --source-glob, --hooks, --launcher,
    --from, --no-hook, --force, --dry-run, --undo, --engine]
  choices: [uvx]

memobank install:
  command: memobank install
  flags: [-h, --help, --user, --hooks, --gate, --no-reminders, --reminders, --memory, --repo, --user-name, --dir,
    --lang, --launcher, --from, --config, --dry-run, --undo, --root, --registry, --federation]
  choices: [en, uvx, zh]

memobank check:
  command: memobank check
  flags: [-h, --help, --mode, --base, --strict, --fail-on, --format, --json, --verbose, -v, --root, --registry,
    --federation]
  choices: [all, ci, github, gitlab, json, markdown, sarif, staged, text]

memobank ui:
  command: memobank ui
  flags: [-h, --help, --port, --no-browser, --root, --registry, --federation]

memobank context:
  command: memobank context
  flags: [-h, --help, --path, --change, --diff, --tag, --budget, --json, --root, --registry, --federation]

memobank rules:
  command: memobank rules
  flags: [-h, --help, --run, --check, --history, --verbose, -v, --todo, --limit, --json, --root, --registry, --federation]

memobank resolve:
  command: memobank resolve
  flags: [-h, --help, --subproject, --json, --root, --registry, --federation]

memobank search:
  command: memobank search
  flags: [-h, --help, --archive, --subproject, --kind, --feature, --limit, --json, --root, --registry, --federation]

memobank get:
  command: memobank get
  flags: [-h, --help, --section, --json, --root, --registry, --federation]

memobank list:
  command: memobank list
  flags: [-h, --help, --subproject, --kind, --tag, --include-archive, --limit, --offset, --json, --root, --registry,
    --federation]

memobank term:
  command: memobank term
  flags: [-h, --help, --subproject, --json, --root, --registry, --federation]

memobank validate:
  command: memobank validate
  flags: [-h, --help, --index, --quiet, -q, --json, --root, --registry, --federation]

memobank drift:
  command: memobank drift
  flags: [-h, --help, --mode, --base, --strict, --fail-on, --format, --json, --verbose, -v, --root, --registry,
    --federation]
  choices: [all, ci, github, gitlab, json, markdown, sarif, staged, text]

memobank review:
  command: memobank review
  flags: [-h, --help, --all, --diff, --keep-date, --root, --registry, --federation]

memobank fix:
  command: memobank fix
  flags: [-h, --help, --dry-run, --root, --registry, --federation]

memobank coverage:
  command: memobank coverage
  flags: [-h, --help, --mode, --base, --strict, --fail-on, --format, --json, --verbose, -v, --render, --store, --root,
    --registry, --federation]
  choices: [all, ci, github, gitlab, json, markdown, sarif, staged, text]

memobank backlog:
  command: memobank backlog
  flags: [-h, --help, --limit, --json, --root, --registry, --federation]

memobank brief:
  command: memobank brief
  flags: [-h, --help, --budget, --json, --root, --registry, --federation]

memobank new:
  command: memobank new
  flags: [-h, --help, --kind, --applies-to, --slice, --root, --registry, --federation]
  choices: [archive, spec, state, term]

memobank export:
  command: memobank export
  flags: [-h, --help, --check, --json, --root, --registry, --federation]

memobank doctor:
  command: memobank doctor
  flags: [-h, --help, --json, --root, --registry, --federation]

memobank report:
  command: memobank report
  flags: [-h, --help, --out, --root, --registry, --federation]

memobank benchmark:
  command: memobank benchmark
  flags: [-h, --help, --tasks, --queries, --json, --root, --registry, --federation]

memobank memory:
  command: memobank memory
  subcommands: [init, save, search, show, status, edit, verify, retire, delete, duplicates, prune, promote, why,
    activity, digest, profile, sync, leave, export, import, serve]

memobank memory init:
  command: memobank memory init
  flags: [-h, --help, --repo, --path, --user, --user-name, --personal-remote, --json, --root, --registry, --federation]

memobank memory save:
  command: memobank memory save
  flags: [-h, --help, --kind, --title, --body, --tag, --file, --topic, --everywhere, --supersedes, --scope, --json,
    --root, --registry, --federation]

memobank memory search:
  command: memobank memory search
  flags: [-h, --help, --match, --kind, --tag, --status, --since, --until, --author, --file, --project, --changed-since,
    --at, --limit, --scope, --json, --root, --registry, --federation]

memobank memory show:
  command: memobank memory show
  flags: [-h, --help, --history, --json, --root, --registry, --federation]

memobank memory status:
  command: memobank memory status
  flags: [-h, --help, --task, --progress, --blocker, --json, --root, --registry, --federation]

memobank memory edit:
  command: memobank memory edit
  flags: [-h, --help, --title, --body, --tag, --file, --status, --scope, --json, --root, --registry, --federation]

memobank memory verify:
  command: memobank memory verify
  flags: [-h, --help, --json, --root, --registry, --federation]

memobank memory retire:
  command: memobank memory retire
  flags: [-h, --help, --superseded-by, --json, --root, --registry, --federation]

memobank memory delete:
  command: memobank memory delete
  flags: [-h, --help, --json, --root, --registry, --federation]

memobank memory duplicates:
  command: memobank memory duplicates
  flags: [-h, --help, --json, --root, --registry, --federation]

memobank memory prune:
  command: memobank memory prune
  flags: [-h, --help, --days, --dry-run, --json, --root, --registry, --federation]

memobank memory promote:
  command: memobank memory promote
  flags: [-h, --help, --as, --into, --json, --root, --registry, --federation]

memobank memory why:
  command: memobank memory why
  flags: [-h, --help, --json, --root, --registry, --federation]

memobank memory activity:
  command: memobank memory activity
  flags: [-h, --help, --author, --action, --limit, --json, --root, --registry, --federation]

memobank memory digest:
  command: memobank memory digest
  flags: [-h, --help, --scope, --json, --root, --registry, --federation]

memobank memory profile:
  command: memobank memory profile
  flags: [-h, --help, --role, --timezone, --about, --json, --root, --registry, --federation]

memobank memory sync:
  command: memobank memory sync
  flags: [-h, --help, --auto, --json, --root, --registry, --federation]
  choices: ['off', 'on']

memobank memory leave:
  command: memobank memory leave
  flags: [-h, --help, --json, --root, --registry, --federation]

memobank memory export:
  command: memobank memory export
  flags: [-h, --help, --scope, --root, --registry, --federation]

memobank memory import:
  command: memobank memory import
  flags: [-h, --help, --scope, --json, --root, --registry, --federation]

memobank memory serve:
  command: memobank memory serve
  flags: [-h, --help, --name, --lang, --everywhere, --log-level, --root, --registry, --federation]
  choices: [CRITICAL, DEBUG, ERROR, INFO, WARNING, en, zh]

memobank serve:
  command: memobank serve
  flags: [-h, --help, --corpus, --dotted-names, --list-tools, --rerank, --log-level, --root, --registry, --federation]
  choices: [CRITICAL, DEBUG, ERROR, INFO, WARNING]

memobank agent-hook:
  command: memobank agent-hook
  flags: [--gate, --memory, --no-reminders, --registry]
  choices: [claude-code, codex, copilot, cursor, gemini, opencode, vscode, windsurf]
