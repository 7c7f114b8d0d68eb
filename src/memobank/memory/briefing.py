"""TO BE REMOVED"""

from memobank.memory.tools.briefing import briefing as briefing  # TO BE REMOVED
from memobank.memory.tools.briefing import briefing_text as briefing_text  # TO BE REMOVED
