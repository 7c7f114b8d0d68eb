"""Whether a document still matches its code: verdicts, reviews and fixes."""
