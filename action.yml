name: memobank
description: Reports what a change does to a project's rules and specs. Check out with fetch-depth 0.
inputs:
  mode:
    description: "`ci` for what the branch changed, or `all`. Default: `ci` on a pull request, else `all`."
    default: ""
  base:
    description: What the branch started from, in mode `ci`. Default is the pull request's base.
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
        BASE: ${{ inputs.base || github.event.pull_request.base.sha }}
        STRICT: ${{ inputs.strict }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        # Python must import none of the project's files, from the working directory or through the job's path.
        unset PYTHONPATH
        "$PYTHON" -I -m venv "$RUNNER_TEMP/memobank"
        bin="$RUNNER_TEMP/memobank/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/memobank/Scripts"
        "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        if [ -z "$MODE" ]; then
          if [ -n "$BASE" ]; then MODE=ci; else MODE=all; fi
        fi
        options=(--mode "$MODE")
        if [ "$MODE" = ci ] && [ -n "$BASE" ]; then options+=("--base=$BASE"); fi
        "$bin/memobank" check "${options[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY"
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        if [ -n "$FAIL_ON" ]; then options+=("--fail-on=$FAIL_ON"); fi
        "$bin/memobank" check "${options[@]}" --format github
