"""What English wording says about a piece of text. Text in another language is simply plain."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from memobank.documents.rules.rule import BACKGROUND, BINDING, DIRECTIVE, PLAIN, Passage

# These are compiled on first use, since the warm hook needs hardly any of them.
BINDING_WORDS = (
    r"(?i)\b(must|never|always|avoid|prefer|do not|don['\u2019]t|cannot|forbidden|banned|prohibited|required"
    r"|instead of|rather than)\b"
)
DIRECTIVE_WORDS = r"(?i)\b(should|only|instead|ensure|make sure|deprecated)\b"
IMPERATIVE_START = (
    r"(?im)^[^a-zA-Z\n]{0,12}"
    r"(no|use|keep|add|put|write|call|return|throw|raise|import|export|name|mark|place"
    r"|define|declare|pass|follow|include|handle|log|test|run|update|validate|wrap|treat|create|set|remove)\s"
)
BACKGROUND_HEADING = (
    r"(?i)\W*"
    r"(background|context|history|overview|introduction|motivation|rationale|why|problem|status|see also"
    r"|related|references?|resources|links|alternatives|consequences|further reading|table of contents)\b"
)
POINTS_FORWARD = r"(?i)\b(following|these|below)\b"
EXAMPLE_LABEL = (
    r"(?i)[\u2705\u274c\u2713\u2717\U0001f6ab]"  # ticks and crosses
    r"|\b(for example|examples?|good|bad|wrong|right|(in)?correct|(in)?valid|before|after|do|don['\u2019]t)\b"
    r"[*_ ]{0,4}([:(>\u2014-]|$)"
)
NEGATION = (
    r"(?i)[\u274c\u2717\u2718\u26d4\U0001f6ab]"  # crosses and stop signs
    r"|\b(no|not|never|avoid|don['\u2019]?ts?|cannot|forbidden|banned|prohibited|disallowed|deprecated|bad"
    r"|wrong|incorrect|invalid|rejected|anti.?patterns?|mistakes|pitfalls|non.goals|out of scope)\b"
)
APPROVAL = r"(?i)[\u2705\u2713\u2714]|\b(do|dos|always|good|correct|valid|allowed|preferred|recommended)\b"
POINTS_BACK = (
    r"(?i)[\W_]{0,8}(instead(?! of)|otherwise|however|but|or|then|so|therefore|because|alternatively|unless"
    r"|except|exceptions?|why|reason|this|that|these|those|it|they|such|doing so|in (this|that) case)\b"
)
# "Test layout" and "Import order" are topics, so a verb that is also a noun does not count here.
HEADING_THAT_DIRECTS = (
    r"(?i)^[\W\d_]{0,16}(no|use|keep|add|put|write|throw|raise|define|declare|follow|include|validate|wrap|treat"
    r"|create|remove|only|ensure|make sure) (?!cases?\b)\S"
    r"|\b(must|should|never|always|avoid|prefer|do not|don['\u2019]t|cannot|instead of|rather than) \S"
    r"|\b(is|are) (forbidden|banned|prohibited|required|deprecated)\b"
)
HEADING_THAT_INTRODUCES = (
    r"(?i)^[\W\d_]{0,16}(what|why|when|where|how|which|things)\b|\b(this|these|following|do|haves?)\W{0,4}$"
)
COMMENT = r"(?:^|\s)(?://+|#+|--|/\*+|\{/\*|<!--)\s(.*)"
CALLS_IT_BAD = (
    r"(?i)[\u274c\u2717\u2718\u26d4\U0001f6ab]"
    r"|^\W*(bad|wrong|incorrect|avoid|don['\u2019]?ts?|do not|never|not this|instead of|anti.?patterns?)\b"
)
CALLS_IT_GOOD = (
    r"(?i)[\u2705\u2713\u2714]|^\W*(good|correct|right|better|prefer(red)?|do|use|instead|ok|recommended)\b"
)
SPAN_OR_SENTENCE_END = (
    r"`[^`\n]*`|[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bcf.)(?<!\betc.)"
    r"[)*_\"'\u201d]{0,3}\s++(?![a-z])"
    r"|[\u3002\uff01\uff1f]++[*\u201d\u300d\u300f\uff09]{0,3}\s*+"  # Chinese and Japanese need no space
    r"|\n(?=\s*([-*+]|\d+[.)]) )"
)
SENTENCE_MARKS = (".", "!", "?", "\u3002", "\uff01", "\uff1f")
FULL_STOPS = (".", "\u3002")
OPEN_ENDINGS = (",", " the", " a", " an", " of", " and", " or", " not", " never")
MOST_LABEL_WORDS = 4
MOST_WORDS_OF_TOPIC = 2  # as in the heading "Error handling"
EMPHASIS = "*_ \n"
COLONS = (":", "\uff1a")
LONGEST_TITLE_LINE = 120
LABEL_WITHIN = 16  # characters from the start


def force_of(text: str, headings: list[str]) -> int:
    """Judge how firmly a rule is worded. `headings` are those above it, the nearest last."""
    if re.search(BINDING_WORDS, text):
        return BINDING
    if re.search(DIRECTIVE_WORDS, text) or re.search(IMPERATIVE_START, text):
        return DIRECTIVE
    return _force_under(tuple(headings)) if headings else PLAIN


@lru_cache(maxsize=1)  # the rules under one heading come in a row
def _force_under(headings: tuple[str, ...]) -> int:
    if directs(headings[-1]):
        return DIRECTIVE
    return BACKGROUND if any(re.match(BACKGROUND_HEADING, heading) for heading in headings) else PLAIN


def sentence_starts(text: str) -> list[int]:
    """Find where each sentence or nested item after the first starts. A code span is never cut."""
    return [found.end() for found in re.finditer(SPAN_OR_SENTENCE_END, text) if not found[0].startswith("`")]


def sentences_of(text: str) -> list[str]:
    """Cut a passage into its sentences and nested items, each on one line."""
    sentences = [text[start:end] for start, end in pairwise([0, *sentence_starts(text), len(text)])]
    return [" ".join(sentence.split()) for sentence in sentences if re.search(r"[^\W\d]|`", sentence)]


def last_sentence(text: str) -> str:
    starts = [start for start in sentence_starts(text) if text[start:].strip()]
    return text[max(starts, default=0) :]


def directs(text: str) -> bool:
    return force_of(text, []) >= DIRECTIVE


def heading_directs(heading: str) -> bool:
    """Whether a heading can be obeyed alone. "Don't" and "What to avoid" only introduce what is below."""
    text = heading.partition("\n")[0]
    if ends_in_colon(text) or re.search(HEADING_THAT_INTRODUCES, text):
        return False
    return re.search(HEADING_THAT_DIRECTS, text) is not None


def ends_in_full_stop(heading: str) -> bool:
    """A paragraph with a ruler right below it is parsed as a heading."""
    return heading.rstrip("=- \n").endswith(FULL_STOPS)


def is_sentence(heading: str) -> bool:
    """With nothing below it, a short heading is an empty section. A longer one says something itself."""
    text = heading.rstrip("=-\n").strip("# ")
    return len(text.split()) > MOST_WORDS_OF_TOPIC or not text.isascii()


def negates(text: str) -> bool:
    """Whether a heading, a label or a tag may turn what stands below it into what not to do."""
    return re.search(NEGATION, text.replace("_", " ")) is not None


def is_label(text: str) -> bool:
    """Whether a few words only say that what follows is right or wrong, as "**Don't**" does."""
    if len(text) > LONGEST_TITLE_LINE or text.rstrip(EMPHASIS).endswith(SENTENCE_MARKS):
        return False
    if not negates(text) and not re.search(APPROVAL, text):
        return False
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    if ends_in_colon(text):
        return len(words) <= MOST_LABEL_WORDS
    return len(words) <= MOST_LABEL_WORDS and "`" not in text and not heading_directs(text)


def points_back(text: str) -> bool:
    """Whether a paragraph starts with a word such as "Instead", which needs the text above."""
    return re.match(POINTS_BACK, text) is not None


def runs_on(above: str, below: str) -> bool:
    """Whether one sentence goes on from one paragraph into the next."""
    if above.startswith(("#", "|")) or above.rstrip(EMPHASIS + ")\"'").endswith(SENTENCE_MARKS):
        return False
    if above.endswith(OPEN_ENDINGS):
        return True
    starts_sentences_in_lower_case = above[:1].islower() and directs(below)
    return below[:1].islower() and not starts_sentences_in_lower_case


def ends_in_colon(text: str) -> bool:
    return text.rstrip(EMPHASIS).endswith(COLONS)


def introduces(text: str) -> bool:
    """Whether a paragraph only introduces the list or the table below it."""
    if ends_in_colon(text):
        return True
    if len(text) > LONGEST_TITLE_LINE:
        return False
    if is_label(text):
        return True
    is_bold = text.startswith(("**", "__")) and text.endswith(("**", "__"))
    is_opening_tag = text.startswith("<") and not text.startswith("</") and text.endswith(">")
    return is_bold or is_opening_tag or re.search(POINTS_FORWARD, text) is not None


def labels_example(text: str) -> bool:
    """Whether a paragraph only says what kind of example the code below it is, as "Bad:" does."""
    if len(text) > LONGEST_TITLE_LINE:
        return False
    if is_label(text) and not directs(text):
        return True
    label = re.search(EXAMPLE_LABEL, text)
    if label is None or label.start() > LABEL_WITHIN:
        return False
    return not heading_directs(text.rstrip(EMPHASIS).rstrip(":"))  # a cross may also stand before a rule


def bad_and_good_lines(example: Sequence[Passage]) -> tuple[list[str], list[str]]:
    """Sort the code of an example by its labels and comments, such as "Bad:". Code with none is good."""
    bad: list[str] = []
    good: list[str] = []
    labelled = good
    for passage in example:
        if not passage.is_fence:
            labelled = bad if re.search(CALLS_IT_BAD, passage.text) else good
            continue

        current = labelled
        for line in passage.text.split("\n")[1:-1]:
            comment = re.search(COMMENT, line)
            code = line[: comment.start()].strip() if comment else line.strip()
            own = current
            if comment and re.search(CALLS_IT_BAD, comment[1]):
                own = bad
            elif comment and re.search(CALLS_IT_GOOD, comment[1]):
                own = good
            if code:
                own.append(code)  # a comment after code is about that line alone
            else:
                current = own
    return bad, good
