"""The people who share a store: their statuses, profiles, activity and messages."""
