# How to run what `init` and `install` write. installed.py builds the scenarios from this.

git hook:
  as written:
    - write: {src/money/prices.py: "def basket_total():\n    return 0\n", src/new.py: "NEW = 1\n"}
    - run: git add --all
    - {run: git commit --quiet --message Change, mentions: [money, src/new.py]}
    - run: memobank init
    - {read: .git/hooks/pre-commit, mentions: [memobank]}
  strict:
    - write: {README.md: "Prose needs no spec.\n"}
    - run: git add --all
    - run: git commit --quiet --message Prose
    - write: {src/money/prices.py: "def basket_total():\n    return 0\n"}
    - {run: git commit --quiet --all --message Change, fails: true, mentions: [money]}

server calls:
  specs: {call: docs_get_section, with: {id: stock, section: Restrictions}}
  memory: {call: memory_search, with: {query: pool}}

# `installs` are the flags to install with. Each event goes to the command that was installed for it.
clients:
  claude-code:
    installs: [--hooks, --gate --user, --hooks --memory]
    events:
      - stdin: &read
          session_id: one
          cwd: "{top}/shop"
          hook_event_name: PreToolUse
          tool_name: Read
          tool_input: {file_path: "{top}/shop/src/stock/holds.py"}
        mentions: [NEVER oversell.]
      - {stdin: *read, lacks: [NEVER oversell.]}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: SessionStart, source: clear}
      - stdin: &edit
          <<: *read
          tool_name: Edit
          tool_input: {file_path: "{top}/shop/src/stock/holds.py", old_string: book, new_string: title}
        mentions: [NEVER oversell.]
      - {only_with: --gate, stdin: *edit, lacks: [permissionDecision]}
      - {only_with: --memory, stdin: {<<: *read, session_id: two}, mentions: [Keep it above one.]}
      - only_with: --memory
        stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: PostCompact, compact_summary: We got far.}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: Stop, last_assistant_message: All done.}
      - only_with: --memory
        stdin: {session_id: one, agent_id: helper, cwd: "{top}/shop", hook_event_name: SubagentStart}
        mentions: [We ship from Lyon, Rates are next.]
      - stdin: {<<: *edit, hook_event_name: PostToolUse}
      - stdin: {<<: *edit, hook_event_name: PostToolUseFailure}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: UserPromptSubmit, prompt: Go on.}
      - only_with: --gate
        stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: PostToolBatch}
      - &subagent-stop
        stdin: {session_id: one, agent_id: helper, cwd: "{top}/shop", hook_event_name: SubagentStop}
      - &recall
        only_with: --memory
        stdin: &prompt
          {session_id: three, cwd: "{top}/shop", hook_event_name: UserPromptSubmit, prompt: Why are parcels weighed first?}
        mentions: [Parcels are weighed first]

  codex:
    installs: [--no-reminders, --gate --memory]
    events:
      - stdin: &patch
          session_id: one
          cwd: "{top}/shop"
          hook_event_name: PreToolUse
          tool_name: apply_patch
          tool_input: {command: "*** Begin Patch\n*** Update File: src/stock/holds.py\n*** End Patch"}
        mentions: [NEVER oversell.]
      - {only_with: --gate, stdin: *patch, lacks: [permissionDecision]}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: SessionStart, source: compact}
      - {only_with: --memory, stdin: *patch, mentions: [NEVER oversell., Keep it above one.]}
      - stdin: {<<: *patch, hook_event_name: PostToolUse}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: Stop}
      - only_with: --memory
        stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: SubagentStart, agent_id: helper}
      - *subagent-stop
      - *recall

  cursor:
    installs: [--hooks, --hooks --memory]
    events:
      - stdin: &cursor-read
          conversation_id: one
          workspace_roots: ["{top}/shop"]
          hook_event_name: postToolUse
          tool_name: Read
          tool_input: {path: "{top}/shop/src/stock/holds.py"}
        mentions: [NEVER oversell.]
      - stdin: {conversation_id: one, workspace_roots: ["{top}/shop"], hook_event_name: preCompact}
      - {only_with: --memory, stdin: *cursor-read, mentions: [NEVER oversell., Keep it above one.]}
      - stdin: {<<: *cursor-read, hook_event_name: preToolUse}
      - stdin: {<<: *cursor-read, hook_event_name: postToolUseFailure}
      - stdin: {conversation_id: one, workspace_roots: ["{top}/shop"], hook_event_name: stop}
      - only_with: --memory
        stdin: {conversation_id: one, workspace_roots: ["{top}/shop"], hook_event_name: sessionStart}

  gemini:
    installs: [--hooks, --gate --memory]
    events:
      - stdin: &gemini-read
          session_id: one
          cwd: "{top}/shop"
          hook_event_name: AfterTool
          tool_name: read_file
          tool_input: {file_path: src/stock/holds.py}
        mentions: [NEVER oversell.]
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: SessionStart, source: clear}
      - only_with: --gate
        stdin: &gemini-edit {<<: *gemini-read, hook_event_name: BeforeTool, tool_name: replace}
        mentions: [NEVER oversell.]
      - {only_with: --gate, stdin: *gemini-edit, lacks: [deny]}
      - {only_with: --memory, stdin: {<<: *gemini-read, session_id: two}, mentions: [Keep it above one.]}
      - stdin: {<<: *gemini-read, hook_event_name: BeforeTool}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: AfterAgent}
      - only_with: --gate
        stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: BeforeModel}
      - {<<: *recall, stdin: {<<: *prompt, hook_event_name: BeforeAgent}}

  vscode:
    installs: [--hooks, --gate --memory]
    events:
      - stdin: &vscode-edit
          session_id: one
          cwd: "{top}/shop"
          hook_event_name: PreToolUse
          tool_name: replace_string_in_file
          tool_input: {filePath: "{top}/shop/src/stock/holds.py"}
        mentions: [NEVER oversell.]
      - {only_with: --gate, stdin: *vscode-edit, lacks: [permissionDecision]}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: PreCompact}
      - {only_with: --memory, stdin: *vscode-edit, mentions: [NEVER oversell., Keep it above one.]}
      - stdin: {<<: *vscode-edit, hook_event_name: PostToolUse}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: Stop}
      - only_with: --memory
        stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: SessionStart, source: new}
      - *subagent-stop
      - *recall

  copilot:
    installs: [--hooks --memory]
    events:
      - stdin: &copilot-read
          session_id: one
          cwd: "{top}/shop"
          hook_event_name: PreToolUse
          tool_name: Read
          tool_input: {path: "{top}/shop/src/stock/holds.py"}
        mentions: [NEVER oversell.]
      - stdin: {<<: *copilot-read, hook_event_name: PostToolUse}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: Stop}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: PreCompact}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: SessionStart, source: new}
      - *subagent-stop
      - *recall

  windsurf:
    installs: [--hooks --memory]
    events:
      - stdin: &windsurf-read
          session_id: one
          cwd: "{top}/shop"
          hook_event_name: PostToolUse
          tool_name: read
          tool_input: {file_path: "{top}/shop/src/stock/holds.py"}
        mentions: [NEVER oversell.]
      - stdin: {<<: *windsurf-read, hook_event_name: PreToolUse, tool_name: edit}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: Stop}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: PostCompaction}
      - stdin: {session_id: one, cwd: "{top}/shop", hook_event_name: SessionStart}
      - *recall

  opencode: {installs: [--memory --lang zh]}
  claude-desktop: {installs: [--memory]}
