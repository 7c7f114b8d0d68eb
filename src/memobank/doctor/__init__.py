"""`memobank doctor`: is everything in place, and what would mend it?"""
