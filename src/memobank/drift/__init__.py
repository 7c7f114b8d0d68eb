"""Whether a document still matches its code. Start at `judge.py`.

What a verdict rests on:   inputs, contents, verdict
What was reviewed:         baseline, locks, history
Is it stale?               differences, evidence
Is it touched?             mentions, force, changed_file, alterations, touched
Is it broken?              references/
Showing a verdict:         findings, diffs
The commands:              check, review, fix
"""
