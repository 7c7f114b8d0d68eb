# Recorded from memobank 0.3.0 by tests/promises/record.py.

the git hook:
  project: shop
  steps:
  - write:
      .git/hooks/pre-commit: |
        #!/bin/sh
        # memobank:begin
        # Reports violations of the project's rules, stale specs and code without a spec. It lets the commit through,
        # even when memobank is missing or fails, unless you add --strict or --fail-on to the last command below.
        memobank_advise() {
          if command -v "$1" >/dev/null 2>&1; then
            "$@" && return 0
          else
            echo "memobank is not on PATH, so the specs were not checked." >&2
          fi
          case " $* " in *" --strict "* | *" --fail-on"*) exit 1 ;; esac
        }
        memobank_advise memobank check --mode staged
        # memobank:end
  - write:
      src/money/prices.py: |
        def basket_total():
            return 0
      src/new.py: |
        NEW = 1
  - run: git add --all
    result: {exit: 0}
  - run: git commit --quiet --message Change
    mentions: [money, src/new.py]
    result: {exit: 0}
  - run: memobank init
    result: {exit: 0, has_text: true}
  - read: .git/hooks/pre-commit
    mentions: [memobank]
    result: {exists: true, has_text: true}

the git hook, made strict:
  project: shop
  steps:
  - write:
      .git/hooks/pre-commit: |
        #!/bin/sh
        # memobank:begin
        # Reports violations of the project's rules, stale specs and code without a spec. It lets the commit through,
        # even when memobank is missing or fails, unless you add --strict or --fail-on to the last command below.
        memobank_advise() {
          if command -v "$1" >/dev/null 2>&1; then
            "$@" && return 0
          else
            echo "memobank is not on PATH, so the specs were not checked." >&2
          fi
          case " $* " in *" --strict "* | *" --fail-on"*) exit 1 ;; esac
        }
        memobank_advise memobank check --mode staged --strict
        # memobank:end
  - write:
      README.md: |
        Prose needs no spec.
  - run: git add --all
    result: {exit: 0}
  - run: git commit --quiet --message Prose
    result: {exit: 0}
  - write:
      src/money/prices.py: |
        def basket_total():
            return 0
  - run: git commit --quiet --all --message Change
    mentions: [money]
    result: {exit: 1, error: <varies>}

memobank install claude-code --hooks:
  project: shop
  steps:
  - write:
      .claude/settings.json: |
        {
          "hooks": {
            "PreToolUse": [
              {
                "matcher": "Read|Edit|Write|NotebookEdit|Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code ; exit 0"
                  }
                ]
              }
            ],
            "PostToolUse": [
              {
                "matcher": "Edit|Write|NotebookEdit|Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code ; exit 0"
                  }
                ]
              }
            ],
            "PostToolUseFailure": [
              {
                "matcher": "Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code ; exit 0"
                  }
                ]
              }
            ],
            "Stop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code ; exit 0"
                  }
                ]
              }
            ],
            "SubagentStop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code ; exit 0"
                  }
                ]
              }
            ],
            "SessionStart": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code ; exit 0"
                  }
                ]
              }
            ],
            "UserPromptSubmit": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code ; exit 0"
                  }
                ]
              }
            ]
          }
        }
      .mcp.json: |
        {
          "mcpServers": {
            "memobank": {
              "command": "memobank",
              "args": [
                "serve"
              ]
            }
          }
        }
  - shell: memobank agent-hook claude-code ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    lacks: [NEVER oversell.]
    result: {exit: 0}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: clear}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop, last_assistant_message: All done.}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUseFailure
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: Go on.}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code ; exit 0
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - run: memobank install claude-code --undo
    result: {exit: 0, has_text: true}
  - read: .claude/settings.json
    lacks: [memobank]
    result: {exists: false}
  - read: .mcp.json
    lacks: [memobank]
    result: {exists: false}

memobank install claude-code --gate --user:
  project: shop
  posix_only: true
  steps:
  - write:
      ../user/.claude/settings.json: |
        {
          "hooks": {
            "PreToolUse": [
              {
                "matcher": "Read|Edit|Write|NotebookEdit|Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ],
            "PostToolUse": [
              {
                "matcher": "Edit|Write|NotebookEdit|Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ],
            "PostToolUseFailure": [
              {
                "matcher": "Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ],
            "Stop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ],
            "SubagentStop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ],
            "SessionStart": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ],
            "UserPromptSubmit": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ],
            "PostToolBatch": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "{bin}/memobank agent-hook claude-code --gate ; exit 0"
                  }
                ]
              }
            ]
          }
        }
      ../user/.claude.json: |
        {
          "mcpServers": {
            "memobank": {
              "command": "{bin}/memobank",
              "args": [
                "serve"
              ]
            }
          }
        }
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    lacks: [NEVER oversell.]
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: clear}
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: deny, permissionDecisionReason: <varies>}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    lacks: [permissionDecision]
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop, last_assistant_message: All done.}
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUseFailure
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: Go on.}
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: PostToolBatch}
    result: {exit: 0}
  - shell: '{bin}/memobank agent-hook claude-code --gate ; exit 0'
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - run: memobank install claude-code --undo --user
    result: {exit: 0, has_text: true}
  - read: ../user/.claude/settings.json
    lacks: [memobank]
    result: {exists: false}
  - read: ../user/.claude.json
    lacks: [memobank]
    result: {exists: false}

memobank install claude-code --hooks --memory:
  project: shop
  memory: config.json
  steps:
  - write:
      .claude/settings.json: |
        {
          "hooks": {
            "PreToolUse": [
              {
                "matcher": "Read|Edit|Write|NotebookEdit|Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "PostToolUse": [
              {
                "matcher": "Edit|Write|NotebookEdit|Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "PostToolUseFailure": [
              {
                "matcher": "Bash|PowerShell",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "Stop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "SubagentStop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "SessionStart": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "UserPromptSubmit": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "SubagentStart": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ],
            "PostCompact": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook claude-code --memory ; exit 0"
                  }
                ]
              }
            ]
          }
        }
      .mcp.json: |
        {
          "mcpServers": {
            "memobank": {
              "command": "memobank",
              "args": [
                "serve"
              ]
            },
            "memobank-memory": {
              "command": "memobank",
              "args": [
                "memory",
                "serve"
              ]
            }
          }
        }
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    lacks: [NEVER oversell.]
    result: {exit: 0}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: clear}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SessionStart, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin:
      session_id: two
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    mentions: [Keep it above one.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: PostCompact, compact_summary: We got far.}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop, last_assistant_message: All done.}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStart}
    mentions: [We ship from Lyon, Rates are next.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SubagentStart, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUseFailure
      tool_name: Edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py', old_string: book, new_string: title}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: Go on.}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: <varies>}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - shell: memobank agent-hook claude-code --memory ; exit 0
    stdin: {session_id: three, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: 'Why are parcels weighed
        first?'}
    mentions: [Parcels are weighed first]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: <varies>}
  - run: memobank install claude-code --undo
    result: {exit: 0, has_text: true}
  - read: .claude/settings.json
    lacks: [memobank]
    result: {exists: false}
  - read: .mcp.json
    lacks: [memobank]
    result: {exists: false}

memobank install codex --no-reminders:
  project: shop
  steps:
  - write:
      .codex/config.toml: |
        [mcp_servers.memobank]
        command = "memobank"
        args = ["serve"]
      .codex/hooks.json: |
        {
          "hooks": {
            "PreToolUse": [
              {
                "matcher": "apply_patch|Bash",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --no-reminders ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "PostToolUse": [
              {
                "matcher": "apply_patch|Bash",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --no-reminders ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "Stop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --no-reminders ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "SubagentStop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --no-reminders ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "SessionStart": [
              {
                "matcher": "startup|compact|clear",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --no-reminders ; exit 0 #& exit 0"
                  }
                ]
              }
            ]
          }
        }
  - shell: 'memobank agent-hook codex --no-reminders ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: apply_patch
      tool_input:
        command: |-
          *** Begin Patch
          *** Update File: src/stock/holds.py
          *** End Patch
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: 'memobank agent-hook codex --no-reminders ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: compact}
    result: {exit: 0}
  - shell: 'memobank agent-hook codex --no-reminders ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: apply_patch
      tool_input:
        command: |-
          *** Begin Patch
          *** Update File: src/stock/holds.py
          *** End Patch
    result: {exit: 0}
  - shell: 'memobank agent-hook codex --no-reminders ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop}
    result: {exit: 0}
  - shell: 'memobank agent-hook codex --no-reminders ; exit 0 #& exit 0'
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - run: memobank install codex --undo
    result: {exit: 0, has_text: true}
  - read: .codex/config.toml
    lacks: [memobank]
    result: {exists: false}
  - read: .codex/hooks.json
    lacks: [memobank]
    result: {exists: false}

memobank install codex --gate --memory:
  project: shop
  memory: config.json
  steps:
  - write:
      .codex/config.toml: |
        [mcp_servers.memobank]
        command = "memobank"
        args = ["serve"]

        [mcp_servers.memobank-memory]
        command = "memobank"
        args = ["memory", "serve"]
        env_vars = ["MEMOBANK_MEMORY_DIR", "MEMOBANK_MEMORY_TOKEN", "SSH_AUTH_SOCK", "XDG_DATA_HOME"]
      .codex/hooks.json: |
        {
          "hooks": {
            "PreToolUse": [
              {
                "matcher": "apply_patch|Bash",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --gate --memory ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "PostToolUse": [
              {
                "matcher": "apply_patch|Bash",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --gate --memory ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "Stop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --gate --memory ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "SubagentStop": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --gate --memory ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "SessionStart": [
              {
                "matcher": "startup|compact|clear",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --gate --memory ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "UserPromptSubmit": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --gate --memory ; exit 0 #& exit 0"
                  }
                ]
              }
            ],
            "SubagentStart": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60,
                    "command": "memobank agent-hook codex --gate --memory ; exit 0 #& exit 0"
                  }
                ]
              }
            ]
          }
        }
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: apply_patch
      tool_input:
        command: |-
          *** Begin Patch
          *** Update File: src/stock/holds.py
          *** End Patch
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: deny, permissionDecisionReason: <varies>}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: apply_patch
      tool_input:
        command: |-
          *** Begin Patch
          *** Update File: src/stock/holds.py
          *** End Patch
    lacks: [permissionDecision]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: compact}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SessionStart, additionalContext: <varies>}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: apply_patch
      tool_input:
        command: |-
          *** Begin Patch
          *** Update File: src/stock/holds.py
          *** End Patch
    mentions: [NEVER oversell., Keep it above one.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: deny, permissionDecisionReason: <varies>}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: apply_patch
      tool_input:
        command: |-
          *** Begin Patch
          *** Update File: src/stock/holds.py
          *** End Patch
    result: {exit: 0}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop}
    result: {exit: 0}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SubagentStart, agent_id: helper}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SubagentStart, additionalContext: <varies>}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - shell: 'memobank agent-hook codex --gate --memory ; exit 0 #& exit 0'
    stdin: {session_id: three, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: 'Why are parcels weighed
        first?'}
    mentions: [Parcels are weighed first]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: <varies>}
  - run: memobank install codex --undo
    result: {exit: 0, has_text: true}
  - read: .codex/config.toml
    lacks: [memobank]
    result: {exists: false}
  - read: .codex/hooks.json
    lacks: [memobank]
    result: {exists: false}

memobank install cursor --hooks:
  project: shop
  steps:
  - write:
      .cursor/hooks.json: |
        {
          "version": 1,
          "hooks": {
            "postToolUse": [
              {
                "command": "memobank agent-hook cursor ; exit 0",
                "timeout": 60,
                "matcher": "Read|Write|Delete|Shell"
              }
            ],
            "preToolUse": [
              {
                "command": "memobank agent-hook cursor ; exit 0",
                "timeout": 60,
                "matcher": "Write|Delete|Shell"
              }
            ],
            "postToolUseFailure": [
              {
                "command": "memobank agent-hook cursor ; exit 0",
                "timeout": 60,
                "matcher": "Shell"
              }
            ],
            "stop": [
              {
                "command": "memobank agent-hook cursor ; exit 0",
                "timeout": 60
              }
            ],
            "preCompact": [
              {
                "command": "memobank agent-hook cursor ; exit 0",
                "timeout": 60
              }
            ]
          }
        }
      .cursor/mcp.json: |
        {
          "mcpServers": {
            "memobank": {
              "command": "memobank",
              "args": [
                "serve",
                "--root",
                "${workspaceFolder}"
              ]
            }
          }
        }
  - shell: memobank agent-hook cursor ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: postToolUse
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json: {additional_context: <varies>}
  - shell: memobank agent-hook cursor ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: preCompact
    result: {exit: 0}
  - shell: memobank agent-hook cursor ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: preToolUse
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: memobank agent-hook cursor ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: postToolUseFailure
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: memobank agent-hook cursor ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: stop
    result: {exit: 0}
  - run: memobank install cursor --undo
    result: {exit: 0, has_text: true}
  - read: .cursor/hooks.json
    lacks: [memobank]
    result: {exists: false}
  - read: .cursor/mcp.json
    lacks: [memobank]
    result: {exists: false}

memobank install cursor --hooks --memory:
  project: shop
  memory: config.json
  steps:
  - write:
      .cursor/hooks.json: |
        {
          "version": 1,
          "hooks": {
            "postToolUse": [
              {
                "command": "memobank agent-hook cursor --memory ; exit 0",
                "timeout": 60,
                "matcher": "Read|Write|Delete|Shell"
              }
            ],
            "preToolUse": [
              {
                "command": "memobank agent-hook cursor --memory ; exit 0",
                "timeout": 60,
                "matcher": "Write|Delete|Shell"
              }
            ],
            "postToolUseFailure": [
              {
                "command": "memobank agent-hook cursor --memory ; exit 0",
                "timeout": 60,
                "matcher": "Shell"
              }
            ],
            "stop": [
              {
                "command": "memobank agent-hook cursor --memory ; exit 0",
                "timeout": 60
              }
            ],
            "preCompact": [
              {
                "command": "memobank agent-hook cursor --memory ; exit 0",
                "timeout": 60
              }
            ],
            "sessionStart": [
              {
                "command": "memobank agent-hook cursor --memory ; exit 0",
                "timeout": 60
              }
            ]
          }
        }
      .cursor/mcp.json: |
        {
          "mcpServers": {
            "memobank": {
              "command": "memobank",
              "args": [
                "serve",
                "--root",
                "${workspaceFolder}"
              ]
            },
            "memobank-memory": {
              "command": "memobank",
              "args": [
                "memory",
                "serve",
                "--root",
                "${workspaceFolder}"
              ]
            }
          }
        }
  - shell: memobank agent-hook cursor --memory ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: postToolUse
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json: {additional_context: <varies>}
  - shell: memobank agent-hook cursor --memory ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: preCompact
    result: {exit: 0}
  - shell: memobank agent-hook cursor --memory ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: postToolUse
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell., Keep it above one.]
    result:
      exit: 0
      json: {additional_context: <varies>}
  - shell: memobank agent-hook cursor --memory ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: preToolUse
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: memobank agent-hook cursor --memory ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: postToolUseFailure
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: memobank agent-hook cursor --memory ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: stop
    result: {exit: 0}
  - shell: memobank agent-hook cursor --memory ; exit 0
    stdin:
      conversation_id: one
      workspace_roots: ['{top}/shop']
      hook_event_name: sessionStart
    result:
      exit: 0
      json: {additional_context: <varies>}
  - run: memobank install cursor --undo
    result: {exit: 0, has_text: true}
  - read: .cursor/hooks.json
    lacks: [memobank]
    result: {exists: false}
  - read: .cursor/mcp.json
    lacks: [memobank]
    result: {exists: false}

memobank install gemini --gate --memory:
  project: shop
  memory: config.json
  steps:
  - write:
      .gemini/settings.json: |
        {
          "mcpServers": {
            "memobank": {
              "command": "memobank",
              "args": [
                "serve"
              ]
            },
            "memobank-memory": {
              "command": "memobank",
              "args": [
                "memory",
                "serve"
              ],
              "env": {
                "MEMOBANK_MEMORY_DIR": "${MEMOBANK_MEMORY_DIR:-}",
                "MEMOBANK_MEMORY_TOKEN": "${MEMOBANK_MEMORY_TOKEN:-}",
                "SSH_AUTH_SOCK": "${SSH_AUTH_SOCK:-}",
                "XDG_DATA_HOME": "${XDG_DATA_HOME:-}"
              }
            }
          },
          "hooks": {
            "AfterTool": [
              {
                "matcher": "read_file|write_file|replace|run_shell_command|invoke_agent",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60000,
                    "command": "memobank agent-hook gemini --gate --memory ; exit 0"
                  }
                ]
              }
            ],
            "BeforeTool": [
              {
                "matcher": "write_file|replace|run_shell_command|invoke_agent",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60000,
                    "command": "memobank agent-hook gemini --gate --memory ; exit 0"
                  }
                ]
              }
            ],
            "AfterAgent": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60000,
                    "command": "memobank agent-hook gemini --gate --memory ; exit 0"
                  }
                ]
              }
            ],
            "SessionStart": [
              {
                "matcher": "*",
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60000,
                    "command": "memobank agent-hook gemini --gate --memory ; exit 0"
                  }
                ]
              }
            ],
            "BeforeModel": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60000,
                    "command": "memobank agent-hook gemini --gate --memory ; exit 0"
                  }
                ]
              }
            ],
            "BeforeAgent": [
              {
                "hooks": [
                  {
                    "type": "command",
                    "timeout": 60000,
                    "command": "memobank agent-hook gemini --gate --memory ; exit 0"
                  }
                ]
              }
            ]
          }
        }
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: AfterTool
      tool_name: read_file
      tool_input: {file_path: src/stock/holds.py}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: AfterTool, additionalContext: <varies>}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: clear}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SessionStart, additionalContext: <varies>}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: BeforeTool
      tool_name: replace
      tool_input: {file_path: src/stock/holds.py}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json: {decision: deny, reason: <varies>}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: BeforeTool
      tool_name: replace
      tool_input: {file_path: src/stock/holds.py}
    lacks: [deny]
    result: {exit: 0}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin:
      session_id: two
      cwd: '{top}/shop'
      hook_event_name: AfterTool
      tool_name: read_file
      tool_input: {file_path: src/stock/holds.py}
    mentions: [Keep it above one.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: AfterTool, additionalContext: <varies>}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: BeforeTool
      tool_name: read_file
      tool_input: {file_path: src/stock/holds.py}
    result: {exit: 0}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: AfterAgent}
    result: {exit: 0}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: BeforeModel}
    result: {exit: 0}
  - shell: memobank agent-hook gemini --gate --memory ; exit 0
    stdin: {session_id: three, cwd: '{top}/shop', hook_event_name: BeforeAgent, prompt: 'Why are parcels weighed
        first?'}
    mentions: [Parcels are weighed first]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: BeforeAgent, additionalContext: <varies>}
  - run: memobank install gemini --undo
    result: {exit: 0, has_text: true}
  - read: .gemini/settings.json
    lacks: [memobank]
    result: {exists: false}

memobank install vscode --hooks:
  project: shop
  steps:
  - write:
      .github/hooks/memobank.json: |
        {
          "hooks": {
            "PreToolUse": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode ; exit 0"
              }
            ],
            "PostToolUse": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode ; exit 0"
              }
            ],
            "Stop": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode ; exit 0"
              }
            ],
            "SubagentStop": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode ; exit 0"
              }
            ],
            "PreCompact": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode ; exit 0"
              }
            ]
          }
        }
      .vscode/mcp.json: |
        {
          "servers": {
            "memobank": {
              "type": "stdio",
              "command": "memobank",
              "args": [
                "serve",
                "--root",
                "${workspaceFolder}"
              ]
            }
          }
        }
  - shell: memobank agent-hook vscode ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: replace_string_in_file
      tool_input: {filePath: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook vscode ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: PreCompact}
    result: {exit: 0}
  - shell: memobank agent-hook vscode ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: replace_string_in_file
      tool_input: {filePath: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: memobank agent-hook vscode ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop}
    result: {exit: 0}
  - shell: memobank agent-hook vscode ; exit 0
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - run: memobank install vscode --undo
    result: {exit: 0, has_text: true}
  - read: .github/hooks/memobank.json
    lacks: [memobank]
    result: {exists: false}
  - read: .vscode/mcp.json
    lacks: [memobank]
    result: {exists: false}

memobank install vscode --gate --memory:
  project: shop
  memory: config.json
  steps:
  - write:
      .github/hooks/memobank.json: |
        {
          "hooks": {
            "PreToolUse": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode --gate --memory ; exit 0"
              }
            ],
            "PostToolUse": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode --gate --memory ; exit 0"
              }
            ],
            "Stop": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode --gate --memory ; exit 0"
              }
            ],
            "SubagentStop": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode --gate --memory ; exit 0"
              }
            ],
            "PreCompact": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode --gate --memory ; exit 0"
              }
            ],
            "SessionStart": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode --gate --memory ; exit 0"
              }
            ],
            "UserPromptSubmit": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook vscode --gate --memory ; exit 0"
              }
            ]
          }
        }
      .vscode/mcp.json: |
        {
          "servers": {
            "memobank": {
              "type": "stdio",
              "command": "memobank",
              "args": [
                "serve",
                "--root",
                "${workspaceFolder}"
              ]
            },
            "memobank-memory": {
              "type": "stdio",
              "command": "memobank",
              "args": [
                "memory",
                "serve",
                "--root",
                "${workspaceFolder}"
              ]
            }
          }
        }
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: replace_string_in_file
      tool_input: {filePath: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: deny, permissionDecisionReason: <varies>,
          additionalContext: <varies>}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: replace_string_in_file
      tool_input: {filePath: '{top}/shop/src/stock/holds.py'}
    lacks: [permissionDecision]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: PreCompact}
    result: {exit: 0}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: replace_string_in_file
      tool_input: {filePath: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell., Keep it above one.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, permissionDecision: deny, permissionDecisionReason: <varies>,
          additionalContext: <varies>}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: replace_string_in_file
      tool_input: {filePath: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop}
    result: {exit: 0}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: new}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SessionStart, additionalContext: <varies>}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - shell: memobank agent-hook vscode --gate --memory ; exit 0
    stdin: {session_id: three, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: 'Why are parcels weighed
        first?'}
    mentions: [Parcels are weighed first]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: <varies>}
  - run: memobank install vscode --undo
    result: {exit: 0, has_text: true}
  - read: .github/hooks/memobank.json
    lacks: [memobank]
    result: {exists: false}
  - read: .vscode/mcp.json
    lacks: [memobank]
    result: {exists: false}

memobank install copilot --hooks --memory:
  project: shop
  memory: config.json
  steps:
  - write:
      .github/hooks/memobank-copilot.json: |
        {
          "version": 1,
          "hooks": {
            "PreToolUse": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook copilot --memory ; exit 0",
                "matcher": "Read|Edit|Write|Bash|PowerShell"
              }
            ],
            "PostToolUse": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook copilot --memory ; exit 0",
                "matcher": "Edit|Write|Bash|PowerShell"
              }
            ],
            "Stop": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook copilot --memory ; exit 0"
              }
            ],
            "SubagentStop": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook copilot --memory ; exit 0"
              }
            ],
            "PreCompact": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook copilot --memory ; exit 0"
              }
            ],
            "SessionStart": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook copilot --memory ; exit 0"
              }
            ],
            "UserPromptSubmit": [
              {
                "type": "command",
                "timeout": 60,
                "command": "memobank agent-hook copilot --memory ; exit 0"
              }
            ]
          }
        }
      .github/mcp.json: |
        {
          "mcpServers": {
            "memobank": {
              "type": "local",
              "command": "memobank",
              "args": [
                "serve"
              ],
              "tools": [
                "*"
              ]
            },
            "memobank-memory": {
              "type": "local",
              "command": "memobank",
              "args": [
                "memory",
                "serve"
              ],
              "tools": [
                "*"
              ]
            }
          }
        }
  - shell: memobank agent-hook copilot --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PreToolUse, additionalContext: <varies>}
  - shell: memobank agent-hook copilot --memory ; exit 0
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: Read
      tool_input: {path: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: memobank agent-hook copilot --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop}
    result: {exit: 0}
  - shell: memobank agent-hook copilot --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: PreCompact}
    result: {exit: 0}
  - shell: memobank agent-hook copilot --memory ; exit 0
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart, source: new}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SessionStart, additionalContext: <varies>}
        additionalContext: <varies>
  - shell: memobank agent-hook copilot --memory ; exit 0
    stdin: {session_id: one, agent_id: helper, cwd: '{top}/shop', hook_event_name: SubagentStop}
    result: {exit: 0}
  - shell: memobank agent-hook copilot --memory ; exit 0
    stdin: {session_id: three, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: 'Why are parcels weighed
        first?'}
    mentions: [Parcels are weighed first]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: <varies>}
        additionalContext: <varies>
  - run: memobank install copilot --undo
    result: {exit: 0, has_text: true}
  - read: .github/hooks/memobank-copilot.json
    lacks: [memobank]
    result: {exists: false}
  - read: .github/mcp.json
    lacks: [memobank]
    result: {exists: false}

memobank install windsurf --hooks --memory:
  project: shop
  memory: config.json
  steps:
  - write:
      .devin/hooks.v1.json: |
        {
          "PreToolUse": [
            {
              "matcher": "^(edit|write|apply_patch|notebook_edit|exec)$",
              "hooks": [
                {
                  "type": "command",
                  "timeout": 60,
                  "command": "memobank agent-hook windsurf --memory ; exit 0 #& exit 0"
                }
              ]
            }
          ],
          "PostToolUse": [
            {
              "matcher": "^(read|edit|write|apply_patch|notebook_edit|exec)$",
              "hooks": [
                {
                  "type": "command",
                  "timeout": 60,
                  "command": "memobank agent-hook windsurf --memory ; exit 0 #& exit 0"
                }
              ]
            }
          ],
          "Stop": [
            {
              "hooks": [
                {
                  "type": "command",
                  "timeout": 60,
                  "command": "memobank agent-hook windsurf --memory ; exit 0 #& exit 0"
                }
              ]
            }
          ],
          "SessionStart": [
            {
              "hooks": [
                {
                  "type": "command",
                  "timeout": 60,
                  "command": "memobank agent-hook windsurf --memory ; exit 0 #& exit 0"
                }
              ]
            }
          ],
          "PostCompaction": [
            {
              "hooks": [
                {
                  "type": "command",
                  "timeout": 60,
                  "command": "memobank agent-hook windsurf --memory ; exit 0 #& exit 0"
                }
              ]
            }
          ],
          "UserPromptSubmit": [
            {
              "hooks": [
                {
                  "type": "command",
                  "timeout": 60,
                  "command": "memobank agent-hook windsurf --memory ; exit 0 #& exit 0"
                }
              ]
            }
          ]
        }
      .devin/mcp_config.json: |
        {
          "mcpServers": {
            "memobank": {
              "command": "memobank",
              "args": [
                "serve"
              ]
            },
            "memobank-memory": {
              "command": "memobank",
              "args": [
                "memory",
                "serve"
              ]
            }
          }
        }
  - shell: 'memobank agent-hook windsurf --memory ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PostToolUse
      tool_name: read
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    mentions: [NEVER oversell.]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: PostToolUse, additionalContext: <varies>}
  - shell: 'memobank agent-hook windsurf --memory ; exit 0 #& exit 0'
    stdin:
      session_id: one
      cwd: '{top}/shop'
      hook_event_name: PreToolUse
      tool_name: edit
      tool_input: {file_path: '{top}/shop/src/stock/holds.py'}
    result: {exit: 0}
  - shell: 'memobank agent-hook windsurf --memory ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: Stop}
    result: {exit: 0}
  - shell: 'memobank agent-hook windsurf --memory ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: PostCompaction}
    result: {exit: 0}
  - shell: 'memobank agent-hook windsurf --memory ; exit 0 #& exit 0'
    stdin: {session_id: one, cwd: '{top}/shop', hook_event_name: SessionStart}
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: SessionStart, additionalContext: <varies>}
  - shell: 'memobank agent-hook windsurf --memory ; exit 0 #& exit 0'
    stdin: {session_id: three, cwd: '{top}/shop', hook_event_name: UserPromptSubmit, prompt: 'Why are parcels weighed
        first?'}
    mentions: [Parcels are weighed first]
    result:
      exit: 0
      json:
        hookSpecificOutput: {hookEventName: UserPromptSubmit, additionalContext: <varies>}
  - run: memobank install windsurf --undo
    result: {exit: 0, has_text: true}
  - read: .devin/hooks.v1.json
    lacks: [memobank]
    result: {exists: false}
  - read: .devin/mcp_config.json
    lacks: [memobank]
    result: {exists: false}

memobank memory serve --lang zh:
  project: shop
  memory: config.json
  steps:
  - serve: memobank memory serve --lang zh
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
    with: {query: pool}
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
