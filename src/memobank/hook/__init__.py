"""The agent hook: it gives an agent the rules for a file as the agent reads or edits that file."""
