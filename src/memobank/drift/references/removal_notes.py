"""Whether a line orders or records the removal of the very thing that it cites."""

import re

LONGEST_LINE = 2000  # a longer one is not a note, and would be slow to search
WORDS_READ = 200  # characters, on each side of the citation

# Each code span and link is replaced by one of these.
THIS = "\x01"
OTHER = "\x02"
LINK_OR_CODE = re.compile(r"\[[^\[\]]*+\]\([^()]*+\)|`++[^`]++`++")

NOUN = r"(?:files?|folders?|director(?:y|ies)|modules?|packages?|scripts?|targets?)"
JOINER = r"(?:,? and |, )"
GONE = r"(?:removed|deleted|dropped|retired|gone|renamed|moved)"
FROM_THE_PROJECT = r" from (?:the|this) (?:repo|repository|project|tree|codebase)\b"

# What follows "`x`" in "`x` and `y` were removed".
RECORD = re.compile(
    rf"(?:{JOINER}{OTHER})*+(?: {NOUN})?"
    rf"(?: (?:is|are|was|were|got|(?:has|have|had)(?: since| now)? been|will be)(?: now| later)? {GONE}\b"
    rf"(?:{FROM_THE_PROJECT}|(?! from| when| if| unless))"
    rf"| no longer exists?\b| (?:does|do) not exist any ?more\b| (?:has |have )?moved to\b"
    rf"|(?: \(|: | [-\u2013\u2014|] ){GONE}(?: ?[).,;|]|$| in\b))"
)
# What comes before and after "`x`" in "Delete the old `x`."
ORDER = re.compile(
    r"(?:^[\W\d]*+(?:x\] )?|[,:(|] ?|\b(?:we|then|and|also|will) )"
    r"(?:(?:delete|remove|retire|rename|move)d?|drop|dropped|formerly):? "
    rf"(?:(?:the|old|legacy|unused|obsolete|deprecated|entire|whole|{NOUN}) )*+(?:{OTHER}{JOINER})*+$"
)
END_OF_ORDER = re.compile(
    rf"(?: {NOUN})?(?: ?$| ?[.,;:()|\u2013\u2014-]|{FROM_THE_PROJECT}"
    r"| (?:and|to|into|once|after|because|since|as|in|entirely|too)\b)"
)
DOUBT = re.compile(r"\b(?:never|not|no|avoid|if|when|unless|cannot)\b|n['\u2019]t\b")
END_OF_SENTENCE = re.compile(r"[.;!?] ")


def notes_removal(line: str, cited: str) -> bool:
    if len(line) > LONGEST_LINE:
        return False
    whole_citation = re.compile(rf"[`(<] ?{re.escape(cited)}[`)>#:* ]")

    def placeholder(found: re.Match[str]) -> str:
        return THIS if whole_citation.search(found[0]) else OTHER

    plain = LINK_OR_CODE.sub(placeholder, line).replace("*", "").lower()
    plain = " ".join(plain.split())
    for found in re.finditer(THIS, plain):
        start = max(0, found.start() - WORDS_READ)
        before = END_OF_SENTENCE.split(plain[start : found.start()])[-1]
        after = plain[found.end() : found.end() + WORDS_READ]
        if DOUBT.search(before):
            continue
        if RECORD.match(after) or (ORDER.search(before) and END_OF_ORDER.match(after)):
            return True
    return False
