"""TO BE REMOVED"""

from memobank.memory.tools.file_notes import notes_for as notes_for  # TO BE REMOVED
from memobank.memory.tools.summary import keep_summary as keep_summary  # TO BE REMOVED
