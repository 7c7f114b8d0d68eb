"""TO BE REMOVED"""

from memobank.memory.tools.overview import overview as overview  # TO BE REMOVED
