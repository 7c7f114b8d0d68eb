# The steps with which two people fill the memory of the project `shop`, with every kind of file.
# `keep_id: pool` lets every later step and scenario write `{pool}` for that entry's id.

- run: git init --quiet --bare {top}/team.git
- run: memobank memory init --repo {top}/team.git --user "Ann Lée"
- run: memobank memory profile --role Backend --timezone Europe/Paris --about "Knows the stock"
- serve: memobank memory serve --name left

# The gotcha pins its file before the last commit changes it.
- run: git checkout --quiet -b earlier reviewed
- call: memory_save
  with:
    kind: gotcha
    title: "The pool: déjà vu"
    body: "Keep it above one.\n\n---\n\nSee 日本語."
    tags: [db, "two words"]
    files: [src/stock/holds.py, src/stock/shelves.py]
  keep_id: pool
- run: git checkout --quiet main
- {call: memory_save, with: {kind: decision, title: Round down, body: For the buyer.}, keep_id: round_down}
- call: memory_save
  with: {kind: decision, title: Round to even, body: Banks ask for it., files: [src/money/prices.py], supersedes: "{round_down}"}
  keep_id: round_even
- {call: memory_update, with: {id: "{round_even}", status: verified, body: Auditors ask for it.}}
- {call: memory_save, with: {kind: solution, title: Clear the queue, body: Restart the worker.}, keep_id: queue}
- {call: memory_update, with: {id: "{queue}", status: stale}}
- {call: memory_save, with: {kind: pattern, title: Retry with jitter, body: Wait at random., everywhere: true}}
- call: memory_save
  with: {kind: note, title: Parcels are weighed first, files: ["src/shipping/*.py", "services/api/src/refunds.py:2"]}
  keep_id: parcels
- {call: memory_save, with: {kind: handoff, title: Labels half done, body: Rates are next.}}
- {call: memory_save, with: {kind: fact, title: We ship from Lyon, everywhere: true}}
- call: memory_save
  with: {kind: fact, title: Deploys go out on Monday, topic: ops, tags: ["a;b", "[c]"]}
  keep_id: monday
- call: memory_save
  with: {kind: fact, title: Deploys go out on Friday, topic: ops, supersedes: "{monday}"}
  keep_id: friday
- {call: memory_update, with: {id: "{friday}", status: verified}}
- {call: memory_save, with: {kind: note, title: My shortcuts, body: Only mine., scope: personal}, keep_id: mine}
- {call: memory_save, with: {kind: fact, title: I like tabs, scope: personal}}
- {call: team_status, with: {task: Holds, progress: 40, blockers: [a review]}}
- {call: msg_send, with: {to: left, text: Read already, topic: stock, me: right}}
- {call: msg_read}
- {call: msg_send, with: {to: left, text: Note to self, scope: personal, me: right}}
- run: memobank memory digest reviewed..main
- run: memobank agent-hook claude-code --memory
  stdin: {session_id: stored, cwd: "{top}/shop", hook_event_name: PostCompact, compact_summary: We fixed holds.}

# Bob has a memory folder of his own.
- {run: "memobank memory init --repo {top}/team.git --user bob", env: &bob {MEMOBANK_MEMORY_DIR: "{top}/bob"}}
- {run: memobank memory save "Retry with jitter" "Always wait at random.", env: *bob}
- {run: memobank memory status --task Labels, env: *bob}
- {serve: memobank memory serve, env: *bob}
- {call: msg_send, with: {to: all, text: "Not yet read\nby Ann", topic: labels}}

# A scenario can write `{export}` for the text of this file.
- run: memobank memory export {top}/export.jsonl

# An adopted store gives config.json its third key.
- run: git clone --quiet {top}/team.git {top}/adopted
- {run: "memobank memory init --path {top}/adopted --user carol", env: {MEMOBANK_MEMORY_DIR: "{top}/adopter"}}

# After a change of teams, config.json names the clone.
- run: git init --quiet --bare {top}/former.git
- {run: "memobank memory init --repo {top}/former.git --user bob", env: &mover {MEMOBANK_MEMORY_DIR: "{top}/mover"}}
- {run: memobank memory leave, env: *mover}
- {run: "memobank memory init --repo {top}/team.git --user bob", env: *mover}
