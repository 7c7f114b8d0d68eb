"""Gives an agent the rules for a file as it reads or edits that file, with no tool call."""
