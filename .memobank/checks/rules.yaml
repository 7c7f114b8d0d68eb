# yaml-language-server: $schema=../../src/memobank/schemas/checks.schema.json
# The checks of our own rules, in the order of their documents. See docs/checks.md.

# AGENTS.md
- document: AGENTS.md
  rule: '[CONTRIBUTING.md](CONTRIBUTING.md) has the commands and the promises that'
  skip: 'only points to other pages'

# docs/specs/agent-hook.md
- document: docs/specs/agent-hook.md
  rule: 'It MUST exit 0 whatever happens: exit 2'
  id: hook-exits-0
  test: tests/hook/test_agent_hook.py#test_it_exits_0_on_anything
- document: docs/specs/agent-hook.md
  rule: 'NEVER answer `allow`: that skips the user''s permission'
  id: hook-never-allows
  level: remind
  files: ['src/memobank/hook/**']
  language: python
  forbid: '"allow"'
  bad: 'reply = {"permissionDecision": "allow"}'
  good: 'reply = {"permissionDecision": "deny"}'
- document: docs/specs/agent-hook.md
  rule: 'A fault of ours MUST NOT deny a'
  id: our-fault-blocks-nothing
  test: tests/enforce/test_agent_loop.py#test_a_cache_that_cannot_be_written_blocks_nothing
- document: docs/specs/agent-hook.md
  rule: 'A fault of ours MUST NOT deny a'
  id: reminder-blocks-nothing
  test: tests/hook/test_reminders.py#test_a_rule_that_the_client_loaded_comes_with_its_line_and_blocks_nothing
- document: docs/specs/agent-hook.md
  rule: 'Rules MUST NOT wait for history, and the'
  id: rules-never-wait
  test: tests/hook/test_never_waits.py#test_a_git_that_hangs_costs_only_the_label
- document: docs/specs/agent-hook.md
  rule: 'Rules MUST NOT wait for history, and the'
  id: hook-never-fetches
  test: tests/hook/test_never_waits.py#test_a_partial_clone_fetches_nothing
- document: docs/specs/agent-hook.md
  rule: 'NEVER write an ignored file or a credential'
  id: store-has-no-ignored-file
  test: tests/hook/test_conversation_store.py#test_an_ignored_file_is_not_copied
- document: docs/specs/agent-hook.md
  rule: 'NEVER write an ignored file or a credential'
  id: store-has-no-credential
  test: tests/hook/test_conversation_store.py#test_a_credential_that_the_agent_writes_is_told_and_not_kept
- document: docs/specs/agent-hook.md
  rule: 'The agent MUST be sent back for a'
  id: sent-back-once
  test: tests/enforce/test_agent_loop.py#test_it_is_told_after_an_edit_and_sent_back_once
- document: docs/specs/agent-hook.md
  rule: 'NEVER run or expand any part of an'
  id: commands-are-not-run
  test: tests/hook/test_shell.py#test_no_part_of_a_command_is_run
- document: docs/specs/agent-hook.md
  rule: 'The gate MUST deny only after the denial'
  id: gate-records-first
  test: tests/hook/test_agent_hook.py#test_the_gate_does_not_deny_if_it_cannot_record_that
- document: docs/specs/agent-hook.md
  rule: 'The gate MUST deny only after the denial'
  id: gate-lets-a-retry-through
  test: tests/hook/test_gate.py#test_a_retry_goes_through_even_if_the_client_never_ends_the_turn
- document: docs/specs/agent-hook.md
  rule: 'From a document that is not our spec,'
  id: only-directives-are-sent
  test: tests/hook/test_reminders.py#test_a_read_brings_directives_and_names_a_document_that_has_none
- document: docs/specs/agent-hook.md
  rule: 'From a document that is not our spec,'
  id: room-is-not-filled
  test: tests/hook/test_reminders.py#test_a_read_is_not_filled_but_our_own_contract_comes_whole
- document: docs/specs/agent-hook.md
  rule: 'A rule that did not fit MUST NOT'
  id: unsent-rule-comes-later
  test: tests/hook/test_agent_hook.py#test_what_does_not_fit_is_named_and_comes_next_time
- document: docs/specs/agent-hook.md
  rule: 'A later message MUST stay small. An agent'
  id: later-messages-are-small
  test: tests/hook/test_later_events.py#test_an_edit_that_matches_every_rule_brings_a_small_message
- document: docs/specs/agent-hook.md
  rule: 'A reminder MUST name its rule''s place and'
  id: reminder-comes-once
  test: tests/hook/test_reminders.py#test_a_rule_that_we_sent_comes_again_but_once_for_a_file
- document: docs/specs/agent-hook.md
  rule: 'Rules MUST come from the agent''s own project'
  id: own-project-only
  test: tests/hook/test_agent_hook.py#test_a_file_in_another_checkout_brings_no_rules

# docs/specs/base.md
- document: docs/specs/base.md
  rule: 'A user''s file MUST be changed only through'
  id: write-names-what-it-replaces
  test: tests/base/test_writing.py#test_a_file_that_has_changed_since_it_was_read_stays_as_it_is
- document: docs/specs/base.md
  rule: 'A symlink among a project''s files may have'
  id: write-stays-in-the-repository
  test: tests/base/test_writing.py#test_a_linked_file_outside_stays_as_it_is
- document: docs/specs/base.md
  rule: 'A program MUST be looked up by `find_program`,'
  id: one-program-lookup
  files: ['src/**']
  language: python
  forbid: ['shutil.which($$$)']
  bad: 'shutil.which("git")'
  good: 'find_program("git")'
- document: docs/specs/base.md
  rule: 'A program MUST be looked up by `find_program`,'
  id: no-program-of-a-clone
  test: tests/setup/test_project_code.py#test_no_program_is_taken_from_the_working_folder
- document: docs/specs/base.md
  rule: 'A shell command MUST be read by `shell.parse`,'
  id: one-shell-parser
  level: remind
  files: ['src/**', '!src/memobank/base/shell.py']
  language: python
  forbid: ['shlex.split($$$)', 'shlex.shlex($$$)', 'os.path.expandvars($$$)']
  bad: ['shlex.split(command)', 'shlex.shlex(command)', 'os.path.expandvars(word)']
  good: 'shlex.quote(word)'
- document: docs/specs/base.md
  rule: 'A shell command MUST be read by `shell.parse`,'
  id: doubtful-command-may-write
  test: tests/hook/test_shell.py#test_a_command_that_cannot_be_read_to_its_end_may_write
- document: docs/specs/base.md
  rule: 'Text MUST stay as typed. Build values from'
  id: yaml-is-never-loaded
  files: ['src/**']
  language: python
  forbid:
    kind: call
    regex: '^yaml\.(safe_|full_|unsafe_)?load(_all)?\('
  bad: ['yaml.safe_load(text)', 'yaml.load(text, Loader)']
  good: 'yaml.parse(text, Loader)'
- document: docs/specs/base.md
  rule: 'An ambiguous date MUST be refused, not guessed.'
  id: no-guessing-library
  level: remind
  files: ['src/**']
  language: python
  forbid_import: [chardet, charset_normalizer, dateutil, dateparser]
  bad: ['import chardet', 'from dateutil import parser']
  good: 'from memobank.base import dates'
- document: docs/specs/base.md
  rule: 'A glob MUST be matched one segment at'
  id: globs-cannot-hang
  test: tests/base/test_globs.py#test_many_double_stars_finish

# docs/specs/benchmark.md
- document: docs/specs/benchmark.md
  rule: 'A figure that is true by construction is'
  skip: 'whether a figure could have come out otherwise needs a reader'

# docs/specs/cache.md
- document: docs/specs/cache.md
  rule: 'A result MUST be stored under everything that'
  id: cache-through-call
  level: remind
  files: ['src/**', '!src/memobank/base/cache.py']
  language: python
  forbid_regex: '\b_?cache\.put\('
  bad: 'cache.put("owners", owners)'
  good: 'cache.call(owners_of, text)'
- document: docs/specs/cache.md
  rule: 'A read that fails MUST call `note_failed_read`, which'
  id: failed-read-is-not-cached
  test: tests/base/test_cache_values.py#test_a_failed_read_keeps_its_call_and_those_around_it_out_of_the_cache
- document: docs/specs/cache.md
  rule: 'Work inside a transaction MUST only read the'
  skip: 'a pattern cannot tell which code runs inside a transaction'
- document: docs/specs/cache.md
  rule: 'Whether a file has changed MUST be told'
  skip: 'AGENTS.md asks the same, and one-stamp watches it'
- document: docs/specs/cache.md
  rule: 'The cache holds one catalog of the disk'
  skip: 'about the order of calls, which no line of code signals'
- document: docs/specs/cache.md
  rule: 'Only plain data and our own named tuples'
  id: cache-runs-no-code
  test: tests/base/test_cache_values.py#test_a_cache_file_cannot_run_code
- document: docs/specs/cache.md
  rule: 'Only plain data and our own named tuples'
  id: no-plain-unpickling
  level: remind
  files: ['src/**']
  language: python
  forbid: ['pickle.loads($$$)', 'pickle.load($$$)']
  bad: ['pickle.loads(data)', 'pickle.load(file)']
  good: 'pickle.dumps(value)'
- document: docs/specs/cache.md
  rule: 'A value kept in `in_memory` MUST be checked'
  id: in-memory-is-checked
  level: remind
  files: ['src/**', '!src/memobank/base/cache.py']
  language: python
  forbid: '$CACHE.in_memory'
  bad: 'known = cache.in_memory.get(key)'
  good: 'cache.get(key)'
- document: docs/specs/cache.md
  rule: 'A library whose results are cached MUST be'
  skip: 'whether a library''s results reach the cache needs a reader, and this spec does not govern pyproject.toml'
- document: docs/specs/cache.md
  rule: 'A failure that also happens on an empty'
  id: our-mistake-is-an-error
  test: tests/base/test_cache_values.py#test_our_own_sql_mistake_is_an_error_and_leaves_the_file_alone
- document: docs/specs/cache.md
  rule: 'A failure that also happens on an empty'
  id: damage-drops-the-file
  test: tests/base/test_cache.py#test_a_damaged_cache
- document: docs/specs/cache.md
  rule: 'Work on several cores MUST go through the'
  id: one-queue-of-workers
  files: ['src/**', '!src/memobank/base/workers.py']
  language: python
  forbid:
    - 'os.fork()'
    - 'ProcessPoolExecutor($$$)'
    - '$MODULE.ProcessPoolExecutor($$$)'
    - 'multiprocessing.Pool($$$)'
    - 'multiprocessing.Process($$$)'
  bad:
    - 'os.fork()'
    - 'ProcessPoolExecutor()'
    - 'futures.ProcessPoolExecutor(2)'
    - 'multiprocessing.Pool()'
    - 'multiprocessing.Process(target=work)'
  good: 'shared_map(work, items)'
- document: docs/specs/cache.md
  rule: 'A fork MUST NOT use the original''s SQLite'
  skip: 'a pattern cannot tell what a forked process goes on to use'
- document: docs/specs/cache.md
  rule: 'A `Workspace` MUST load each part only when'
  id: workspace-loads-on-demand
  level: remind
  files: [src/memobank/project.py]
  language: python
  forbid:
    kind: call
    inside:
      stopBy: end
      kind: function_definition
      has: {field: name, regex: '^__init__$'}
      inside: {stopBy: end, kind: class_definition, has: {field: name, regex: '^Workspace$'}}
  bad: |
    class Workspace:
        def __init__(self):
            self.catalog = load_catalog()
  good: |
    class Workspace:
        def catalog(self):
            return load_catalog()

# docs/specs/checks.md
- document: docs/specs/checks.md
  rule: 'A part that could not run MUST say'
  id: no-silent-failure
  level: remind
  files: ['src/memobank/audit/**', src/memobank/scope.py, src/memobank/cli/checking.py]
  language: python
  forbid: ['suppress($$$)']
  bad: |
    with suppress(OSError):
        run()
  good: 'notes.append(cause)'
- document: docs/specs/checks.md
  rule: 'A part that could not run MUST say'
  id: unreadable-checks-are-said
  test: tests/enforce/test_violations.py#test_the_checks_of_an_unreadable_document_do_not_pass_in_silence
- document: docs/specs/checks.md
  rule: 'A part MUST NOT print, or read the'
  id: parts-use-the-workspace
  files: ['src/memobank/audit/**', src/memobank/scope.py]
  language: python
  forbid: ['print($$$)', os.environ, 'os.getenv($$$)', 'os.getcwd()', 'Path.cwd()']
  bad: ['print(note)', 'os.environ.get("CI")', 'os.getenv("CI")', 'os.getcwd()', 'Path.cwd()']
  good: 'notes.append(note)'
- document: docs/specs/checks.md
  rule: 'A project with no checks under its rules'
  skip: 'the spec on enforcing asks the same, and no-checks-no-cost watches it'
- document: docs/specs/checks.md
  rule: 'Modes `staged` and `ci` MUST take the content'
  id: staged-mode-reads-the-index
  test: tests/audit/test_check.py#test_staged_mode_reads_the_code_and_the_specs_from_the_index
- document: docs/specs/checks.md
  rule: 'Modes `staged` and `ci` MUST take the content'
  id: ci-mode-reads-commits
  test: tests/audit/test_check.py#test_the_specs_are_those_at_the_end_of_the_range
- document: docs/specs/checks.md
  rule: 'Advice MUST name the command that shows a'
  id: advice-shows-the-change
  level: remind
  files: ['src/memobank/audit/**', src/memobank/cli/checking.py, 'src/memobank/cli/findings_*.py']
  language: python
  forbid:
    kind: string
    regex: 'memobank review'
    not: {regex: '--diff'}
  bad: 'advice = "Run `memobank review ID`."'
  good: 'advice = "Read `memobank review ID --diff`."'
- document: docs/specs/checks.md
  rule: 'A merge MUST NOT be blamed for what'
  id: merge-is-not-blamed
  test: tests/audit/test_check.py#test_a_merge_is_not_blamed_for_what_it_takes_from_a_parent
- document: docs/specs/checks.md
  rule: 'A name or an id MUST stay text'
  id: names-stay-text
  test: tests/audit/test_check_formats.py#test_markdown_shows_markup_in_a_name_as_text
- document: docs/specs/checks.md
  rule: 'A name or an id MUST stay text'
  id: commands-are-quoted
  level: remind
  files: ['src/memobank/audit/**', src/memobank/cli/checking.py, 'src/memobank/cli/findings_*.py']
  language: python
  forbid_regex: '\bf"[^"]*\bmemobank [a-z-]+ [^"`]*\{'
  bad: 'f"memobank review {id} --diff"'
  good: 'shell_command(["memobank", "review", id, "--diff"])'

# docs/specs/clients.md
- document: docs/specs/clients.md
  rule: 'A client MUST be one file that defines'
  id: a-client-defines-client
  files: ['src/memobank/clients/*.py', '!src/memobank/clients/{__init__,base}.py']
  language: python
  require_regex: '(?m)^CLIENT\b'
  bad: 'client = Client()'
  good: 'CLIENT = Client()'
- document: docs/specs/clients.md
  rule: 'A client MUST be one file that defines'
  id: a-client-is-one-file
  test: tests/setup/test_added_client.py#test_install_writes_its_files
- document: docs/specs/clients.md
  rule: 'NEVER rename a client''s file: its name stands'
  id: installed-hooks-still-run
  test: tests/promises/test_promised_hooks.py#test_what_a_release_installed_still_runs
- document: docs/specs/clients.md
  rule: 'A client''s file MUST stay quick to import,'
  id: clients-import-little
  level: remind
  files: ['src/memobank/clients/**']
  language: python
  forbid:
    any: [{kind: import_statement}, {kind: import_from_statement}]
    inside: {kind: module}
    not:
      regex: '^(import|from) (__future__|json|os|re|sys|collections|contextlib|functools|importlib|typing|memobank\.(base|clients))\b'
  bad: ['import tomlkit', 'from memobank.project import Project']
  good: ['import os', 'from memobank.base import paths']
- document: docs/specs/clients.md
  rule: 'A hook command MUST run under sh, cmd'
  id: hook-command-needs-no-memobank
  test: tests/setup/test_install_hooks.py#test_a_command_gives_rules_and_exits_0_even_without_memobank
- document: docs/specs/clients.md
  rule: 'A `RuleLoader` MUST list only what the client'
  skip: 'what a client is sure to load is a fact about the vendor''s program, which only client_tests can try'
- document: docs/specs/clients.md
  rule: 'A reply MUST NOT answer `allow`: that skips'
  id: reply-never-allows
  level: remind
  files: ['src/memobank/clients/**']
  language: python
  forbid: '"allow"'
  bad: 'reply = {"permissionDecision": "allow"}'
  good: 'reply = {"permissionDecision": "deny"}'

# docs/specs/context.md
- document: docs/specs/context.md
  rule: 'Every reply of its tools MUST pass through'
  id: gaps-show-as-partial
  test: tests/documents/test_registry.py#test_a_submodule_that_is_not_checked_out_makes_the_answer_partial
- document: docs/specs/context.md
  rule: 'An answer MUST only read, since `Project.read` may'
  skip: 'server-only-reads, who-writes and the import-linter contract "The spec server cannot write" hold it'
- document: docs/specs/context.md
  rule: 'A misspelt argument MUST fail. The SDK would'
  id: misspelt-argument-fails
  test: tests/mcp/test_server.py#test_a_failure_names_the_cause_and_the_nearest_value
- document: docs/specs/context.md
  rule: 'Query text MUST reach FTS5 only through `exactly`,'
  id: a-query-is-not-syntax
  test: tests/context/test_search.py#test_no_query_causes_a_syntax_error
- document: docs/specs/context.md
  rule: 'The name of an index becomes part of'
  id: index-names-are-ours
  level: remind
  files: ['src/**']
  language: python
  forbid:
    pattern: 'TextIndex($$$)'
  bad: 'TextIndex(cache, name)'
  good: 'index.search(query)'
- document: docs/specs/context.md
  rule: 'Ranking MUST improve by general means, never by'
  skip: 'about how a change is judged, not about code'
- document: docs/specs/context.md
  rule: 'A shortcut MUST NOT change the order of'
  id: pruning-keeps-the-order
  test: tests/context/test_search_ranking.py#test_pruning_never_changes_the_hits_of_a_real_index
- document: docs/specs/context.md
  rule: 'A shortcut MUST NOT change the order of'
  id: indexing-keeps-the-order
  test: tests/context/test_search_ranking.py#test_a_tie_is_broken_by_key_and_not_by_the_order_of_indexing

# docs/specs/coverage.md
- document: docs/specs/coverage.md
  rule: 'Drafts and other tools'' rule files MUST NOT'
  id: drafts-do-not-cover
  test: tests/audit/test_coverage.py#test_only_an_active_spec_covers
- document: docs/specs/coverage.md
  rule: 'Drafts and other tools'' rule files MUST NOT'
  id: rule-files-do-not-cover
  test: tests/documents/test_rule_files.py#test_a_rule_file_does_not_count_as_coverage
- document: docs/specs/coverage.md
  rule: 'The backlog MUST be computed from git and'
  id: backlog-ends-at-head
  files: [src/memobank/audit/backlog.py]
  language: python
  forbid_regex: '\b(today|now|time\.time)\('
  bad: ['end = date.today()', 'end = time.time()']
  good: 'end = head.time'
- document: docs/specs/coverage.md
  rule: 'A pattern for generated or vendored files MUST'
  id: ordinary-code-is-source
  test: tests/audit/test_coverage.py#test_hand_written_code_that_only_looks_generated_is_source

# docs/specs/documents.md
- document: docs/specs/documents.md
  rule: 'A file''s path gives it a `Role`, and'
  skip: 'describes the design, and asks for nothing'
- document: docs/specs/documents.md
  rule: 'One bad document MUST NOT stop the others,'
  id: bad-document-is-named
  test: tests/mcp/test_server.py#test_one_bad_document_is_named_and_the_rest_are_served
- document: docs/specs/documents.md
  rule: 'Every answer MUST come from the one reading'
  id: no-answer-gives-a-comment
  test: tests/documents/test_markdown_comments.py#test_no_command_gives_a_comment
- document: docs/specs/documents.md
  rule: 'Every answer MUST come from the one reading'
  id: a-comment-governs-nothing
  test: tests/documents/test_records.py#test_a_file_named_in_a_comment_of_the_tasks_is_not_governed
- document: docs/specs/documents.md
  rule: 'NEVER trust folder times or a watcher to'
  id: every-edit-is-seen
  test: tests/mcp/test_server.py#test_the_next_call_sees_every_edit_of_a_document
- document: docs/specs/documents.md
  rule: 'A catalog''s `content`, `outline`, `citations` and `raw` MUST'
  id: catalog-describes-its-blob
  test: tests/documents/test_catalog.py#test_what_is_parsed_after_an_edit_describes_the_old_bytes
- document: docs/specs/documents.md
  rule: 'Problems in other tools'' files are only ever'
  id: rule-files-only-warn
  test: tests/documents/test_rule_files.py#test_validate_only_warns_of_faulty_rule_files
- document: docs/specs/documents.md
  rule: 'Problems in other tools'' files are only ever'
  id: cursor-globs-stay-bare
  test: tests/documents/test_rule_files.py#test_validate_never_advises_quoting_a_cursor_glob
- document: docs/specs/documents.md
  rule: 'A skill or a linked page MUST stay'
  id: skills-stay-ordinary-files
  test: tests/documents/test_on_demand.py#test_checks_and_drift_still_see_skills_and_linked_pages
- document: docs/specs/documents.md
  rule: 'A skill or a linked page MUST stay'
  id: skills-fail-no-ci
  test: tests/documents/test_on_demand.py#test_skills_and_linked_pages_fail_no_ci
- document: docs/specs/documents.md
  rule: 'A rule file''s size MUST be checked before'
  id: huge-rule-file-is-left-out
  test: tests/documents/test_what_is_read.py#test_a_huge_rule_file_is_left_out_by_name
- document: docs/specs/documents.md
  rule: 'NEVER serve or import a file outside the'
  id: nothing-outside-is-served
  test: tests/mcp/test_server.py#test_no_file_outside_the_slices_is_served
- document: docs/specs/documents.md
  rule: 'NEVER serve or import a file outside the'
  id: nothing-outside-is-imported
  test: tests/documents/test_imports.py#test_an_import_never_leaves_the_island
- document: docs/specs/documents.md
  rule: '`read_file` MUST depend on one file alone. What'
  id: reading-depends-on-one-file
  test: tests/documents/test_imports.py#test_a_warm_cache_links_as_a_cold_one_does
- document: docs/specs/documents.md
  rule: 'A change to `SHAPE` MUST be made in'
  id: schema-follows-shape
  test: tests/documents/test_registry.py#test_the_registry_schema_has_the_keys_that_we_read
- document: docs/specs/documents.md
  rule: 'A rule format MUST do no work when'
  id: formats-do-no-work-at-import
  level: remind
  files: ['src/memobank/documents/formats/**']
  language: python
  forbid:
    any: [{pattern: 're.compile($$$)'}, {pattern: 'open($$$)'}]
    not: {inside: {kind: function_definition, stopBy: end}}
  bad: 'TITLE = re.compile("^# ")'
  good: |
    def title():
        return re.compile("^# ")

# docs/specs/drift.md
- document: docs/specs/drift.md
  rule: '`force.py` weighs how firmly a text speaks of a name,'
  skip: 'describes the design, and asks for nothing'
- document: docs/specs/drift.md
  rule: '`Judge` compares the content that a document governs'
  skip: 'describes the design, and asks for nothing'
- document: docs/specs/drift.md
  rule: 'A check that could not run MUST say'
  id: hidden-review-is-unknown
  test: tests/drift/test_clones.py#test_a_shallow_clone_that_hides_the_review_is_unknown
- document: docs/specs/drift.md
  rule: 'A state that the agent hook''s budget did'
  id: unreached-state-has-no-label
  test: tests/hook/test_never_waits.py#test_freshness_arrives_after_some_calls_with_no_label
- document: docs/specs/drift.md
  rule: 'An examination MUST read nothing but its `Inputs`,'
  id: cached-verdicts-are-right
  test: tests/drift/test_random_operations.py#test_cached_answers_equal_uncached_ones
- document: docs/specs/drift.md
  rule: 'A read that fails MUST call `note_failed_read`, as'
  id: failed-read-is-not-remembered
  test: tests/drift/test_clones.py#test_a_verdict_that_lacked_content_is_not_remembered
- document: docs/specs/drift.md
  rule: 'With a warm cache, the agent hook MUST'
  id: judge-examines-on-demand
  level: remind
  files: ['src/memobank/drift/{__init__,judge,contents,inputs,locks,verdict}.py']
  language: python
  forbid:
    any: [{kind: import_statement}, {kind: import_from_statement}]
    inside: {kind: module}
    regex: '^(import|from) memobank\.(drift|languages)\b'
    not: {regex: '^from memobank\.drift\.(contents|inputs|locks|verdict) '}
  bad: 'from memobank.drift.evidence import Evidence'
  good: 'from memobank.drift.inputs import Inputs'
- document: docs/specs/drift.md
  rule: 'An `Examination` is not final, and MUST NOT'
  skip: 'only a file outside this package can break it, and a check covers only what its document governs'
- document: docs/specs/drift.md
  rule: 'NEVER hold more of a governed file in'
  id: large-files-are-not-held
  test: tests/drift/test_large_files.py#test_memory_stays_in_proportion
- document: docs/specs/drift.md
  rule: 'By default, the git hook MUST name a'
  id: git-hook-says-only-news
  test: tests/audit/test_check.py#test_the_hook_does_not_repeat_that_a_spec_is_stale
- document: docs/specs/drift.md
  rule: 'A review MUST change no byte of a'
  id: review-changes-only-the-date
  test: tests/drift/test_review.py#test_only_the_date_changes
- document: docs/specs/drift.md
  rule: 'A review MUST change no byte of a'
  id: lock-is-written-first
  test: tests/drift/test_review.py#test_the_date_stays_if_the_lock_cannot_be_written
- document: docs/specs/drift.md
  rule: 'Users commit locks. NEVER change their names, or'
  id: lock-names-stay
  test: tests/drift/test_locks.py#test_a_lock_is_named_after_its_document
- document: docs/specs/drift.md
  rule: 'Users commit locks. NEVER change their names, or'
  id: old-locks-are-read
  test: tests/drift/test_review.py#test_format_version_1_is_read_with_any_line_ends_and_without_history
- document: docs/specs/drift.md
  rule: 'Lock entries MUST stay three lines apart, or'
  id: lock-entries-merge
  test: tests/drift/test_review.py#test_parallel_reviews_of_neighbouring_files_merge

# docs/specs/enforce.md
- document: docs/specs/enforce.md
  rule: 'A user''s regular expression MUST run on RE2.'
  id: expressions-run-on-re2
  level: remind
  files: ['src/memobank/enforce/**', 'src/memobank/languages/patterns/**', src/memobank/base/regex.py]
  language: python
  forbid:
    pattern: 're.$RUN($$$)'
    regex: '^re\.(compile|search|match|fullmatch|finditer|findall|sub|split)\(\s*[a-z_][\w.]*\s*[,)]'
  bad: ['re.compile(self.expression)', 're.search(expression, text)']
  good: ['re.fullmatch(VALID_ID, id)', 're.search(r"\d", text)']
- document: docs/specs/enforce.md
  rule: 'A check that could not run MUST be'
  id: unchecked-file-is-a-note
  test: tests/enforce/test_violations.py#test_a_file_that_cannot_be_checked_is_named
- document: docs/specs/enforce.md
  rule: 'A check that could not run MUST be'
  id: bad-check-stops-no-other
  test: tests/enforce/test_check_blocks.py#test_a_bad_check_gives_its_line_and_stops_no_other
- document: docs/specs/enforce.md
  rule: 'Each kind of check MUST own its behaviour,'
  id: kinds-are-not-named
  level: remind
  files: ['src/memobank/enforce/**', '!src/memobank/enforce/kinds.py']
  language: python
  forbid:
    kind: string_content
    regex: '^((forbid|require)(_[a-z]+)?|frozen|changes_with|max_lines)$'
  bad: 'is_frozen = definition.kind == "frozen"'
  good: 'kind = KINDS[key]'
- document: docs/specs/enforce.md
  rule: 'A criterion MUST be a named tuple of'
  id: criteria-are-named-tuples
  level: remind
  files: [src/memobank/enforce/kinds.py]
  language: python
  forbid:
    kind: class_definition
    not: {has: {field: superclasses, regex: '\b(NamedTuple|Protocol)\b'}}
  bad: 'class MaxWords: ...'
  good: 'class MaxWords(NamedTuple): ...'
- document: docs/specs/enforce.md
  rule: '`may_fire` MUST be true whenever `hits` would find'
  id: may-fire-loses-nothing
  test: tests/enforce/test_patterns.py#test_looking_for_words_first_changes_no_result
- document: docs/specs/enforce.md
  rule: 'NEVER blame an agent for what it did'
  id: no-blame-for-a-person
  test: tests/enforce/test_agent_loop.py#test_what_a_person_writes_between_calls_is_not_its_own
- document: docs/specs/enforce.md
  rule: 'NEVER blame an agent for what it did'
  id: no-blame-without-a-record
  test: tests/enforce/test_agent_loop.py#test_with_no_record_from_before_the_call_nothing_is_its_own
- document: docs/specs/enforce.md
  rule: 'NEVER copy an ignored file for a tool'
  skip: 'the hook''s spec asks the same, and store-has-no-ignored-file and store-has-no-credential watch it'

# docs/specs/export.md
- document: docs/specs/export.md
  rule: '`render` gives the text for one spec, vendor'
  skip: 'describes the design, and asks for nothing'
- document: docs/specs/export.md
  rule: 'NEVER change or delete a file unless it'
  id: hand-edited-export-stays
  test: tests/exports/test_export.py#test_a_hand_edit_is_never_lost
- document: docs/specs/export.md
  rule: 'NEVER change or delete a file unless it'
  id: users-file-stays
  test: tests/exports/test_export.py#test_what_a_user_has_in_the_way_stays
- document: docs/specs/export.md
  rule: 'NEVER delete a file because its spec is'
  id: unreadable-spec-keeps-its-export
  test: tests/exports/test_export.py#test_a_spec_that_cannot_be_read_keeps_its_export
- document: docs/specs/export.md
  rule: 'NEVER change how the notice or its digest'
  skip: 'stored-data-opens watches it: today''s export must know and remove the files that 0.2.0 wrote'
- document: docs/specs/export.md
  rule: 'An exported glob MUST NOT match fewer files'
  id: exported-glob-matches-no-less
  test: tests/exports/test_export_globs.py#test_a_translated_glob_never_matches_less
- document: docs/specs/export.md
  rule: 'An exported glob MUST NOT match fewer files'
  id: wider-glob-is-said
  test: tests/exports/test_export.py#test_a_wider_glob_is_said_in_the_file_and_in_one_warning
- document: docs/specs/export.md
  rule: 'The text MUST be the same on every'
  skip: 'only a comparison with another machine or release can show it'
- document: docs/specs/export.md
  rule: 'The hook MUST send a rule unless the'
  id: hook-sends-unloaded-exports
  test: tests/exports/test_export.py#test_the_hook_sends_what_the_client_does_not_load

# docs/specs/git-access.md
- document: docs/specs/git-access.md
  rule: '`Repo` reads one repository. A `Snapshot` is history'
  skip: 'describes the design, and asks for nothing'
- document: docs/specs/git-access.md
  rule: 'Every git command that reads MUST be built'
  id: git-package-only-reads
  level: remind
  files: ['src/memobank/git/**']
  language: python
  forbid_regex: '\.(run|text|stream|ask)\(\s*"(add|am|apply|checkout|clean|clone|commit|fetch|gc|init|merge|mv|pull|push|rebase|reset|restore|rm|stash|switch|update-index|update-ref)"'
  bad: 'repo.run("update-index", "--refresh")'
  good: ['repo.run("cat-file", "commit", oldest)', 'repo.text("merge-base", base, head)']
- document: docs/specs/git-access.md
  rule: 'There is one `Change`, and `Renames` is the'
  id: one-matcher-of-renames
  level: remind
  files: ['src/**']
  language: python
  forbid_regex: '"(-M\d*|--find-renames[^"]*|--follow)"'
  bad: 'repo.run("diff", "--find-renames")'
  good: 'repo.run("diff", "--no-renames")'
- document: docs/specs/git-access.md
  rule: 'In a check or a query, the number'
  id: git-processes-do-not-grow
  test: tests/drift/test_clones.py#test_git_processes_do_not_grow_with_the_work
- document: docs/specs/git-access.md
  rule: 'File names MUST be read with `-z`, and'
  id: names-are-read-with-z
  level: remind
  files: ['src/memobank/git/**']
  language: python
  forbid:
    any: [{kind: argument_list}, {kind: tuple}, {kind: list}]
    has: {kind: string, regex: '^"(ls-files|ls-tree|--name-only|--name-status|--raw)"$'}
    not: {has: {kind: string, regex: '^"-z"$'}}
  bad: 'repo.run("ls-files")'
  good: 'repo.run("ls-files", "-z")'
- document: docs/specs/git-access.md
  rule: 'File names MUST be read with `-z`, and'
  id: git-config-changes-nothing
  test: tests/drift/test_clones.py#test_the_users_git_config_changes_no_answer
- document: docs/specs/git-access.md
  rule: 'A name from a user MUST follow `--end-of-options`'
  id: a-name-is-no-option
  test: tests/audit/test_check.py#test_a_base_is_never_an_option_of_git
- document: docs/specs/git-access.md
  rule: '`GIT_INDEX_FILE` MUST be kept for the repository being'
  id: index-of-the-commit-is-kept
  test: tests/setup/test_git_hook.py#test_ways_to_commit
- document: docs/specs/git-access.md
  rule: '`GIT_INDEX_FILE` MUST be kept for the repository being'
  id: other-repository-is-not-the-hooks
  test: tests/drift/test_clones.py#test_the_repository_of_a_hook_does_not_take_the_place_of_the_projects
- document: docs/specs/git-access.md
  rule: 'Reading MUST take no optional lock, or it'
  id: no-optional-locks
  files: [src/memobank/git/process.py]
  language: python
  require_regex: '"GIT_OPTIONAL_LOCKS": "0"'
  bad: '{"GIT_TERMINAL_PROMPT": "0"}'
- document: docs/specs/git-access.md
  rule: 'A blob that the clone lacks is None,'
  id: missing-blob-is-a-change
  test: tests/drift/test_clones.py#test_a_partial_clone_that_cannot_fetch_the_reviewed_version_is_stale
- document: docs/specs/git-access.md
  rule: 'Under a budget git MUST NOT fetch. There,'
  skip: 'the hook''s spec asks the same, and hook-never-fetches watches it'
- document: docs/specs/git-access.md
  rule: 'Stop for the budget only before a step'
  id: each-call-gets-further
  test: tests/hook/test_never_waits.py#test_freshness_arrives_after_some_calls_with_no_label
- document: docs/specs/git-access.md
  rule: 'Content from the disk MUST be verified against'
  id: disk-content-is-verified
  test: tests/drift/test_edits_during_a_check.py#test_the_passing_content_leaves_no_trace
- document: docs/specs/git-access.md
  rule: 'The `repr` of a `FrozenSnapshot` MUST name all'
  skip: 'no pattern can compare a repr with what its object reads'

# docs/specs/languages.md
- document: docs/specs/languages.md
  rule: 'A file that `can_be_cut` is parsed only in the sections'
  id: sections-change-no-answer
  test: tests/languages/test_cutting.py#test_sections_give_the_answers_of_the_whole_file
- document: docs/specs/languages.md
  rule: 'Where a language names a `block_kind`, each block of statements stays text,'
  id: folds-change-no-answer
  test: tests/languages/test_folding.py#test_folded_blocks_give_the_answers_of_the_whole_file
- document: docs/specs/languages.md
  rule: 'When in doubt it MUST be a change:'
  id: doubt-is-a-change
  test: tests/languages/test_cosmetic_edits.py#test_a_real_change_is_a_change_both_ways
- document: docs/specs/languages.md
  rule: 'When in doubt it MUST be a change:'
  id: large-file-is-a-change
  test: tests/languages/test_cosmetic_edits.py#test_any_edit_to_a_file_over_the_size_limit_counts
- document: docs/specs/languages.md
  rule: 'A new normalisation MUST come with a test'
  skip: 'no pattern tells a new normalisation from a refactoring, so changes_with would fire on ordinary edits'
- document: docs/specs/languages.md
  rule: 'NEVER use a grammar package that downloads at'
  id: no-downloaded-grammar
  files: ['src/memobank/languages/**']
  language: python
  forbid_import: [tree_sitter_language_pack]
  bad: 'from tree_sitter_language_pack import get_parser'
  good: 'import ast_grep_py'
- document: docs/specs/languages.md
  rule: 'A language MUST be one file with a'
  id: languages-load-no-parser
  test: tests/languages/test_language_list.py#test_no_parser_is_loaded_for_an_ending_or_a_new_word
- document: docs/specs/languages.md
  rule: 'NEVER call ast-grep''s `range()` for each node. It'
  id: no-range-for-each-node
  level: remind
  files: ['src/memobank/languages/**']
  language: python
  forbid: '$NODE.range()'
  bad: 'line = node.range().start.line'
  good: 'range(3)'

# docs/specs/memory.md
- document: docs/specs/memory.md
  rule: 'An entry belongs to a project by name,'
  skip: 'describes the design, and asks for nothing'
- document: docs/specs/memory.md
  rule: 'An entry keeps the names of its links,'
  skip: 'describes the design, and asks for nothing'
- document: docs/specs/memory.md
  rule: 'Every text that is stored MUST pass through'
  id: stored-text-is-checked
  test: tests/memory/test_memory_credentials.py#test_every_tool_refuses_it_in_every_field
- document: docs/specs/memory.md
  rule: 'Every text that is stored MUST pass through'
  id: summaries-are-redacted
  test: tests/memory/test_memory_credentials.py#test_a_summary_leaves_it_out
- document: docs/specs/memory.md
  rule: 'A tool or a hook that gives an'
  id: notes-are-not-instructions
  test: tests/memory/test_memory_hooks.py#test_a_read_brings_entries_of_any_kind
- document: docs/specs/memory.md
  rule: 'At a prompt or a tool call, the'
  id: hook-never-waits-for-the-remote
  test: tests/memory/test_memory_recall.py#test_no_hook_waits_for_the_remote_and_one_pull_runs
- document: docs/specs/memory.md
  rule: 'Nothing personal, not even a title or an'
  id: personal-stays-personal
  test: tests/memory/test_memory_sharing.py#test_a_teammate_sees_team_entries_but_nothing_personal
- document: docs/specs/memory.md
  rule: 'Confidence may nudge a ranking and MUST NOT'
  id: confidence-only-nudges
  test: tests/memory/test_memory_ranking.py#test_the_boosts_do_not_bury_a_better_match
- document: docs/specs/memory.md
  rule: 'The tool list MUST stay within 12 tools'
  id: short-tool-list
  test: tests/memory/test_memory_entries.py#test_the_list_of_tools_is_short
- document: docs/specs/memory.md
  rule: 'The tool list MUST stay within 12 tools'
  id: few-tools
  test: tests/memory/test_memory_entries.py#test_the_server_on_stdio
- document: docs/specs/memory.md
  rule: 'A hook MUST NOT push, and nothing may'
  id: hook-never-pushes
  test: tests/memory/test_memory_sharing.py#test_a_hook_never_pushes
- document: docs/specs/memory.md
  rule: 'One malformed entry is a warning, NEVER a'
  id: malformed-entry-warns
  test: tests/memory/test_memory_search.py#test_a_malformed_entry_is_a_warning

# docs/specs/memory-stores.md
- document: docs/specs/memory-stores.md
  rule: 'A merge always succeeds. Of two changes to'
  id: later-change-wins
  test: tests/memory/test_memory_remotes.py#test_the_later_edit_of_each_key_wins
- document: docs/specs/memory-stores.md
  rule: 'Leaving a team changes only the configuration.'
  id: one-clone-for-each-team
  test: tests/memory/test_memory_leaving.py#test_unsent_work_waits_for_its_own_team
- document: docs/specs/memory-stores.md
  rule: 'An acknowledged write MUST be committed. The push'
  id: acknowledged-write-is-kept
  test: tests/memory/test_memory_kills.py#test_kills_at_random_instants_lose_no_acknowledged_write
- document: docs/specs/memory-stores.md
  rule: 'An acknowledged write MUST be committed. The push'
  id: save-survives-a-failed-push
  test: tests/memory/test_memory_sharing.py#test_a_save_survives_a_remote_that_rejects_or_hangs
- document: docs/specs/memory-stores.md
  rule: 'NEVER rebase, force-push, or let git merge into'
  id: no-rebase-or-force
  level: remind
  files: ['src/memobank/memory/store/**']
  language: python
  forbid_regex: '[(\[]\s*"(rebase|pull|merge)"|"--(force|rebase)"'
  bad: ['git.run("rebase", tip)', 'git.run("merge", tip)', '["push", "--force"]']
  good: ['git.run("merge-base", ours, theirs)', 'f"--force-with-lease={reference}:{onto}"']
- document: docs/specs/memory-stores.md
  rule: 'A push MUST only add to the tip'
  id: push-names-the-tip
  files: [src/memobank/memory/store/remote.py]
  language: python
  require_regex: '--force-with-lease=\{\w+\}:'
  bad: 'options = ["--quiet", "--force-with-lease"]'
  good: 'f"--force-with-lease={reference}:{onto}"'
- document: docs/specs/memory-stores.md
  rule: 'A git process that moves the branch or'
  id: git-inherits-the-lock
  test: tests/memory/test_memory_kills.py#test_the_next_call_waits_for_a_git_that_outlives_memobank
- document: docs/specs/memory-stores.md
  rule: 'NEVER hold a store''s lock over the network.'
  skip: 'which locks are held is decided across calls, where no pattern sees it'
- document: docs/specs/memory-stores.md
  rule: 'NEVER edit or commit a file that has'
  id: hand-edits-are-kept
  test: tests/memory/test_memory_adopted.py#test_recovery_keeps_what_someone_edited_after_the_kill
- document: docs/specs/memory-stores.md
  rule: 'NEVER edit or commit a file that has'
  id: store-follows-no-symlink
  test: tests/memory/test_memory_search.py#test_a_symlink_is_not_followed
- document: docs/specs/memory-stores.md
  rule: 'A name, topic or id MUST pass through'
  skip: 'a pattern cannot follow a name to where it becomes a path'
- document: docs/specs/memory-stores.md
  rule: 'A token MUST reach git only through the'
  id: token-stays-in-the-environment
  test: tests/memory/test_memory_sharing.py#test_a_token_goes_to_the_remote_and_nowhere_else
- document: docs/specs/memory-stores.md
  rule: 'Users keep these files. A change of format'
  id: stored-data-opens
  test: tests/promises/test_promised_storage.py#test_what_a_release_stored_opens_whole

# docs/specs/public-surface.md
- document: docs/specs/public-surface.md
  rule: 'NEVER rename or remove a command, flag, exit'
  id: flags-are-kept
  test: tests/promises/test_promised_flags.py#test_the_help_offers_what_it_did
- document: docs/specs/public-surface.md
  rule: 'NEVER rename or remove a command, flag, exit'
  id: answers-are-kept
  test: tests/promises/test_promised_commands.py#test_commands_answer_as_they_did
- document: docs/specs/public-surface.md
  rule: 'NEVER rename or remove a command, flag, exit'
  id: python-api-is-kept
  test: tests/promises/test_promised_python_api.py#test_the_python_api_answers_as_it_did
- document: docs/specs/public-surface.md
  rule: 'An error MUST name the file, the cause'
  id: errors-are-one-line
  test: tests/cli/test_cli.py#test_errors_are_one_line_on_stderr
- document: docs/specs/public-surface.md
  rule: 'A front end MUST only parse, call and'
  skip: 'no pattern tells logic from rendering'
- document: docs/specs/public-surface.md
  rule: 'A `Bank` MUST only read, and MUST NOT'
  id: bank-only-reads
  files: [src/memobank/bank.py]
  language: python
  forbid_import: [memobank.base.writing]
  bad: 'from memobank.base.writing import Writer'
  good: 'from memobank.base import paths'
- document: docs/specs/public-surface.md
  rule: 'A `Bank` MUST only read, and MUST NOT'
  id: bank-keeps-its-workspace
  files: [src/memobank/bank.py]
  language: python
  forbid:
    kind: function_definition
    all: [{has: {field: name, regex: '^[^_]'}}, {has: {field: return_type, regex: '\bWorkspace\b'}}]
    inside: {kind: class_definition, stopBy: end}
    not: {inside: {kind: function_definition, stopBy: end}}
  bad: |
    class Bank:
        def open(self) -> Workspace: ...
  good: |
    class Bank:
        def _open(self) -> Workspace: ...
- document: docs/specs/public-surface.md
  rule: 'NEVER import a third-party library at the top'
  id: git-hook-starts-light
  test: tests/cli/test_cli.py#test_a_warm_git_hook_loads_no_heavy_library
- document: docs/specs/public-surface.md
  rule: 'NEVER import a third-party library at the top'
  id: commands-load-apart
  test: tests/cli/test_cli.py#test_a_command_loads_no_other_file_of_commands
- document: docs/specs/public-surface.md
  rule: 'Text from a project MUST be printed through'
  id: print-through-output
  level: remind
  files: ['src/memobank/cli/**', '!src/memobank/cli/output.py']
  language: python
  forbid: ['print($$$)', 'sys.stdout.write($$$)', 'sys.stderr.write($$$)']
  bad: ['print(title)', 'sys.stdout.write(title)', 'sys.stderr.write(title)']
  good: 'say_lines(title)'
- document: docs/specs/public-surface.md
  rule: 'Paths MUST be absolute strings with forward slashes'
  id: paths-are-strings
  level: remind
  files: ['src/**', '!src/memobank/base/paths.py']
  language: python
  forbid: ['os.path.join($$$)', 'os.path.relpath($$$)', 'Path($$$)']
  bad: ['os.path.join(root, name)', 'os.path.relpath(path)', 'Path(root)']
  good: 'paths.relative(path, root)'

# docs/specs/rules.md
- document: docs/specs/rules.md
  rule: '`choose` MUST NOT cut a rule, or show'
  id: a-rule-keeps-its-lead-in
  test: tests/context/test_split.py#test_a_rule_keeps_its_not
- document: docs/specs/rules.md
  rule: '`choose` MUST NOT cut a rule, or show'
  id: a-rule-is-not-cut
  test: tests/mcp/test_server.py#test_a_tiny_budget_gets_one_whole_rule
- document: docs/specs/rules.md
  rule: 'Documents come in every language, and we know'
  id: other-languages-count
  test: tests/documents/test_directives.py#test_everything_counts_in_a_language_that_we_do_not_know
- document: docs/specs/rules.md
  rule: 'Our own Restrictions MUST come before any other'
  id: restrictions-come-first
  test: tests/context/test_choose.py#test_the_four_tiers_fill_a_growing_budget_in_order
- document: docs/specs/rules.md
  rule: 'A rule MUST be scored against each line'
  skip: 'about how a score is computed, which no line of code signals'
- document: docs/specs/rules.md
  rule: 'One shared word MUST NOT bring a reminder.'
  id: one-word-is-no-reminder
  test: tests/hook/test_reminders.py#test_an_edit_that_shares_at_most_a_word_gets_nothing
- document: docs/specs/rules.md
  rule: 'The same input MUST give the same choice.'
  id: same-input-same-choice
  test: tests/context/test_context_budget.py#test_the_same_input_gives_the_same_choice
- document: docs/specs/rules.md
  rule: 'A cost MUST NOT be lower than what'
  id: cost-covers-the-text
  test: tests/context/test_choose.py#test_the_text_never_passes_the_budget
- document: docs/specs/rules.md
  rule: 'NEVER tune the ranking or the cues to'
  skip: 'about how a change is judged, not about code'

# docs/specs/setup.md
- document: docs/specs/setup.md
  rule: 'NEVER lose a byte of someone''s file. Write'
  id: no-byte-is-lost
  test: tests/setup/test_install.py#test_no_byte_is_lost
- document: docs/specs/setup.md
  rule: 'NEVER lose a byte of someone''s file. Write'
  id: unparsed-file-is-left-alone
  test: tests/setup/test_install.py#test_a_file_that_is_not_understood_is_left_alone
- document: docs/specs/setup.md
  rule: 'A second run MUST change nothing.'
  id: install-runs-twice
  test: tests/setup/test_install.py#test_a_second_run_changes_nothing
- document: docs/specs/setup.md
  rule: 'A second run MUST change nothing.'
  id: init-runs-twice
  test: tests/setup/test_init_and_new.py#test_a_second_init_changes_nothing
- document: docs/specs/setup.md
  rule: 'A file that gets committed MUST hold no'
  skip: 'a pattern cannot tell which values end up in a committed file'
- document: docs/specs/setup.md
  rule: 'Backups MUST stay outside the project: settings hold'
  id: backups-are-private
  test: tests/setup/test_install.py#test_a_file_keeps_its_mode_and_its_backup_is_private
- document: docs/specs/setup.md
  rule: 'NEVER change the name of a backup folder,'
  id: backup-folders-keep-their-names
  test: tests/setup/test_install.py#test_backup_folders_keep_the_names_of_the_first_release
- document: docs/specs/setup.md
  rule: 'The digest of each released `skills/memobank/SKILL.md` MUST go'
  skip: 'a step of a release, which CONTRIBUTING.md lists; an edit of the skill between releases needs no digest'
- document: docs/specs/setup.md
  rule: 'The git hook MUST let the commit through,'
  id: git-hook-lets-commits-through
  test: tests/setup/test_git_hook.py#test_only_strict_blocks_when_memobank_is_missing_or_crashes
- document: docs/specs/setup.md
  rule: '`doctor` MUST NOT start a program that a'
  id: doctor-starts-only-memobank
  test: tests/setup/test_doctor.py#test_it_starts_no_other_program_that_a_projects_file_names

# docs/specs/testing.md
- document: docs/specs/testing.md
  rule: 'NEVER mock git.'
  id: git-is-real
  level: remind
  files: ['tests/**']
  language: python
  forbid_regex: '\b(setattr|patch|patch\.object)\(.*\b(subprocess|Git|Repo|memobank\.git)\b'
  bad: ['monkeypatch.setattr(subprocess, "run", fake)', 'patch("memobank.git.process.Git")']
  good: 'monkeypatch.setattr(stamps, "CLOCK_TICK_NS", 0)'
- document: docs/specs/testing.md
  rule: 'NEVER time a test. Speed belongs in the'
  id: no-timed-test
  level: remind
  files: ['tests/**']
  language: python
  forbid: ['time.perf_counter()', 'time.monotonic()', 'time.process_time()']
  bad: ['time.perf_counter()', 'time.monotonic()', 'time.process_time()']
  good: 'time.tzset()'
- document: docs/specs/testing.md
  rule: 'A test MUST pass on a busy machine'
  id: no-real-clock
  level: remind
  files: ['tests/**']
  language: python
  forbid: ['time.sleep($$$)', 'time.time()', 'date.today()', 'datetime.now($$$)']
  bad: ['time.sleep(1)', 'time.time()', 'date.today()', 'datetime.now(UTC)']
  good: 'day(-1)'
- document: docs/specs/testing.md
  rule: 'State that lasts as long as a process'
  skip: 'it is about src, which this spec does not govern, so a check here would cover no file'
- document: docs/specs/testing.md
  rule: 'Random tests MUST be seeded.'
  id: seeded-random
  files: ['tests/**']
  language: python
  forbid:
    kind: call
    regex: '^(random\.)?Random\(\)$'
  bad: ['random.Random()', 'Random()']
  good: 'random.Random(seed)'
- document: docs/specs/testing.md
  rule: 'Random tests MUST be seeded.'
  id: shared-random
  level: remind
  files: ['tests/**']
  language: python
  forbid:
    pattern: 'random.$DRAW($$$)'
    not: {regex: '^random\.(Random|seed)\('}
  bad: 'random.choice(names)'
  good: ['random.Random(1)', 'self.random.choice(names)']
- document: docs/specs/testing.md
  rule: 'No test or benchmark may read or write'
  id: no-real-home
  level: remind
  files: ['tests/**', 'benchmarks/**']
  language: python
  forbid: ['Path.home()', '$PATH.expanduser($$$)']
  bad: ['Path.home()', 'os.path.expanduser("~")']
  good: 'home / ".gitconfig"'
- document: docs/specs/testing.md
  rule: 'A vendor''s client MUST run only as the'
  id: no-vendor-client
  forbid_command: '(?m)(^|[;&|(]\s*)(claude|codex|gemini|copilot|opencode|cursor-agent)(\s+-|\s+(exec|run|mcp)\b|\s*($|[;&]))'
  bad: ['claude --version', 'cd shop && codex exec hello', gemini]
  good:
    - 'memobank install codex --hooks'
    - 'grep -E "claude|codex" README.md'
    - 'cat src/memobank/clients/codex.py'
- document: docs/specs/testing.md
  rule: 'CI MUST pass on a clean clone on'
  skip: 'only a run of .ci/run on a new machine can show it'
- document: docs/specs/testing.md
  rule: 'The README''s first two commands MUST work on'
  id: readme-works
  test: tests/cli/test_manual.py#test_the_readmes_first_command_prints_rules
- document: docs/specs/testing.md
  rule: 'The README''s first two commands MUST work on'
  id: dev-script-works
  test: tests/cli/test_manual.py#test_the_dev_script_runs_commands_in_the_clones_environment
- document: docs/specs/testing.md
  rule: 'NEVER edit a release''s recording to make a'
  id: recordings-stay
  level: remind
  files: ['tests/releases/*/**']
  frozen: true

# docs/specs/web.md
- document: docs/specs/web.md
  rule: 'Users'' text MUST stay text. It may skip'
  id: markup-of-text
  level: remind
  files: ['src/memobank/web/**']
  language: python
  forbid:
    pattern: 'Markup($TEXT)'
    not: {has: {field: arguments, has: {kind: string, not: {has: {kind: interpolation}}}}}
  bad: ['Markup(title)', 'Markup(f"<b>{title}</b>")']
  good: 'Markup("<b>{}</b>").format(title)'
- document: docs/specs/web.md
  rule: 'Users'' text MUST stay text. It may skip'
  id: templates-escape
  files: ['src/memobank/web/templates/*.html']
  forbid_regex: '\|\s*safe\b|autoescape\s+false'
  bad: ['{{ title | safe }}', '{% autoescape false %}']
  good: '{{ title }}'
- document: docs/specs/web.md
  rule: 'A page MUST NOT show the content of'
  id: pages-show-no-untracked-file
  test: tests/web/test_findings_page.py#test_no_page_shows_the_content_of_an_untracked_file
- document: docs/specs/web.md
  rule: 'A page MUST NOT show the content of'
  id: pages-read-through-project-files
  level: remind
  files: ['src/memobank/web/**', '!src/memobank/web/project_files.py']
  language: python
  forbid: ['open($$$)', '$PATH.read_text($$$)', '$PATH.read_bytes()']
  bad: ['open(path)', 'path.read_text()', 'path.read_bytes()']
  good: 'files.read(path)'
- document: docs/specs/web.md
  rule: 'A document that could not be checked MUST'
  id: unchecked-is-not-fresh
  test: tests/web/test_findings_page.py#test_a_spec_with_a_mistake_was_not_checked
- document: docs/specs/web.md
  rule: 'A document that could not be checked MUST'
  id: cuts-are-said
  test: tests/web/test_findings_page.py#test_every_cut_is_counted
- document: docs/specs/web.md
  rule: 'A page MUST load nothing from the network,'
  id: pages-load-nothing
  files: ['src/memobank/web/templates/**']
  forbid_regex: '(\bsrc=|<link\b[^>]*\bhref=|\burl\(|\bfetch\(|@import\s)["''`]?(https?:)?//'
  bad:
    - '<script src="https://example.com/a.js">'
    - '<link href="//example.com/a.css">'
    - 'background: url(https://example.com/a.png)'
  good: ['<a href="https://example.com">', 'fetch("/memory")']
- document: docs/specs/web.md
  rule: 'A page MUST load nothing from the network,'
  id: pages-work-in-the-dark
  test: tests/web/test_site.py#test_the_report_has_dark_colours
- document: docs/specs/web.md
  rule: 'The site MUST listen on the loopback address'
  id: loopback-only
  files: [src/memobank/web/site.py]
  language: python
  require: 'HOST = "127.0.0.1"'
  bad: 'HOST = "0.0.0.0"'
  good: 'HOST = "127.0.0.1"'
- document: docs/specs/web.md
  rule: 'The site MUST listen on the loopback address'
  id: other-hosts-are-refused
  test: tests/web/test_site.py#test_another_host_name_is_refused
- document: docs/specs/web.md
  rule: 'The site MUST listen on the loopback address'
  id: site-refuses-writes
  test: tests/web/test_site.py#test_a_write_is_refused
