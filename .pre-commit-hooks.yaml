- id: ripwire
  name: ripwire
  description: Block what this change made worse, unless the ledger accepts it.
  entry: ripwire-py pre-commit
  language: python
  pass_filenames: false
  require_serial: true
  always_run: true
  # Without this, a pass would hide its warnings and what it was compared with.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
