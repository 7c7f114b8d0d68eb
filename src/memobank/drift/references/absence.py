"""Whether a page expects what it cites to be absent: it orders or reports the removal, or tells the past."""

import re
from collections.abc import Iterator, Sequence

from memobank.base import paths
from memobank.base.findings import Reference
from memobank.documents.document import Document
from memobank.drift.references.statements import Statement, Statements

LONGEST_SENTENCE = 2000  # a longer one is not a note, and would be slow to search
WORDS_READ = 200  # characters, on each side of the citation

# Each code span and link is replaced by one of these.
THIS = "\x01"
OTHER = "\x02"
LINK_OR_CODE = re.compile(r"\[[^\[\]]*+\]\([^()]*+\)|`++[^`]++`++")

NOUN = r"(?:files?|folders?|director(?:y|ies)|modules?|packages?|scripts?|targets?|functions?|class(?:es)?)"
ADJECTIVE = r"(?:the|these|following|all|old|legacy|unused|obsolete|deprecated|entire|whole)"
JOINER = r"(?:,? and |,? or |, )"
OTHERS_BEFORE = rf"(?:[{OTHER}{THIS}]{JOINER})*+$"
OTHERS_AFTER = rf"(?:{JOINER}[{OTHER}{THIS}])*+\)?(?: {NOUN})?"
GONE = r"(?:removed|deleted|dropped|retired|gone|renamed|moved)"
FROM_THE_PROJECT = r" from (?:the|this) (?:repo|repository|project|tree|codebase)\b"
START_OF_CLAUSE = r"(?:^[\W\d]*+(?:x\] )?|[,;:(|] ?|\b(?:we|then|and|also|will|shall|must|should) )"
REMOVE = r"(?:(?:delete|remove|retire)[ds]?|drop|dropped)"

# What follows "`x`" in "`x` and `y` were removed".
REPORT = re.compile(
    rf"{OTHERS_AFTER}"
    rf"(?: (?:is|are|was|were|got|(?:has|have|had)(?: since| now)? been)(?: now| later)? {GONE}\b"
    rf"(?:{FROM_THE_PROJECT}|(?! from| when| if| unless))"
    rf"| no longer exists?\b| (?:does|do) not exist\b| (?:is|are) (?:not|no longer) available\b"
    rf"| (?:has |have )?moved to\b"
    rf"|, which (?:[\w#-]++ ){{1,3}}(?:deleted|removed|retired)\b"
    rf"|(?: \(|: |, (?:also|now|since) | [-\u2013\u2014] |(?: [^|]*+)?(?:\|[^|]*+)*?\| )"
    rf"{GONE}(?: ?[).,;|(]|$| (?:in|by)\b))"
)
# What comes before "`x`" in "the deleted hook (`x`)" and in "moved from `x`".
CALLED_GONE = re.compile(
    r"(?:(?:^\W*+|\b(?:the|a|now)[ -])(?:removed|deleted|retired|former|historical)"
    r"(?: [\w-]++){0,3}(?: \(|: )"
    rf"|\b(?:the (?:removed|deleted|retired|former)|formerly:?|previously|(?:moved|renamed) from) )"
    rf"{OTHERS_BEFORE}"
)
# What comes before and after "`x`" in "Delete the old `x`."
ORDER = re.compile(
    rf"(?:{START_OF_CLAUSE}(?:{REMOVE}|(?:rename|move)d?)|\b(?:deletes|removes|deleted|removed)):? "
    rf"(?:(?:{ADJECTIVE}|{NOUN}):? )*+{OTHERS_BEFORE}"
)
END_OF_ORDER = re.compile(
    rf"(?: {NOUN})?(?: ?$| ?[.,;:()|\u2013\u2014-]|{FROM_THE_PROJECT}"
    r"| (?:and|to|into|once|after|because|since|as|in|if|when|entirely|too)\b)"
)
ORDER_IN_PASSIVE = re.compile(
    rf"{OTHERS_AFTER} (?:will|shall|must|should|is to|are to) be {GONE}\b"
    rf"(?:{FROM_THE_PROJECT}|(?! from| when| if| unless))"
)
# A lead-in or a heading, such as "Delete these files:" or "Files removed".
LIST_OF_REMOVALS = re.compile(
    rf"(?:{START_OF_CLAUSE}{REMOVE}(?: (?:{ADJECTIVE}|{NOUN})\b)*+"
    rf"|(?:^[\W\d]*+|\b(?:{NOUN}|is|are|was|were|be) )(?:removed|deleted|retired|to (?:remove|delete)))"
    r"(?: \([^()]*+\))?:?$"
)
# "When `x` exists" and "Create `x`" do not say that it is there.
CONDITION = re.compile(rf"\b(?:if|when|whether|unless) (?:(?:a|an|{ADJECTIVE}|{NOUN}) )*+{OTHERS_BEFORE}")
IS_THERE = re.compile(rf"{OTHERS_AFTER} (?:still |already )?(?:exists?|(?:is|are) (?:present|found))\b")
CREATION = re.compile(
    rf"(?:{START_OF_CLAUSE}create"
    r"|(?:\bnever|\bnot|n['\u2019]t) (?:create|re-?create|re-?introduce|bring back))"
    rf" (?:(?:a|new|{ADJECTIVE}|{NOUN}) )*+{OTHERS_BEFORE}"
)
# "Measured in `x`" and "Before (from `x`)" tell of a day when it was there.
ANECDOTE = re.compile(
    rf"^\W*+(?:(?:measured|observed|first seen|happened) (?:in|on)|before:? \((?:from|in)) {OTHERS_BEFORE}"
)
# "Generated files under `x`" and "is written to `x`" name a place that a program fills.
OUTPUT = re.compile(
    r"(?:^\W*+generated(?: [\w-]++){1,6} (?:under|in)"
    r"|\b(?:is|are) (?:generated|written|saved|cached) (?:to|into|in|under|at))"
    rf" {OTHERS_BEFORE}"
)
# "Names read as questions: `isReady`" shows a style.
ABOUT_NAMING = re.compile(r"(?i)\b(?:naming|names|(?:camel|pascal|snake)[ _]?case)\b")
SAMPLE = re.compile(rf"(?:: |\(|\b(?:e\.g\.|for example|such as|like),? ){OTHERS_BEFORE}")
DOUBT = re.compile(r"\b(?:never|not|no|avoid|if|when|unless|cannot)\b|n['\u2019]t\b")
HEADING_OF_THE_PAST = re.compile(
    r"(?i)^[\W\d]*+(?:context|background|problem|motivation|history|before|prior|current (?:state|situation)"
    r"|change ?log|migration|implementation (?:plan|steps|phases))\b"
    r"|\b(?:alternatives?|considered|rejected)\b"
)


def unexpected(lost: Sequence[Reference], document: Document, statements: Statements) -> list[Reference]:
    """Leave out the references whose loss the page expects.

    "Delete `x`" excuses every mention of `x` on the page. In a decision record, so does "`x` was removed".
    In a rule file that excuses only its own sentence, since another may still send the reader to `x`.
    """
    is_record = document.governs_citations
    decided = set()
    remaining = []
    for reference in lost:
        statement = statements.at(reference.line)
        is_reported = _is_reported(statement, reference.text)
        if _is_decided(statement, reference.text) or (is_record and is_reported):
            decided.add(_subject(reference))
        elif not is_reported and not _need_not_exist(statement, reference, document):
            tells_the_past = is_record and any(map(HEADING_OF_THE_PAST.search, statement.headings))
            if not tells_the_past:
                remaining.append(reference)
    return [each for each in remaining if not any(paths.is_within(_subject(each), it) for it in decided)]


def _subject(reference: Reference) -> str:
    return reference.path if reference.kind == "path" else reference.text


def _is_decided(statement: Statement, cited: str) -> bool:
    """Whether the page orders the removal, or says that the thing need not be there."""
    labels = ["", *statement.headings, *statement.lead_ins]
    label = _plain(labels[-1], cited)
    lists_removals = LIST_OF_REMOVALS.search(label[-WORDS_READ:]) and not DOUBT.search(label)
    for before, after in _mentions(statement, cited):
        if CONDITION.search(before) and IS_THERE.match(after):
            return True
        if DOUBT.search(before):
            continue
        if ORDER_IN_PASSIVE.match(after) or (ORDER.search(before) and END_OF_ORDER.match(after)):
            return True
        if lists_removals and re.match(OTHERS_BEFORE, before) and END_OF_ORDER.match(after):
            return True
    return False


def _is_reported(statement: Statement, cited: str) -> bool:
    return any(
        not DOUBT.search(before) and (REPORT.match(after) or CALLED_GONE.search(before))
        for before, after in _mentions(statement, cited)
    )


def _need_not_exist(statement: Statement, reference: Reference, document: Document) -> bool:
    """Whether it is yet to be made, part of a story, or a sample of a style."""
    forms = [ANECDOTE]
    if reference.kind == "path":
        forms += [CREATION, OUTPUT]
    elif document.is_rule_file and ABOUT_NAMING.search(
        " ".join([*statement.headings[-1:], *statement.sentences])
    ):
        forms.append(SAMPLE)
    return any(form.search(before) for before, _ in _mentions(statement, reference.text) for form in forms)


def _mentions(statement: Statement, cited: str) -> Iterator[tuple[str, str]]:
    """Yield the words before and after each mention, within its clause."""
    for sentence in statement.sentences:
        if cited not in sentence or len(sentence) > LONGEST_SENTENCE:
            continue
        plain = _plain(sentence, cited)
        for found in re.finditer(THIS, plain):
            before = plain[max(0, found.start() - WORDS_READ) : found.start()]
            yield before.rpartition("; ")[2], plain[found.end() : found.end() + WORDS_READ]


def _plain(text: str, cited: str) -> str:
    whole_citation = re.compile(rf"[`(<] ?{re.escape(cited)}[`)>#:*( ]")

    def placeholder(found: re.Match[str]) -> str:
        return THIS if whole_citation.search(found[0]) else OTHER

    return " ".join(LINK_OR_CODE.sub(placeholder, text).replace("*", "").lower().split())
