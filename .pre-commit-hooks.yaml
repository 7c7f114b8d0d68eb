- id: memobank
  name: memobank
  description: Warns about changed code without a spec, and specs that the change leaves stale.
  entry: memobank check --mode staged
  language: python
  always_run: true
  pass_filenames: false
  verbose: true  # the framework hides the output of a hook that passes
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: memobank-all
  name: memobank (whole project)
  description: The same over every file, for `pre-commit run --all-files`.
  entry: memobank check --mode all
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
