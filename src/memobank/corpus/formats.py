from memobank.corpus.roles import role_of as role_of  # TO BE REMOVED
