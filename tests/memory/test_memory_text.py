"""Reading and writing facts, entry files, names and credentials. No repository is needed.

The tests of long texts have no clock. In quadratic time they would run for many minutes.
"""

import random
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory_support import TOKEN, an_entry

from memobank.base.credentials import find_credentials, redact
from memobank.base.errors import MemobankError
from memobank.memory.entry import file_name_for, read_entry, render_entry
from memobank.memory.facts import (
    add_facts,
    escape,
    link_topic,
    read_bullets,
    read_facts,
    render_bullet,
    replace_facts,
    unescape,
)
from memobank.memory.inputs import checked_fact
from memobank.memory.store.remote import checked_url, is_same_remote, repository_name

LONG = 500_000
WORDS = st.text("ab ", min_size=1).map(str.split).filter(bool).map(" ".join)
ODD_LINES = st.text("a1:#-[]{}'\"*&!%@ 潮", min_size=1).map(str.strip).filter(bool)

# What attributes are, as a pattern. It is right, but takes exponential time.
ATTRIBUTES_BY_DEFINITION = r"\s*\[(?:added|source): (?:[^\[\]]|\[\[.*?\]\])*\]$"


def a_fact(text, **changes):
    return checked_fact(an_entry(kind="fact", title=text, body="", path="db.md", **changes))


@given(st.lists(st.sampled_from(["a", " ", "[", "]", "[[", "]]", "[added: ", "[source: "]), max_size=10))
def test_the_attributes_of_a_bullet_start_where_their_definition_says(pieces):
    content = ("x" + "".join(pieces) + "]").strip()
    (bullet,) = read_bullets([f"- {content}"])
    assert bullet.text == re.sub(ATTRIBUTES_BY_DEFINITION, "", content)


@given(WORDS, st.text("a[];\n", min_size=1))
def test_an_attribute_reads_back_as_it_was(text, value):
    (bullet,) = read_bullets([render_bullet(text, {"source": escape(value)})])
    assert bullet.text == text
    assert unescape(bullet.attributes["source"]) == value


@given(st.lists(WORDS, unique=True, min_size=1), st.sampled_from(["", "Prose.", "# T\r\n\r\n## Index\r\n"]))
def test_added_facts_read_back_in_order(texts, file):
    facts = [a_fact(text) for text in texts]
    assert read_facts(add_facts(file, "team", "db.md", facts, {}), "team", "db.md") == facts


def test_a_fact_is_not_added_inside_an_open_code_block():
    with pytest.raises(MemobankError, match="would hide this fact"):
        add_facts("```\ncode\n", "team", "db.md", [a_fact("New")], {})


def test_replacing_facts_keeps_the_other_lines_and_the_line_ends():
    file = "# T\r\n- a\r\n  wrapped\r\n- b\r\n- c\r\n"
    wrapped, _, last = read_facts(file, "team", "db.md")
    replacements = {wrapped.id: None, last.id: last._replace(status="stale")}
    assert replace_facts(file, "team", "db.md", replacements) == "# T\r\n- b\r\n- c [status: stale]\r\n"


@pytest.mark.parametrize(
    ("core", "linked"),
    [
        ("- a\n", "- a\n\n## Index\n- [[db]]\n"),
        ("## Index\n- [[x]]\n\n## More\n", "## Index\n- [[x]]\n- [[db]]\n\n## More\n"),
        ("See [[db]].\n", "See [[db]].\n"),
    ],
)
def test_a_topic_is_linked_once_at_the_end_of_the_index(core, linked):
    assert link_topic(core, "db.md") == linked


@given(ODD_LINES, ODD_LINES)
def test_an_entry_reads_back_as_it_was(title, body):
    entry = an_entry(title=title, body=body, files=("a.py",), blobs={"a.py": "0" * 40})
    assert read_entry(render_entry(entry), entry.scope, entry.path) == entry


@given(st.text())
def test_any_name_gives_one_safe_path_segment(name):
    assert re.fullmatch(r"\w[\w-]{0,48}", file_name_for(name))


def test_names_that_lose_characters_get_different_files():
    assert file_name_for("a/b") != file_name_for("a?b")


@pytest.mark.parametrize(
    "url",
    ["https://host/team/shop", "git@host:team/shop.git", "ssh://git@host:22/team/shop.git/"],
)
def test_spellings_of_one_remote(url):
    assert is_same_remote(url, "https://HOST/team/shop.git")
    assert not is_same_remote(url, "https://host/other/shop.git")
    assert repository_name(url) == "shop"


def test_a_folder_is_the_same_remote_as_its_uri(tmp_path):
    folder = tmp_path / "team memory.git"
    folder.mkdir()
    assert is_same_remote(folder.as_uri(), str(folder))
    assert not is_same_remote(tmp_path.as_uri(), str(folder))


@pytest.mark.parametrize(
    ("before", "credential"),
    [
        ("eyJ, ", "eyJ" + "hbGciOiJI.eyJzdWIiOiIx.c2lnbmF0dXJl"),
        ("sk-x, ", "sk-" + "a" * 20 + "T3Blbk" + "FJ" + "b" * 20),
        ("// a comment\n", "//registry/:_auth" + "Token=npm_abc"),
        ("-" * 80 + "\n", "-----BEGIN " + "PRIVATE KEY-----\nMIIB\n-----END PRIVATE KEY-----"),
        ("Use ", f"{TOKEN}.{TOKEN}-more"),
    ],
)
def test_a_whole_credential_is_redacted_after_a_false_start(before, credential):
    assert redact(f"{before}{credential}\nRest") == f"{before}[redacted]\nRest"


@pytest.mark.parametrize(
    "text",
    [
        "The token: OAuth2AccessToken is rebuilt hourly",
        "Look at auth/token:refreshOAuth2Session next",
        "secret: k8sServiceAccount, then api_key = S3BucketKeyV2",
        "private key: X509Certificate (token: Base64Encoder)",
        "Bearer JsonWebTokenAuthenticationProviderFactory",
        "password: Argon2PasswordHasher",
    ],
)
def test_a_name_in_code_is_not_a_credential(text):
    assert list(find_credentials(text)) == []


@pytest.mark.parametrize(
    "text", ["password: Correct9HorseBattery", "secret=SuperSecret2026", "token: Winter1Xq7z"]
)
def test_a_password_made_of_words_is_a_credential(text):
    assert list(find_credentials(text))


def test_a_random_token_is_not_taken_for_a_name():
    chance = random.Random(1)
    for _ in range(2000):
        token = "a1B" + "".join(chance.choices(string.ascii_letters + string.digits, k=21))
        assert list(find_credentials(f"token: {token}")), token


@pytest.mark.parametrize("piece", ["-", "/", " ", "a", "1", ":", "eyJ", "sk-", "token:", "-BEGIN "])
def test_a_long_run_is_not_a_credential(piece):
    assert list(find_credentials("x" + piece * (LONG // len(piece)))) == []


def test_a_long_run_of_credentials_is_redacted_as_one():
    assert redact(TOKEN * (LONG // len(TOKEN))) == "[redacted]"


@pytest.mark.parametrize("piece", [" ", "[", "]", "`", "[[a]] ", "[added: ", "[source: [[a]] "])
def test_a_long_bullet_is_one_fact(piece):
    line = f"- Frozen [source: {piece * (LONG // len(piece))}] until May [x]"
    assert len(read_facts(line, "team", "db.md")) == 1


def test_a_topic_is_linked_above_many_empty_lines():
    rest = "\n" * LONG + "End"
    assert link_topic(f"## Index{rest}", "db.md") == f"## Index{rest}\n- [[db]]\n"


@pytest.mark.parametrize("character", "/:")
def test_a_long_url_is_read(character):
    url = f"https://{character * LONG}/shop"
    assert repository_name(checked_url(url)) == "shop"
    assert is_same_remote(url, url)
