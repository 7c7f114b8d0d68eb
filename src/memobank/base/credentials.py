"""Finding credentials in text, with the patterns of `detect-secrets` and a few for newer formats."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module

from memobank.base import paths
from memobank.base.cache_file import CacheFile
from memobank.base.text import short_name
from memobank.base.tuples import NamedTuple

TOKEN_VARIABLE = "MEMOBANK_MEMORY_TOKEN"  # for the remote of a memory store


class CredentialPattern(NamedTuple):
    """A regular expression for one kind of credential.

    With a group `value`, a match counts only if that group looks random.
    A match of the group `skipped` never counts.
    """

    kind: str
    regex: str
    flags: int = 0


class Credential(NamedTuple):
    """A place in a text that looks like a credential."""

    kind: str
    start: int
    end: int


# These know a credential by its shape. The library's others go by entropy or keywords, and fire on notes.
DETECTORS = (
    "aws.AWSKeyDetector",
    "azure_storage_key.AzureStorageKeyDetector",
    "basic_auth.BasicAuthDetector",
    "discord.DiscordBotTokenDetector",
    "github_token.GitHubTokenDetector",
    "gitlab_token.GitLabTokenDetector",
    "jwt.JwtTokenDetector",
    "mailchimp.MailchimpDetector",
    "npm.NpmDetector",
    "openai.OpenAIDetector",
    "pypi_token.PypiTokenDetector",
    "sendgrid.SendGridDetector",
    "slack.SlackDetector",
    "square_oauth.SquareOAuthDetector",
    "stripe.StripeDetector",
    "telegram_token.TelegramBotTokenDetector",
)
# These detectors read to the end of a word or a line before they fail. They would fail again from each
# later start in it, which takes quadratic time. So after one failure, this much is skipped.
SKIPPED_AFTER_FAILURE = {
    "jwt.JwtTokenDetector": r"eyJ[A-Za-z0-9_=-]*",
    "npm.NpmDetector": r"//.*",
    "openai.OpenAIDetector": r"sk-[A-Za-z0-9_-]*",
}

# It starts only at the first of its dashes, or a long row of dashes would take quadratic time.
KEY_HEADER = r"(?<!-)-+BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-*"
KEY_HEADER_STARTING_A_LINE = rf"^[ \t>]*{KEY_HEADER}"
KEY_HEADER_BEFORE_DATA = rf"{KEY_HEADER}(?:\s|\\n)+(?:MII|[\w+/]{{16}})"
PUTTY_KEY_HEADER = r"PuTTY-User-Key-File-\d"
REST_OF_KEY = r".*?(?:-END [A-Z0-9 ]+-+|\Z)"

OWN_PATTERNS = (
    CredentialPattern(
        "Private Key",
        f"(?:{KEY_HEADER_STARTING_A_LINE}|{KEY_HEADER_BEFORE_DATA}|{PUTTY_KEY_HEADER}){REST_OF_KEY}",
        re.MULTILINE | re.DOTALL,
    ),
    CredentialPattern(
        "API Key",
        r"\b(?:sk-(?:ant|proj|svcacct)-[\w-]{20,}|sk-[A-Za-z0-9]{32,}|AIza[\w-]{35})",
    ),
    CredentialPattern("Access Token", r"\b(?:github_pat_\w{30,}|(?:hf|npm)_[A-Za-z0-9]{34,})"),
    CredentialPattern("Basic Auth Credentials", r"://:([^\s/@$]+)@"),
    CredentialPattern(
        "Authorization Header",
        r"\b(?:bearer|authorization: *basic) +(?P<value>[\w.+/=-]{16,})",
        re.IGNORECASE,
    ),
)

# A credential's name is a label with any text before it and a suffix after it: `stagingApiKey2`.
PASSWORD_LABEL = r"passw(?:or)?d(?!less)|passphrase|pwd|(?:(?<=_)pass|(?-i:(?<=[a-z])Pass))(?![a-z])"
KEY_LABEL = r"(?:api|access|secret|priv(?:ate)?|auth|signing|encryption|master)[ _.-]{0,2}key"
LABEL = rf"{PASSWORD_LABEL}|{KEY_LABEL}|secret(?!ar)|token(?!i[sz])|credential"
# Such as `DEPLOYER_KEY`. Many keys are no secret, so this counts only in capitals and before a long value.
ANY_KEY = r"(?-i:_(?<!PUBLIC_)(?<!PUB_)(?<!CACHE_)(?<!SITE_)(?<!PUBLISHABLE_)(?<!IDEMPOTENCY_)KEY)(?![a-z])"
LONG_VALUE = r"[A-Za-z0-9+_]{32}"
JOINED_SUFFIX = rf"(?:(?!{LABEL})[\w.-]){{0,60}}+"  # of two labels in one name, the last counts
# After a space, most words go on with a sentence. These go on with the name: `API key for staging`.
STAGE = r"prod(?:uction)?|stag(?:e|ing)|dev(?:elopment)?|test|live|old|new|backup|\d{1,3}"
SPACED_SUFFIX = rf" (?:{STAGE}|for(?: [\w.-]{{1,30}}){{1,3}}|\([\w -]{{1,30}}\))"
# With the quotes, brackets and Markdown marks around it. `::` joins names in code.
OPERATOR = r"[\]\"'*`]{0,3}[ \t]{0,40}(?:: ?str(?:ing)? ?=|:=|=>|=|:(?!:)|\uff1a)[\"'*` \t]{0,40}"
SECRET_NAME = (
    rf"(?P<label>{LABEL}|{ANY_KEY})(?P<suffix>{JOINED_SUFFIX}(?:{SPACED_SUFFIX})?)(?P<operator>{OPERATOR})"
)
ASSIGNED_VALUE = re.compile(r"[^\s\"'`]{8,}")
LONGEST_JUDGED_VALUE = 200  # or a long run of names would take quadratic time

HARMLESS_SUFFIXES = frozenset(
    """
    path file filename dir directory folder location url uri endpoint host server addr address contract mint
    id name arn ref header field type class format algorithm alg hasher encoder provider model version
    commit sha rev revision branch hash digest checksum fingerprint public pub issuer audience
    expiry expire expiration ttl timeout date length count limit
    """.split()
)
CONTRACT_ADDRESS = r"0x[0-9a-fA-F]{40}\b"  # a private key has 64 digits
SHORT_COMMIT_ID = r"[0-9a-f]{7,12}(?![\w-])"
FILE_EXTENSION = r"\.[a-z]{1,4}$"
URL = r"\w+://"

PLACEHOLDER = r"(?i)<.*>|\{.*\}|x+|\.+|(my|your)?[_-]?(pass(word)?|pwd?|secret|token)|postgres|changeme"
PATH_VARIABLE_OR_CODE = r"[/$<{~.%]|[\w.]+[(\[]"
WORD_SEPARATOR = r"[-_./:,;]"
LETTERS_OR_DIGITS = r"\d+|[A-Za-z]+"
REST_OF_TOKEN = re.compile(r"[\w.+/=-]*")
# The parts of a name in code, such as `OAuth2AccessToken`.
PART_OF_NAME = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
SPEAKABLE = r"(?i)(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}"
VERSION_AT_END = r"V\d+$"
# People end a password in a number. A name ends in one only if that is a version or a size.
CHOSEN_NUMBER_AT_END = r"(?<![\dVv])(?!(?:32|64|128|256|384|512|509)$)\d+$"
# People also make passwords of words. So after such a label, only a name with one of these endings passes.
ENDING_OF_CODE = r"(?:Hash(?:er)?|Encoder|Validator|Provider|Field|Policy|Context|Service|Input|Error)$"
LEAST_SHARE_IN_WORDS = 0.7
LEAST_MEAN_WORD_LENGTH = 4
MOST_OTHER_PARTS = 4
SHORTEST_RANDOM_WORD = 8
SHORTEST_RANDOM_WORD_OF_LETTERS = 32

MASK = "masked_"
MASKED_WORD = re.compile(r"""[^\s"'`()\[\]{}=:,;]+""")


def find_credentials(text: str) -> Iterator[Credential]:
    """Find what looks like a credential. The results come pattern by pattern, and may overlap."""
    own_token = os.environ.get(TOKEN_VARIABLE)
    if own_token:
        for found in re.finditer(re.escape(own_token), text):
            yield Credential(TOKEN_VARIABLE, found.start(), found.end())

    for kind, regex in _compiled_patterns():
        for found in regex.finditer(text):
            if _is_credential(found):
                yield Credential(kind, found.start(), found.end())
    yield from _assigned_credentials(text)


def redact(text: str) -> str:
    """Replace each credential with `[redacted]`."""
    return _replaced(text, lambda credential: "[redacted]")


def mask(data: bytes) -> bytes:
    """Replace each word of a file's credentials with a digest. The lines and the punctuation stay."""

    def masked(credential: str) -> str:
        return MASKED_WORD.sub(lambda word: MASK + short_name(word[0]), credential)

    return _replaced(_as_text(data), masked, whole_words=True).encode(errors="surrogateescape")


def unmask(masked: bytes, sources: Iterable[bytes]) -> bytes:
    """Put back each masked word that some other file holds."""
    if MASK.encode() not in masked:
        return masked
    words = {word for source in sources for word in MASKED_WORD.findall(_as_text(source))}
    by_mask = {MASK + short_name(word): word for word in words}
    text = MASKED_WORD.sub(lambda word: by_mask.get(word[0], word[0]), _as_text(masked))
    return text.encode(errors="surrogateescape")


def _as_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _replaced(text: str, replace: Callable[[str], str], whole_words: bool = False) -> str:
    spans: list[list[int]] = []
    for _kind, start, end in sorted(find_credentials(text), key=lambda found: found.start):
        if spans and end <= spans[-1][1]:
            continue
        end = _end_of_token(text, end)
        while whole_words and start > 0 and MASKED_WORD.match(text[start - 1]):
            start -= 1
        while whole_words and MASKED_WORD.match(text[end : end + 1]):
            end += 1
        if spans and start < spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])

    pieces = []
    position = 0
    for start, end in spans:
        pieces += [text[position:start], replace(text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def _end_of_token(text: str, position: int) -> int:
    """Some patterns stop before the credential does."""
    rest = REST_OF_TOKEN.match(text, position)
    return rest.end() if rest else position


def _is_credential(found: re.Match[str]) -> bool:
    if found.lastgroup == "skipped":
        return False
    if found.lastgroup == "value":
        return _has_random_word(found["value"], is_password=False)
    if found.re.groups and found[1]:
        # In a URL, the first group is the password.
        return not re.fullmatch(PLACEHOLDER, found[1])
    return True


def _assigned_credentials(text: str) -> Iterator[Credential]:
    """Find random values that are given to a credential's name, as in `DB_PASSWORD_OLD=...`."""
    position = 0
    secret_name = re.compile(SECRET_NAME, re.IGNORECASE)  # slow, so not on import
    while name := secret_name.search(text, position):
        position = name.end()  # a harmless value may hold the next name, as a URL's query does
        value = ASSIGNED_VALUE.match(text, position, position + LONGEST_JUDGED_VALUE)
        if value and _is_secret_value(name, value[0]):
            position = (ASSIGNED_VALUE.match(text, position) or value).end()
            yield Credential("Password or key", name.start(), position)


def _is_secret_value(name: re.Match[str], value: str) -> bool:
    label = name["label"].lower()
    if label == "token" and re.match(CONTRACT_ADDRESS, value):
        return False
    if label == "_key" and not re.match(LONG_VALUE, value):
        return False
    if name["suffix"] and _is_about_a_credential(name["suffix"], name["operator"], value):
        return False
    return _has_random_word(value, is_password=label.startswith(("pass", "pwd")))


def _is_about_a_credential(suffix: str, operator: str, value: str) -> bool:
    """Whether the value is only related to a credential, as in `TOKEN_URL=...` and `token-fix: 3f2a9c1d`."""
    for word in map(str.lower, re.findall(PART_OF_NAME, suffix)):
        if word in HARMLESS_SUFFIXES or word.removesuffix("s") in HARMLESS_SUFFIXES:
            return True
    if operator.strip() == ":" and re.match(SHORT_COMMIT_ID, value):
        return True
    is_place_in_file = operator == ":" and re.search(FILE_EXTENSION, suffix)
    return bool(is_place_in_file or re.match(URL, value))


def _has_random_word(value: str, *, is_password: bool) -> bool:
    if re.match(PATH_VARIABLE_OR_CODE, value):
        return False
    for word in re.split(WORD_SEPARATOR, value):
        if _looks_random(word) and not _is_name_in_code(word.rstrip(")]?"), is_password):
            return True
    return False


def _is_name_in_code(word: str, is_password: bool) -> bool:
    """Whether this reads as an identifier made of pronounceable words, such as `OAuth2AccessToken`."""
    if not word.isalnum() or word[0].isdigit() or re.search(CHOSEN_NUMBER_AT_END, word):
        return False
    if is_password and not re.search(ENDING_OF_CODE, word):
        return False

    parts = re.findall(PART_OF_NAME, re.sub(VERSION_AT_END, "", word))
    words = [part for part in parts if not part.isupper() and re.fullmatch(SPEAKABLE, part)]
    letters_in_words = sum(len(part) for part in words)
    letters = sum(len(part) for part in parts if not part.isdigit())
    return (
        letters_in_words >= LEAST_SHARE_IN_WORDS * letters
        and letters_in_words >= LEAST_MEAN_WORD_LENGTH * len(words) > 0
        and len(parts) - len(words) <= min(MOST_OTHER_PARTS, len(words) + 1)
    )


def _looks_random(word: str) -> bool:
    if len(word) < SHORTEST_RANDOM_WORD:
        return False
    has_both_cases = word != word.lower() and word != word.upper()
    if has_both_cases and len(word) >= SHORTEST_RANDOM_WORD_OF_LETTERS:
        return True
    if not re.search(r"\d", word):
        return False

    # Names and dates seldom switch between letters and digits.
    switches = len(re.findall(LETTERS_OR_DIGITS, word)) - 1
    if has_both_cases:
        return switches >= 1
    return switches >= 2


@cache
def _compiled_patterns() -> list[tuple[str, re.Pattern[str]]]:
    # The library's patterns are cached, since importing it takes longer than a whole save.
    cache_file = CacheFile(paths.cache_folder())
    library_patterns = cache_file.run(lambda cache: cache.call(_library_patterns))

    compiled = []
    for pattern in (*library_patterns, *OWN_PATTERNS):
        compiled.append((pattern.kind, re.compile(pattern.regex, pattern.flags)))
    return compiled


def _library_patterns() -> list[CredentialPattern]:
    patterns = []
    for name in DETECTORS:
        module_name, _, class_name = name.partition(".")
        module = import_module(f"detect_secrets.plugins.{module_name}")
        detector = getattr(module, class_name)()
        for compiled in detector.denylist:
            regex = compiled.pattern
            if name in SKIPPED_AFTER_FAILURE:
                regex += f"|(?P<skipped>{SKIPPED_AFTER_FAILURE[name]})"
            patterns.append(CredentialPattern(detector.secret_type, regex, compiled.flags))
    return patterns
