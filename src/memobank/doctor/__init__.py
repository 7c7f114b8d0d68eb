"""`memobank doctor`: is everything in place, and what would fix it?"""
