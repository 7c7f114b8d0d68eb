"""Finding credentials in text, by `detect-secrets`' patterns and a few for newer formats."""

import os
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from memobank.support.cache_file import CacheFile
from memobank.support.errors import MemobankError
from memobank.support.paths import cache_folder

TOKEN_VARIABLE = "MEMOBANK_MEMORY_TOKEN"
# Those with a telltale shape. Its other detectors go by entropy or keywords, and fire on ordinary notes.
DETECTORS = (
    "aws.AWSKeyDetector azure_storage_key.AzureStorageKeyDetector basic_auth.BasicAuthDetector"
    " discord.DiscordBotTokenDetector github_token.GitHubTokenDetector gitlab_token.GitLabTokenDetector"
    " jwt.JwtTokenDetector mailchimp.MailchimpDetector npm.NpmDetector openai.OpenAIDetector"
    " pypi_token.PypiTokenDetector sendgrid.SendGridDetector slack.SlackDetector"
    " square_oauth.SquareOAuthDetector stripe.StripeDetector telegram_token.TelegramBotTokenDetector".split()
)
KEY_HEADER = r"-+BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-*"
KEYWORD = r"passw(?:or)?d|passphrase|pwd|secret|(?:api|access|secret|private)[ _-]?key|token"
# Where a pattern has a group `value`, it counts only if that looks random.
OWN_PATTERNS = (
    (
        "Private Key",
        rf"(?ms)(?:^[ \t>]*{KEY_HEADER}|{KEY_HEADER}(?:\s|\\n)+(?:MII|[\w+/]{{16}})|PuTTY-User-Key-File-\d)"
        r".*?(?:-END [A-Z0-9 ]+-+|\Z)",
    ),
    ("API Key", r"\b(?:sk-(?:ant|proj|svcacct)-[\w-]{20,}|sk-[A-Za-z0-9]{32,}|AIza[\w-]{35})"),
    ("Access Token", r"\b(?:github_pat_\w{30,}|(?:hf|npm)_[A-Za-z0-9]{34,})"),
    ("Basic Auth Credentials", r"://:([^\s/@$]+)@"),
    ("Authorization Header", r"(?i)\b(?:bearer|authorization: *basic) +(?P<value>[\w.+/=-]{16,})"),
    ("Password or key", rf"(?i)(?:{KEYWORD})[\"'*` ]{{0,3}}[:=][\"'*` ]{{0,4}}(?P<value>[^\s\"'`]{{8,}})"),
)
PLACEHOLDER = re.compile(
    r"(?i)<.*>|\{.*\}|x+|\.+|(my|your)?[_-]?(pass(word)?|pwd?|secret|token)|postgres|changeme"
)


def refuse_secrets(text: str) -> None:
    for kind, start, _ in _found(text):
        line = text.count("\n", 0, start) + 1
        raise MemobankError(
            f"refused: line {line} looks like a credential ({kind}), and git would keep it for ever;"
            " leave it out, and say where it is kept instead"
        )


def redact(text: str) -> str:
    pieces, position = [], 0
    for _, start, end in sorted(_found(text), key=lambda found: found[1]):
        if start >= position:
            pieces += [text[position:start], "[redacted]"]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _found(text: str) -> Iterator[tuple[str, int, int]]:
    token = os.environ.get(TOKEN_VARIABLE)
    for kind, pattern in (
        *[(TOKEN_VARIABLE, re.compile(re.escape(token or "")))] * bool(token),
        *_patterns(),
    ):
        for found in pattern.finditer(text):
            if _is_real(found):
                # Some patterns stop before the credential does.
                rest = re.compile(r"[\w.+/=-]*").match(text, found.end())
                yield kind, found.start(), rest.end() if rest else found.end()


def _is_real(found: re.Match[str]) -> bool:
    if (value := found.groupdict().get("value")) is None:
        return not (found.re.groups and PLACEHOLDER.fullmatch(found[1] or ""))
    if re.match(r"[/$<{~.%]|[\w.]+[(\[]", value):  # a path, a variable or code
        return False
    return any(_looks_random(piece) for piece in re.split(r"[-_./:,;]", value) if len(piece) >= 8)


def _looks_random(word: str) -> bool:
    """Names and dates have few turns between letters and digits."""
    runs = len(re.findall(r"\d+|[A-Za-z]+", word))
    has_both_cases = word != word.lower() and word != word.upper()
    return bool(re.search(r"\d", word) and runs > (1 if has_both_cases else 2)) or (
        has_both_cases and len(word) >= 32
    )


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """The library's are cached, since importing it takes longer than a save."""
    theirs = CacheFile(cache_folder()).run(
        lambda store: store.remember("secret patterns", DETECTORS, _library_patterns)
    )
    return [
        (kind, re.compile(pattern, flags))
        for kind, pattern, flags in (*theirs, *((*p, 0) for p in OWN_PATTERNS))
    ]


def _library_patterns() -> list[tuple[str, str, int]]:
    places = (name.split(".") for name in DETECTORS)
    detectors = (
        getattr(import_module(f"detect_secrets.plugins.{module}"), name)() for module, name in places
    )
    return [(each.secret_type, regex.pattern, regex.flags) for each in detectors for regex in each.denylist]
