name: memobank
description: Reports what a change does to a project's rules and specs. Check out with fetch-depth 0.
inputs:
  mode:
    description: "`ci` for what the branch changed, or `all`. Default: `ci` on a pull request and in a merge queue, else `all`."
    default: ""
  base:
    description: What the branch started from, in mode `ci`. Default is the base of the pull request or the queue's entry.
    default: ""
  strict:
    description: Fail the step on any finding or validation error.
    default: "false"
  fail-on:
    description: >-
      Fail the step on these kinds, separated by commas: invalid, violation, broken, touched, stale, uncovered, lost,
      rule-change.
    default: ""
  working-directory:
    description: Where to start the search for the registry.
    default: .
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        MODE: ${{ inputs.mode }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        STRICT: ${{ inputs.strict }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        # Python must import none of the project's files, from the working directory or through the job's path.
        unset PYTHONPATH
        "$PYTHON" -I -m venv "$RUNNER_TEMP/memobank"
        bin="$RUNNER_TEMP/memobank/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/memobank/Scripts"
        "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        # GitHub checks out a trial merge into the base's tip, which may be newer than the commit that the event names.
        if [ -n "$REQUEST_HEAD" ] && [ "$(git rev-parse --quiet --verify 'HEAD^2')" = "$REQUEST_HEAD" ]; then
          EVENT_BASE=$(git rev-parse 'HEAD^1')
        fi
        BASE=${BASE:-$EVENT_BASE}
        if [ -z "$MODE" ]; then
          if [ -n "$BASE" ]; then MODE=ci; else MODE=all; fi
        fi
        options=(--mode "$MODE")
        if [ "$MODE" = ci ] && [ -n "$BASE" ]; then options+=("--base=$BASE"); fi
        "$bin/memobank" check "${options[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY"
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        if [ -n "$FAIL_ON" ]; then options+=("--fail-on=$FAIL_ON"); fi
        "$bin/memobank" check "${options[@]}" --format github
