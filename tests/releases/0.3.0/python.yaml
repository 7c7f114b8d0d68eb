# Recorded from memobank 0.3.0 by tests/promises/record.py.

names, signatures and types:
  steps:
  - python: describe_api()
    result:
      exit: 0
      json:
        BacklogReport:
          keys:
            files: {type: 'list[dict]', always_there: true}
            files[].path: {type: str, always_there: true}
            files[].edits: {type: int, always_there: true}
            folders: {type: 'list[dict]', always_there: true}
            folders[].glob: {type: str, always_there: true}
            folders[].edits: {type: int, always_there: true}
            folders[].files: {type: int, always_there: true}
            folders[].command: {type: str, always_there: true}
            folders[].draft: {type: str}
            notes: {type: 'list[str]', always_there: true}
        Bank:
          is_exception: false
          methods:
            __init__:
              arguments:
                root: {by_name: true, position: 1, default: None}
                registry: {by_name: true, default: None}
                corpora: {by_name: true, default: None}
                paths_from: {by_name: true, default: None}
              required: []
            backlog:
              arguments: {}
              required: []
            check:
              arguments:
                mode: {by_name: true, default: '''all'''}
                base: {by_name: true, default: None}
              required: []
            check_changes:
              arguments:
                paths: {by_name: true, position: 1, default: ()}
              required: []
            compose_context:
              arguments:
                question: {by_name: true, position: 1, default: None}
                path: {by_name: true, default: None}
                paths: {by_name: true, default: ()}
                tags: {by_name: true, default: ()}
                budget_tokens: {by_name: true, default: '4000'}
                diff: {by_name: true, default: None}
                change: {by_name: true, default: None}
              required: []
            coverage:
              arguments:
                mode: {by_name: true, default: '''all'''}
                base: {by_name: true, default: None}
              required: []
            drift:
              arguments:
                mode: {by_name: true, default: '''all'''}
                base: {by_name: true, default: None}
              required: []
            get:
              arguments:
                id: {by_name: true, position: 1}
              required: [id]
            get_section:
              arguments:
                id: {by_name: true, position: 1}
                section: {by_name: true, position: 2}
              required: [id, section]
            list:
              arguments:
                subproject: {by_name: true, default: None}
                kind: {by_name: true, default: None}
                include_archive: {by_name: true, default: 'False'}
                tag: {by_name: true, default: None}
                limit: {by_name: true, default: '100'}
                offset: {by_name: true, default: '0'}
              required: []
            resolve_path:
              arguments:
                path: {by_name: true, position: 1}
                subproject: {by_name: true, default: None}
              required: [path]
            resolve_term:
              arguments:
                term: {by_name: true, position: 1}
                subproject: {by_name: true, default: None}
              required: [term]
            rules:
              arguments:
                paths: {by_name: true, position: 1, default: ()}
              required: []
            run_rules:
              arguments:
                paths: {by_name: true, position: 1, default: ()}
                checks: {by_name: true, default: ()}
                history: {by_name: true, default: None}
              required: []
            search_archive:
              arguments:
                query: {by_name: true, position: 1}
                feature: {by_name: true, default: None}
                subproject: {by_name: true, default: None}
                limit: {by_name: true, default: '10'}
              required: [query]
            search_live:
              arguments:
                query: {by_name: true, position: 1}
                subproject: {by_name: true, default: None}
                kind: {by_name: true, default: None}
                limit: {by_name: true, default: '10'}
              required: [query]
            todo:
              arguments:
                paths: {by_name: true, position: 1, default: ()}
                limit: {by_name: true, default: None}
              required: []
            validate:
              arguments: {}
              required: []
        ChangesReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            violations: {type: 'list[dict]', always_there: true}
            violations[].id: {type: str, always_there: true}
            violations[].document: {type: str, always_there: true}
            violations[].rule: {type: str, always_there: true}
            violations[].rule_path: {type: str, always_there: true}
            violations[].rule_line: {type: int, always_there: true}
            violations[].path: {type: str, always_there: true}
            violations[].line: {type: int, always_there: true}
            violations[].text: {type: str, always_there: true}
            violations[].excerpt: {type: str}
            violations[].owner: {type: str}
            reminders: {type: 'list[dict]', always_there: true}
            reminders[].id: {type: str, always_there: true}
            reminders[].document: {type: str, always_there: true}
            reminders[].rule: {type: str, always_there: true}
            reminders[].rule_path: {type: str, always_there: true}
            reminders[].rule_line: {type: int, always_there: true}
            reminders[].path: {type: str, always_there: true}
            reminders[].line: {type: int, always_there: true}
            reminders[].text: {type: str, always_there: true}
            reminders[].excerpt: {type: str}
            reminders[].owner: {type: str}
            allowed: {type: 'list[dict]', always_there: true}
            allowed[].id: {type: str, always_there: true}
            allowed[].path: {type: str, always_there: true}
            allowed[].line: {type: int, always_there: true}
            allowed[].reason: {type: str, always_there: true}
            notes: {type: 'list[str]', always_there: true}
            checks: {type: int, always_there: true}
            hint: {type: str}
        CheckReport:
          keys:
            problems: {type: 'list[dict]', always_there: true}
            problems[].level:
              type: str
              always_there: true
              values: [error, warning]
            problems[].code: {type: str, always_there: true}
            problems[].path: {type: str, always_there: true}
            problems[].line: {type: NoneType | int, always_there: true}
            problems[].message: {type: str, always_there: true}
            violations: {type: 'list[dict]', always_there: true}
            violations[].id: {type: str, always_there: true}
            violations[].document: {type: str, always_there: true}
            violations[].rule: {type: str, always_there: true}
            violations[].rule_path: {type: str, always_there: true}
            violations[].rule_line: {type: int, always_there: true}
            violations[].path: {type: str, always_there: true}
            violations[].line: {type: int, always_there: true}
            violations[].text: {type: str, always_there: true}
            violations[].excerpt: {type: str}
            violations[].owner: {type: str}
            unchecked: {type: 'list[dict]', always_there: true}
            unchecked[].path: {type: str, always_there: true}
            unchecked[].checks: {type: 'list[str]', always_there: true}
            unchecked[].reason: {type: str, always_there: true}
            reminders: {type: 'list[dict]', always_there: true}
            reminders[].id: {type: str, always_there: true}
            reminders[].document: {type: str, always_there: true}
            reminders[].rule: {type: str, always_there: true}
            reminders[].rule_path: {type: str, always_there: true}
            reminders[].rule_line: {type: int, always_there: true}
            reminders[].path: {type: str, always_there: true}
            reminders[].line: {type: int, always_there: true}
            reminders[].text: {type: str, always_there: true}
            reminders[].excerpt: {type: str}
            reminders[].owner: {type: str}
            allowed: {type: 'list[dict]', always_there: true}
            allowed[].id: {type: str, always_there: true}
            allowed[].path: {type: str, always_there: true}
            allowed[].line: {type: int, always_there: true}
            allowed[].reason: {type: str, always_there: true}
            notes: {type: 'list[str]', always_there: true}
            coverage: {type: dict, always_there: true}
            coverage.uncovered: {type: 'list[str]', always_there: true}
            coverage.lost: {type: 'list[str]', always_there: true}
            coverage.source_files: {type: int, always_there: true}
            coverage.covered_files: {type: int, always_there: true}
            coverage.drafts: {type: dict, always_there: true}
            coverage.notes: {type: 'list[str]', always_there: true}
            drift: {type: dict, always_there: true}
            drift.checked: {type: int, always_there: true}
            drift.findings: {type: 'list[dict]', always_there: true}
            drift.findings[].id: {type: str, always_there: true}
            drift.findings[].path: {type: str, always_there: true}
            drift.findings[].state:
              type: str
              always_there: true
              values: [broken, expired, fresh, stale, unknown]
            drift.findings[].last_reviewed: {type: NoneType | str, always_there: true}
            drift.findings[].changed: {type: 'list[str]', always_there: true}
            drift.findings[].references: {type: 'list[dict]', always_there: true}
            drift.findings[].references[].line: {type: int, always_there: true}
            drift.findings[].references[].text: {type: str, always_there: true}
            drift.findings[].references[].moved_to: {type: str}
            drift.findings[].evidence: {type: 'list[dict]', always_there: true}
            drift.findings[].evidence[].name: {type: str, always_there: true}
            drift.findings[].evidence[].doc_line: {type: int, always_there: true}
            drift.findings[].evidence[].path: {type: str, always_there: true}
            drift.findings[].evidence[].line: {type: int, always_there: true}
            drift.findings[].touched: {type: 'list[dict]', always_there: true}
            drift.findings[].touched[].line: {type: int, always_there: true}
            drift.findings[].touched[].name: {type: str, always_there: true}
            drift.findings[].touched[].path: {type: str, always_there: true}
            drift.findings[].details: {type: 'list[dict]', always_there: true}
            drift.findings[].details[].line: {type: int, always_there: true}
            drift.findings[].details[].message: {type: str, always_there: true}
            drift.findings[].owner: {type: str}
            drift.findings[].news: {type: bool}
            drift.notes: {type: 'list[str]', always_there: true}
            rule_changes: {type: 'list[dict]', always_there: true}
            rule_changes[].document: {type: str, always_there: true}
            rule_changes[].change:
              type: str
              always_there: true
              values: [added, changed, removed]
            rule_changes[].text: {type: str, always_there: true}
            rule_changes[].checks: {type: 'list[dict]'}
            rule_changes[].checks[].id: {type: str, always_there: true}
            rule_changes[].checks[].change: {type: str, always_there: true}
            rule_changes[].checks[].old: {type: str, always_there: true}
            rule_changes[].checks[].new: {type: str, always_there: true}
            rule_changes[].checks[].would_have_found: {type: 'list[dict]', always_there: true}
            rule_changes[].checks[].would_have_found[].id: {type: str, always_there: true}
            rule_changes[].checks[].would_have_found[].document: {type: str, always_there: true}
            rule_changes[].checks[].would_have_found[].rule: {type: str, always_there: true}
            rule_changes[].checks[].would_have_found[].rule_path: {type: str, always_there: true}
            rule_changes[].checks[].would_have_found[].rule_line: {type: int, always_there: true}
            rule_changes[].checks[].would_have_found[].path: {type: str, always_there: true}
            rule_changes[].checks[].would_have_found[].line: {type: int, always_there: true}
            rule_changes[].checks[].would_have_found[].text: {type: str, always_there: true}
            rule_changes[].checks[].would_have_found[].excerpt: {type: str}
            rule_changes[].checks[].would_have_found[].owner: {type: str}
            rule_changes[].owner: {type: str}
            reviewed: {type: 'list[str]', always_there: true}
        ChecksReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            checks: {type: 'list[dict]', always_there: true}
            checks[].id: {type: str, always_there: true}
            checks[].kind: {type: str, always_there: true}
            checks[].document: {type: str, always_there: true}
            checks[].path: {type: str, always_there: true}
            checks[].line: {type: int, always_there: true}
            checks[].rule: {type: str, always_there: true}
            checks[].files: {type: int, always_there: true}
            checks[].level:
              type: str
              values: [remind]
            checks[].status:
              type: str
              values: [draft]
            checks[].not_run: {type: str}
            violations: {type: 'list[dict]', always_there: true}
            violations[].id: {type: str, always_there: true}
            violations[].document: {type: str, always_there: true}
            violations[].rule: {type: str, always_there: true}
            violations[].rule_path: {type: str, always_there: true}
            violations[].rule_line: {type: int, always_there: true}
            violations[].path: {type: str, always_there: true}
            violations[].line: {type: int, always_there: true}
            violations[].text: {type: str, always_there: true}
            violations[].excerpt: {type: str}
            violations[].owner: {type: str}
            reminders: {type: 'list[dict]', always_there: true}
            reminders[].id: {type: str, always_there: true}
            reminders[].document: {type: str, always_there: true}
            reminders[].rule: {type: str, always_there: true}
            reminders[].rule_path: {type: str, always_there: true}
            reminders[].rule_line: {type: int, always_there: true}
            reminders[].path: {type: str, always_there: true}
            reminders[].line: {type: int, always_there: true}
            reminders[].text: {type: str, always_there: true}
            reminders[].excerpt: {type: str}
            reminders[].owner: {type: str}
            allowed: {type: 'list[dict]', always_there: true}
            allowed[].id: {type: str, always_there: true}
            allowed[].path: {type: str, always_there: true}
            allowed[].line: {type: int, always_there: true}
            allowed[].reason: {type: str, always_there: true}
            notes: {type: 'list[str]', always_there: true}
            skips: {type: int, always_there: true}
            history: {type: dict}
            history.commits: {type: int, always_there: true}
            history.stopped: {type: int, always_there: true}
            history.checks: {type: 'list[dict]', always_there: true}
            history.checks[].id: {type: str, always_there: true}
            history.checks[].commits: {type: int, always_there: true}
            history.checks[].added: {type: int, always_there: true}
            history.checks[].removed: {type: int, always_there: true}
            history.checks[].examples: {type: 'list[dict]', always_there: true}
            history.checks[].examples[].commit: {type: str, always_there: true}
            history.checks[].examples[].path: {type: str, always_there: true}
            history.checks[].examples[].line: {type: int, always_there: true}
            history.checks[].examples[].text: {type: str, always_there: true}
            history.checks[].examples[].excerpt: {type: str}
            hint: {type: str}
        ContextReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            mode:
              type: str
              always_there: true
              values: [assembled, id_list]
            budget_tokens: {type: int, always_there: true}
            query: {type: dict}
            query.question: {type: str, always_there: true}
            query.paths: {type: 'list[str]', always_there: true}
            query.tags: {type: 'list[str]', always_there: true}
            sections: {type: 'list[dict]'}
            sections[].id: {type: str, always_there: true}
            sections[].corpus: {type: str, always_there: true}
            sections[].title: {type: str, always_there: true}
            sections[].section: {type: str, always_there: true}
            sections[].body: {type: str, always_there: true}
            sections[].tokens: {type: int, always_there: true}
            sections[].freshness:
              type: str
              always_there: true
              values: [broken, expired, fresh, stale, unknown]
            sections[].excerpt: {type: bool}
            sections[].status:
              type: str
              values: [draft]
            used_tokens: {type: int}
            related: {type: 'list[dict]'}
            related[].ref: {type: str, always_there: true}
            related[].title: {type: str}
            omitted_for_budget: {type: 'list[dict]'}
            omitted_for_budget[].id: {type: str, always_there: true}
            omitted_for_budget[].section: {type: str, always_there: true}
            omitted_for_budget[].tokens: {type: int, always_there: true}
            omitted_total: {type: int}
            always_on: {type: 'list[dict]'}
            always_on[].id: {type: str, always_there: true}
            always_on[].title: {type: str, always_there: true}
            candidates: {type: 'list[str]'}
            reason: {type: str}
            hint: {type: str}
        CoverageReport:
          keys:
            uncovered: {type: 'list[str]', always_there: true}
            lost: {type: 'list[str]', always_there: true}
            source_files: {type: int, always_there: true}
            covered_files: {type: int, always_there: true}
            drafts: {type: dict, always_there: true}
            notes: {type: 'list[str]', always_there: true}
        DocumentReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            id: {type: str, always_there: true}
            kind: {type: str, always_there: true}
            subproject: {type: str, always_there: true}
            corpus: {type: str, always_there: true}
            title: {type: str, always_there: true}
            path: {type: str, always_there: true}
            status: {type: str, always_there: true}
            tags: {type: 'list[str]', always_there: true}
            indexed: {type: bool, always_there: true}
            source: {type: str}
            always: {type: bool}
            shared: {type: bool}
            frontmatter: {type: dict, always_there: true}
            body: {type: str, always_there: true}
            freshness:
              type: str
              always_there: true
              values: [broken, expired, fresh, stale, unknown]
        DriftReport:
          keys:
            checked: {type: int, always_there: true}
            findings: {type: 'list[dict]', always_there: true}
            findings[].id: {type: str, always_there: true}
            findings[].path: {type: str, always_there: true}
            findings[].state:
              type: str
              always_there: true
              values: [broken, expired, fresh, stale, unknown]
            findings[].last_reviewed: {type: NoneType | str, always_there: true}
            findings[].changed: {type: 'list[str]', always_there: true}
            findings[].references: {type: 'list[dict]', always_there: true}
            findings[].references[].line: {type: int, always_there: true}
            findings[].references[].text: {type: str, always_there: true}
            findings[].references[].moved_to: {type: str}
            findings[].evidence: {type: 'list[dict]', always_there: true}
            findings[].evidence[].name: {type: str, always_there: true}
            findings[].evidence[].doc_line: {type: int, always_there: true}
            findings[].evidence[].path: {type: str, always_there: true}
            findings[].evidence[].line: {type: int, always_there: true}
            findings[].touched: {type: 'list[dict]', always_there: true}
            findings[].touched[].line: {type: int, always_there: true}
            findings[].touched[].name: {type: str, always_there: true}
            findings[].touched[].path: {type: str, always_there: true}
            findings[].details: {type: 'list[dict]', always_there: true}
            findings[].details[].line: {type: int, always_there: true}
            findings[].details[].message: {type: str, always_there: true}
            findings[].owner: {type: str}
            findings[].news: {type: bool}
            notes: {type: 'list[str]', always_there: true}
        ListReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            results: {type: 'list[dict]', always_there: true}
            results[].id: {type: str, always_there: true}
            results[].kind: {type: str, always_there: true}
            results[].subproject: {type: str, always_there: true}
            results[].corpus: {type: str, always_there: true}
            results[].title: {type: str, always_there: true}
            results[].path: {type: str, always_there: true}
            results[].status: {type: str, always_there: true}
            results[].tags: {type: 'list[str]', always_there: true}
            results[].indexed: {type: bool, always_there: true}
            results[].source: {type: str}
            results[].always: {type: bool}
            results[].shared: {type: bool}
            total: {type: int, always_there: true}
        MemobankError:
          is_exception: true
          methods:
            __init__:
              arguments:
                message: {by_name: true, position: 1}
                exit_code: {by_name: true, default: '2'}
                line: {by_name: true, default: None}
              required: [message]
        Pointer:
          keys:
            id: {type: str, always_there: true}
            kind: {type: str, always_there: true}
            subproject: {type: str, always_there: true}
            corpus: {type: str, always_there: true}
            title: {type: str, always_there: true}
            path: {type: str, always_there: true}
            status: {type: str, always_there: true}
            tags: {type: 'list[str]', always_there: true}
            indexed: {type: bool, always_there: true}
            source: {type: str}
            always: {type: bool}
            shared: {type: bool}
        ResolveReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            path: {type: str, always_there: true}
            results: {type: 'list[dict]', always_there: true}
            results[].id: {type: str, always_there: true}
            results[].kind: {type: str, always_there: true}
            results[].subproject: {type: str, always_there: true}
            results[].corpus: {type: str, always_there: true}
            results[].title: {type: str, always_there: true}
            results[].path: {type: str, always_there: true}
            results[].status: {type: str, always_there: true}
            results[].tags: {type: 'list[str]', always_there: true}
            results[].indexed: {type: bool, always_there: true}
            results[].source: {type: str}
            results[].always: {type: bool}
            results[].shared: {type: bool}
            results[].matched_glob: {type: str, always_there: true}
            results[].freshness:
              type: str
              always_there: true
              values: [broken, expired, fresh, stale, unknown]
            hint: {type: str}
        RulesReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            rules: {type: 'list[dict]', always_there: true}
            rules[].document: {type: str, always_there: true}
            rules[].path: {type: str, always_there: true}
            rules[].line: {type: int, always_there: true}
            rules[].text: {type: str, always_there: true}
            rules[].id: {type: NoneType | str, always_there: true}
            rules[].checked: {type: bool, always_there: true}
            rules[].directive: {type: bool, always_there: true}
            rules[].status:
              type: str
              values: [draft]
            hint: {type: str}
        SearchReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            query: {type: str, always_there: true}
            results: {type: 'list[dict]', always_there: true}
            results[].id: {type: str, always_there: true}
            results[].kind: {type: str, always_there: true}
            results[].subproject: {type: str, always_there: true}
            results[].corpus: {type: str, always_there: true}
            results[].title: {type: str, always_there: true}
            results[].path: {type: str, always_there: true}
            results[].status: {type: str, always_there: true}
            results[].tags: {type: 'list[str]', always_there: true}
            results[].indexed: {type: bool, always_there: true}
            results[].source: {type: str}
            results[].always: {type: bool}
            results[].shared: {type: bool}
            results[].score: {type: float, always_there: true}
            results[].section: {type: str, always_there: true}
            results[].snippet: {type: str, always_there: true}
            unmatched_terms: {type: 'list[str]', always_there: true}
        SectionReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            id: {type: str, always_there: true}
            corpus: {type: str, always_there: true}
            title: {type: str, always_there: true}
            found: {type: bool, always_there: true}
            section: {type: str, always_there: true}
            body: {type: str}
            tokens: {type: int}
            freshness:
              type: str
              values: [broken, expired, fresh, stale, unknown]
            available_sections: {type: 'list[str]'}
        TermReply:
          keys:
            partial: {type: bool, always_there: true}
            slice_status: {type: 'list[dict]'}
            slice_status[].slice: {type: str, always_there: true}
            slice_status[].status:
              type: str
              always_there: true
              values: [ok, unreachable]
            slice_status[].docs: {type: int, always_there: true}
            warnings: {type: 'list[str]'}
            term: {type: str, always_there: true}
            verdict:
              type: str
              always_there: true
              values: [absent, ambiguous, resolved]
            definitions: {type: 'list[dict]', always_there: true}
            definitions[].term: {type: str, always_there: true}
            definitions[].definition: {type: str, always_there: true}
            definitions[].domain: {type: str, always_there: true}
            definitions[].corpus: {type: str, always_there: true}
            referencing_docs: {type: 'list[dict]', always_there: true}
            referencing_docs[].id: {type: str, always_there: true}
            referencing_docs[].kind: {type: str, always_there: true}
            referencing_docs[].subproject: {type: str, always_there: true}
            referencing_docs[].corpus: {type: str, always_there: true}
            referencing_docs[].title: {type: str, always_there: true}
            referencing_docs[].path: {type: str, always_there: true}
            referencing_docs[].status: {type: str, always_there: true}
            referencing_docs[].tags: {type: 'list[str]', always_there: true}
            referencing_docs[].indexed: {type: bool, always_there: true}
            referencing_docs[].source: {type: str}
            referencing_docs[].always: {type: bool}
            referencing_docs[].shared: {type: bool}
            hint: {type: str}
        ValidationReport:
          keys:
            problems: {type: 'list[dict]', always_there: true}
            problems[].level:
              type: str
              always_there: true
              values: [error, warning]
            problems[].code: {type: str, always_there: true}
            problems[].path: {type: str, always_there: true}
            problems[].line: {type: NoneType | int, always_there: true}
            problems[].message: {type: str, always_there: true}
            documents: {type: int, always_there: true}

questions:
  project: shop
  closed: [results]
  steps:
  - python: Bank().list(subproject="umbrella", kind="spec", include_archive=True, tag="core", limit=1, offset=1)
    result:
      exit: 0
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
  - python: Bank(Path(".")).get("stock")
    result:
      exit: 0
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
  - python: Bank(registry=".island-slices.json").get_section("stock", "Restrictions")
    result:
      exit: 0
      json: {id: stock, corpus: umbrella, title: Stock holds, found: true, section: Restrictions, body: '- NEVER
          oversell.', tokens: 5, freshness: stale, partial: false}
  - python: 'Bank(corpora={"only": "services/api"}).list()'
    result:
      exit: 0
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
  - python: Bank().resolve_path(Path("src/refunds.py"), subproject="api")
    result:
      exit: 0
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
  - python: Bank().search_live("atlas cents", subproject="umbrella", kind="state", limit=1)
    result:
      exit: 0
      json:
        query: atlas cents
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
        unmatched_terms: []
        partial: false
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - python: Bank().search_archive("signed", feature="stock", subproject="umbrella", limit=1)
    result:
      exit: 0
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
  - python: Bank().resolve_term("refund", subproject="umbrella")
    result:
      exit: 0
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
  - python: Bank().compose_context("atlas", path=Path("src/mail/send.py"), paths=["db/schema.sql"], tags=["money"])
    result:
      exit: 0
      json:
        mode: assembled
        sections:
        - {id: guides/mail.md, corpus: umbrella, title: Sending mail, section: Sending mail, body: Mail MUST go
            through the queue., tokens: 8, freshness: fresh}
        - {id: .cursor/rules/sql style.mdc, corpus: umbrella, title: sql style.mdc, section: sql style.mdc, body: Write
            keywords in capitals., tokens: 7, freshness: fresh}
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
        used_tokens: 164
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
          paths: [src/mail/send.py, db/schema.sql]
          tags: [money]
        slice_status:
        - {slice: umbrella, status: ok, docs: 12}
        - {slice: api, status: ok, docs: 1}
  - python: Bank().compose_context(diff="reviewed", budget_tokens=1)
    result:
      exit: 0
      json:
        mode: id_list
        budget_tokens: 1
        partial: false
        always_on:
        - {id: AGENTS.md, title: AGENTS.md}
        reason: <varies>
        candidates: [shipping, stock]
  - python: Bank().get("nothing")
    result:
      exit: 0
      json: {raises: MemobankError, exit_code: 1, message: <varies>}
  - python: Bank().compose_context()
    result:
      exit: 0
      json: {raises: MemobankError, exit_code: 2, message: <varies>}

checks:
  project: shop
  steps:
  - python: Bank().validate()
    result:
      exit: 0
      json:
        problems:
        - {level: warning, code: missing-section, path: docs/specs/search.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/shipping.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/stock.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: docs/specs/tooling.md, line: null, message: <varies>}
        - {level: warning, code: missing-section, path: services/api/docs/specs/refunds.md, line: null, message: <varies>}
        documents: 13
  - python: Bank().coverage(mode="ci", base="reviewed")
    result:
      exit: 0
      json:
        uncovered: [src/loose/other.py]
        lost: []
        source_files: 3
        covered_files: 2
        drafts: {}
        notes: []
  - python: Bank().backlog()
    result:
      exit: 0
      json:
        files:
        - {path: src/loose/other.py, edits: 2}
        - {path: src/loose/tool.py, edits: 1}
        folders:
        - {glob: src/loose/**, edits: 3, files: 2, command: memobank new loose --applies-to 'src/loose/**' --slice
            umbrella}
        notes: []
  - python: Bank().drift()
    result:
      exit: 0
      json:
        checked: 10
        findings:
        - id: shipping
          path: docs/specs/shipping.md
          state: broken
          last_reviewed: '2020-01-10'
          changed: []
          references:
          - {line: 13, text: src/shipping/labels.py, moved_to: src/shipping/stickers.py}
          evidence: []
          touched: []
          details:
          - {line: 13, message: <varies>}
        - id: stock
          path: docs/specs/stock.md
          state: stale
          last_reviewed: '2020-01-10'
          changed: [src/stock/holds.py]
          references: []
          evidence:
          - {name: take_copy, doc_line: 11, path: src/stock/holds.py, line: 1}
          touched:
          - {line: 11, name: take_copy, path: src/stock/holds.py}
          details:
          - {line: 11, message: <varies>}
        - id: sale
          path: docs/state/sale.md
          state: expired
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          touched: []
          details:
          - {line: 7, message: <varies>}
        - id: search
          path: docs/specs/search.md
          state: unknown
          last_reviewed: '2020-01-10'
          changed: []
          references: []
          evidence: []
          touched: []
          details:
          - {line: 1, message: <varies>}
        notes: []
  - python: Bank().check(mode="staged")
    result:
      exit: 0
      json:
        problems: []
        violations: []
        unchecked: []
        reminders: []
        allowed: []
        notes: []
        coverage:
          uncovered: []
          lost: []
          source_files: 0
          covered_files: 0
          drafts: {}
          notes: []
        drift:
          checked: 0
          findings: []
          notes: []
        rule_changes: []
        reviewed: []
  - python: Bank().check(mode="nonsense")
    result:
      exit: 0
      json: {raises: MemobankError, exit_code: 2, message: <varies>}

rules:
  project: checked
  steps:
  - python: Bank().rules(["src/clock.py"])
    result:
      exit: 0
      json:
        rules:
        - document: clock
          path: docs/specs/clock.md
          line: 11
          text: |-
            - NEVER read the clock directly: call `frozen_now`.
              [checked: no-clock]
          id: no-clock
          checked: true
          directive: true
        - document: clock
          path: docs/specs/clock.md
          line: 19
          text: |-
            - NEVER force a push.
              [checked: no-force]
          id: no-force
          checked: true
          directive: true
        partial: false
  - python: Bank().run_rules()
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
        reminders: []
        allowed:
        - {id: no-clock, path: src/log.py, line: 1, reason: <varies>}
        notes: []
        skips: 0
        partial: false
  - python: Bank().check_changes()
    result:
      exit: 0
      json:
        violations: []
        reminders: []
        allowed: []
        notes: []
        checks: 1
        partial: false

checks files:
  project: ruled
  closed: [todo, checks]
  steps:
  - python: Bank(paths_from="src").todo(["job.py"], limit=1)
    result:
      exit: 0
      json:
        todo:
        - {document: AGENTS.md, line: 18, rule: Never guess a `timeout`., text: '- Never guess a `timeout`.'}
        remaining: 2
        governs:
          AGENTS.md: ['**']
        partial: false
  - python: Bank().run_rules(checks=["no-alert"], history=1)
    result:
      exit: 0
      json:
        checks:
        - {id: no-alert, kind: forbid_regex, document: pages, path: web/docs/specs/pages.md, line: 13, rule: NEVER
            raise an alert., files: 1}
        violations:
        - {id: no-alert, document: pages, rule: NEVER raise an alert., rule_path: web/docs/specs/pages.md, rule_line: 13,
          path: web/src/page.js, line: 1, text: alert(1);}
        reminders: []
        allowed: []
        notes: []
        skips: 1
        partial: false
        history:
          commits: 1
          stopped: 1
          checks:
          - id: no-alert
            commits: 1
            added: 1
            removed: 0
            examples:
            - {commit: b85e0805093b40d7286968681f316cf1ffa570e5, path: web/src/page.js, line: 1, text: alert(1);}
