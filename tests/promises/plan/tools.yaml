# Both MCP servers, through a client on stdio. Call every tool, with every argument.

the spec server:
  project: shop
  closed: [results]
  steps:
    - {serve: memobank serve, describe: true, in: .., env: {CLAUDE_PROJECT_DIR: "{top}/shop"}}
    - {call: docs_compose_context, with: {path: services/api/src/refunds.py}}
    - {call: docs_compose_context, with: {question: atlas, paths: [src/stock/holds.py], tags: [money]}}
    - {call: docs_compose_context, with: {paths: src/money/prices.py, budget_tokens: 60}}
    - {call: docs_compose_context, with: {path: src/money/prices.py, budget_tokens: 1}}
    - {call: docs_resolve_path, with: {path: src/refunds.py, subproject: api}}
    - {call: docs_resolve_path, with: {path: "{top}/shop/src/not/there.py"}}
    - {call: docs_search_live, with: {query: atlas cents zebra, subproject: umbrella, kind: state, limit: 1}}
    - {call: docs_search_archive, with: {query: signed, feature: stock, subproject: umbrella, limit: 1}}
    - {call: docs_get, with: {id: stock}}
    - {call: docs_get_section, with: {id: "spec:shipping", section: Restrictions}}
    - {call: docs_get_section, with: {id: stock, section: Nothing}}
    - {call: docs_list, with: {subproject: umbrella, tag: core, limit: 1, offset: 1}}
    - {call: docs_list, with: {kind: archive, include_archive: true, tag: null}}
    - {call: docs_resolve_term, with: {term: refund, subproject: umbrella}}
    - {call: docs_resolve_term, with: {term: zebra}}
    - {call: docs.get_section, with: {id: stock, section: Restrictions}}
    - {call: docs_get, with: {id: nothing}, fails: true}
    - {call: docs_get, fails: true}
    - {call: docs_list, with: {no_such_argument: 1}, fails: true}
    - {call: docs_nothing, fails: true}

checks over MCP:
  project: checked
  steps:
    - write: {src/new.py: "ended = datetime.now()\n"}
    - serve: memobank serve
    - {call: docs_check_changes, with: {paths: [src/new.py]}, closed: [violations]}
    - {call: docs_compose_context, with: {path: src/new.py, change: datetime.now()}}
    - {prompt: write-checks, mentions: [.memobank/checks]}

dotted names and no registry:
  project: shop
  closed: [results]
  steps:
    - serve: memobank serve --dotted-names --corpus only=services/api --log-level error
    - {call: docs.list}
    - {call: docs_list}

listing the tools:
  project: shop
  steps:
    - {run: "memobank serve --list-tools {here}", mentions: [docs_compose_context]}

the memory server:
  project: shop
  memory: config.json
  any_order: true
  steps:
    - {serve: "memobank memory serve --name right --log-level ERROR {here}", describe: true}
    - {call: memory_context, with: {project_path: "{top}/shop", budget_tokens: 5000}}
    - call: memory_search
      with:
        {query: pool, match: all, kind: gotcha, tags: [db], author: Ann Lée, file: src/stock/holds.py,
         project: shop, scope: team, changed_since: reviewed, at: HEAD, limit: 1, budget_tokens: 5000}
      closed: [results]
    - {call: memory_search, with: {query: pool, budget_tokens: 1}, closed: [results]}
    - {call: memory_get, with: {id: "{pool}"}}
    - {call: memory_get, with: {id: "{queue}", history: true}}
    - call: memory_save
      with:
        {kind: solution, title: Drain the queue, body: Stop the sender., tags: [mail], files: [src/mail/send.py],
         scope: team, topic: ops, everywhere: true, supersedes: "{queue}"}
      keep_id: new
    - {call: memory_save, with: {kind: note, title: My shortcuts, body: Only mine., scope: personal}}
    - {call: memory_save, with: {kind: note, title: Labels half done, body: Rates are next.}}
    - {call: memory_update, with: {id: "{new}", status: verified, title: Empty it, body: Gently., tags: [post]}}
    - {call: memory_search, with: {tags: [post]}, closed: [results]}
    - {call: memory_update, with: {id: "{pool}", superseded_by: "{new}"}}
    - {call: memory_delete, with: {id: "{mine}"}}
    - {call: memory_get, with: {id: "{mine}"}, fails: true}
    - {call: memory_save, with: {kind: nonsense, title: Refused}, fails: true}
    - {call: team_status, with: {task: Rates, progress: 10, blockers: [a quote]}}
    - {call: msg_send, with: {to: right, text: Hello, topic: rates, scope: team, me: middle}}
    - {call: msg_board, with: {topic: rates, me: right}, closed: [messages]}
    - {call: msg_read, closed: [messages]}
    - {call: msg_read, closed: [messages]}
    - {call: msg_read, with: {all_history: true, me: left}, closed: [messages]}
    - {call: memory_sync}
    - {prompt: session-start}
    - {prompt: session-end}
    - {prompt: pr-review-flow, with: {base: reviewed}, mentions: [reviewed]}

memory for all projects, described in Chinese:
  project: shop
  memory: config.json
  any_order: true
  steps:
    - serve: memobank memory serve --everywhere --lang zh
    - {call: memory_search, with: {query: queue, status: stale, since: "2020-01-01", until: "2999-01-01"}}
    - {call: memory_update, with: {id: "{queue}", files: [], scope: personal}}
