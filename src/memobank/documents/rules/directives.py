"""Which rules give a direction, and which only describe. In a language other than English, all direct."""

import re
from collections.abc import Sequence

from memobank.documents.rules import wording

CODE = r"(?s)```.*?```|`[^`\n]*`|\]\([^()\s]*\)|https?://\S+"
LETTERS = r"[^\W\d_]+"
# Words that English has in most sentences, and that its neighbours do not have.
ENGLISH_WORDS = frozenset(
    """
    always and are avoid be by each every for from has have how if instead into it its must never not only or
    our prefer should that the their there these they this use used uses we what when which with you your
    """.split()
)
FEWEST_WORDS = 10  # to tell a language by
LEAST_SHARE_OF_ENGLISH = 0.06
MOST_SHARE_OF_OTHER_SCRIPTS = 0.25

OBLIGATION = (
    r"(?i)\b(must|never|always|avoid|prefer(s|red)?|do not|don['\u2019]t|cannot|can['\u2019]t|may not|shall"
    r"|should(n['\u2019]t)?|forbidden|banned|prohibited|disallowed|discouraged|deprecated|mandatory|required"
    r"|not (allowed|permitted|supported)|instead|rather than|needs? to|ha(s|ve) to|make sure|be sure|please"
    r"|(is|are) (only|reserved|expected)|belongs? (in|to)|go(es)? (in|into|at|under|through)"
    r"|(all|each|every) (\S+ ){1,3}(needs?|requires?)|we (\w+ly )?(use|do|keep|follow|write|want))\b"
    r"|, (not|no) \S|[\u274c\u2705\u26d4\U0001f6ab]"  # "cents, not floats"; crosses and ticks
)
# A clause starts a line, a sentence or a table's cell, or follows a label or a condition.
START_OF_CLAUSE = r"(?m)(^|[.!?;:,|\u2192\u2014\u2013]|\s--?>?\s)[^A-Za-z\n`\[(]{0,12}([A-Za-z]+) (?=(\S+))"
CONDITION = r"(?im)(^|[.:] )\W{0,6}(after|before|if|once|when|whenever) [^,.\n]{1,200},"  # no list follows
VERBS = frozenset(
    """
    accept add adhere align allow annotate append apply ask assert assign assume await begin centralize
    choose collect colocate combine compare compose configure confirm consider consult convert create
    declare decorate defer define delete deprecate derive describe disable dispose distinguish do emit
    enable encapsulate enforce ensure exclude explain expose extend favor favour find follow generate give
    hide ignore implement include inherit initialize inject invoke isolate keep leave let leverage maintain
    make minimize modify no normalize omit only optimize organize perform pick prepare preserve prevent
    prioritize propagate protect provide put raise reduce refer reject rely remember remove rename replace
    require resolve respect restore restrict reuse sanitize seal send show skip specify stay stick strive
    take think throw translate treat try use utilize validate verify wait wrap write
    """.split()
)
# These also start a name, as in "Test Plan", or stand in a list of things.
VERBS_OR_NOUNS = frozenset(
    """
    access address aim break bump cache call capture catch change check clean clear close comment commit
    copy cover default delegate document drop edit end escape export extract fail fetch fix flag focus
    forward gate get group guard handle hold import inline limit load lock log look map mark match mirror
    mock move name note open parse pass pin place prefix quote read record refactor register release render
    report reserve reset retry return review route run save scope separate set share sort split start state
    stop store structure stub suffix surface target test track trust update watch
    """.split()
)
OBJECTS = ("a", "all", "an", "each", "every", "it", "the", "them")  # after these, it was a verb
HEADING_OF_RULES = (
    r"(?i)\b(rules?|conventions?|guidelines?|standards?|style|practices?|principles?|requirements?|constraints?"
    r"|restrictions?|polic(y|ies)|invariants?|naming|formatting|decisions?|checklist|gotchas?|pitfalls?|dos?"
    r"|instructions?|important|critical)\b"
)
LABEL_AND_CODE = r"[\w *]{1,30}:\W{1,4}`"  # as in "Test names: `test_what_when`"

DESCRIBES_THE_FILE = (
    r"(?i)\W*(this|the following) (\S+ )?(file|document|guide|page|rule|skill|section)s? "
    r"(provides?|describes?|contains?|documents?|explains?|covers?|outlines?|defines?|lists?|gives?|is)\b"
)
DRAWING = r"[\u2500-\u259f]{2}|\+-{2,}\+"  # the lines of boxes and trees
ONLY_PICTURES = r"(\s*+\[?!\[[^\]\n]*+\]\([^)\n]*+\)(\]\([^)\n]*+\))?)++\s*"


def is_english(body: str) -> bool:
    prose = re.sub(CODE, " ", body)
    words = _words_of(prose)
    english = sum(1 for word in words if word in ENGLISH_WORDS)
    if len(words) < FEWEST_WORDS:
        return False
    return english > LEAST_SHARE_OF_ENGLISH * len(words) and not _is_in_another_script(prose)


def is_foreign(body: str) -> bool:
    """Whether a text is surely in another language. Terse English is not, though `is_english` doubts it."""
    prose = re.sub(CODE, " ", body)
    words = _words_of(prose)
    has_no_english = len(words) >= FEWEST_WORDS and ENGLISH_WORDS.isdisjoint(words)
    return has_no_english or _is_in_another_script(prose)


def is_no_rule(text: str) -> bool:
    """Whether a text is a diagram, a picture, or a sentence about the file that holds it."""
    if re.search(DRAWING, text) or re.fullmatch(ONLY_PICTURES, text):
        return not re.search(wording.BINDING_WORDS, text)
    return re.match(DESCRIBES_THE_FILE, text) is not None and not re.search(wording.BINDING_WORDS, text)


def gives_direction(text: str, headings: Sequence[str], is_item: bool) -> bool:
    """Judge a rule of an English document. `headings` are those above it, the nearest last.

    An item of a list or a row of a table needs no verb under a heading such as "Conventions".
    """
    if is_worded_as_one(text):
        return True
    if not headings:
        return is_item
    nearest = headings[-1]
    if wording.heading_directs(nearest):
        return True
    if any(re.match(wording.BACKGROUND_HEADING, heading) for heading in headings[1:] or headings):
        return False
    if wording.negates(nearest):
        return True
    if re.search(HEADING_OF_RULES, nearest) and re.match(LABEL_AND_CODE, text):
        return True
    return is_item and any(re.search(HEADING_OF_RULES, heading) for heading in headings[1:] or headings)


def is_worded_as_one(text: str) -> bool:
    """Whether a text gives a direction, whatever stands above it."""
    prose = re.sub(r"`[^`\n]*`", "`x`", text)
    if re.search(OBLIGATION, prose) or _is_in_another_script(prose):
        return True
    clauses = re.findall(START_OF_CLAUSE, re.sub(CONDITION, ";", prose))
    return any(_is_imperative(*clause) for clause in clauses)


def _words_of(prose: str) -> list[str]:
    return re.findall("[a-z]+" if prose.isascii() else LETTERS, prose.lower())


def _is_imperative(before: str, word: str, next_word: str) -> bool:
    if word.lower() in VERBS_OR_NOUNS:
        return next_word in OBJECTS or (before not in (",", "|") and not next_word[0].isupper())
    return word.lower() in VERBS


def _is_in_another_script(prose: str) -> bool:
    if prose.isascii():
        return False
    letters = "".join(re.findall(LETTERS, prose))
    return sum(1 for letter in letters if letter > "\u024f") > MOST_SHARE_OF_OTHER_SCRIPTS * len(letters)
