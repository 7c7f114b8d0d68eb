"""A credential is kept out of the stores, whatever it is called and however it comes. All are made up."""

import hashlib
import json
from itertools import product

import pytest
from memory_support import entry_file, save

from memobank.base.credentials import find_credentials, redact
from memobank.memory.summary import Turn, with_turn

HEX = hashlib.sha256(b"made up").hexdigest()
LEAK = f"PRIVATE_KEY_PRODUCTION=0x{HEX}"
LABELS = ["private key", "api key", "secret key", "signing key", "password", "pwd", "secret", "token"]


def spellings(words):
    yield words[0] + "".join(word.title() for word in words[1:])
    for separator in ("_", "__", "-", ".", " ", ""):
        yield separator.join(words)
        yield separator.join(words).upper()


@pytest.mark.parametrize("label", LABELS)
def test_a_name_counts_with_any_prefix_suffix_case_and_separator(label):
    for prefix, suffix in product(["", "staging", "my db"], ["", "2", "old", "production", "for ci"]):
        for name in spellings(f"{prefix} {label} {suffix}".split()):
            for form in ("{}={}", "{}: {}", '"{}": "{}"', 'env["{}"]  =  "{}"', "{} := `{}`", "**{}:** {}"):
                for value in (f"0x{HEX}", HEX[:40], "q7Rt" + "2mZx9LbV"):
                    text = form.format(name, value)
                    assert value[-8:] not in redact(text), text


@pytest.mark.parametrize(
    "text",
    [
        f"DEPLOYER_KEY_2=0x{HEX}",
        f"DB_PASS={HEX[:16]}",
        f"PASSWORD_FILE_SECRET={HEX}",
        f"TOKEN_URL=https://example.test/?api_key_2={HEX}",
        f"SECRET_A=$OTHER;PASSWORD_B={HEX}",
        f"API key (EU): {HEX}",
        f'api_key_old: str = "{HEX * 9}"',
    ],
)
def test_a_credential_is_redacted_to_its_end(text):
    assert HEX[:8] not in redact(text)


@pytest.mark.parametrize(
    "text",
    [
        f"PRIVATE_KEY_PATH=keys/{HEX[:16]}.pem KEY_PATH=keys/{HEX[:16]}",
        f"TOKEN_URL=https://{HEX[:12]}.example.test/token TOKEN_SERVICE=https://{HEX[:12]}.example.test",
        f"TOKEN_ADDRESS_MAINNET=0x{HEX[:40]}, tokenIn: 0x{HEX[:40]}",
        f"token_fix_commit={HEX[:40]}, and on the branch password-reset: {HEX[:10]}",
        f"The token bug was fixed in: {HEX[:40]}",
        f"apiKeyId: {HEX[:20]}, SIGNING_KEY_FINGERPRINT={HEX}, PUBLIC_KEY=0x{HEX}",
        f"CACHE_KEY={HEX}, S3_KEY=uploads/{HEX}, sort_key={HEX}",
        "tokenizer: bert2base4x, PASSWORD_HASHER=Argon2id, max_tokens=10000000",
        "See token_store.py:load2fa4user and TokenCache::get2fa4user",
        "DB_PASSWORD_OLD=${VAULT_2FA_1X} API_KEY_2=<your-key-here>",
    ],
)
def test_what_only_tells_of_a_credential_is_none(text):
    assert list(find_credentials(text)) == []


def test_every_tool_refuses_it_in_every_field(mcp, store):
    id = save(mcp, "Deploy")
    head = store.git("rev-parse HEAD")
    calls = [
        ("memory_save", {"kind": "note", "title": "T"}, ["title", "body", "topic", "tags", "files"]),
        ("memory_save", {"kind": "fact", "title": "T"}, ["title", "body", "topic", "tags"]),
        ("memory_update", {"id": id}, ["title", "body", "tags", "files"]),
        ("msg_send", {"to": "all", "text": "T"}, ["to", "text", "topic", "me"]),
        ("team_status", {}, ["task", "blockers"]),
    ]
    for tool, arguments, fields in calls:
        for field in fields:
            value = [LEAK] if field in ("tags", "files", "blockers") else LEAK
            assert "credential" in mcp.refusal(tool, **arguments | {field: value}), (tool, field)
    assert "credential" in mcp.refusal("memory_update", id=id, title=LEAK.replace("=", "=\n"))
    assert store.git("rev-parse HEAD") == head


@pytest.mark.parametrize("field", ["body", "author", "path"])
def test_an_import_refuses_it(project, field):
    project.write({"in.jsonl": json.dumps({"kind": "fact", "title": "T", field: LEAK})})
    assert "credential" in project.error("memory", "import", "in.jsonl")


def test_a_summary_leaves_it_out():
    summary = with_turn("", Turn([f"Deploy with {LEAK}"], [LEAK], LEAK, LEAK), 8000)
    assert "Deploy with" in summary
    assert HEX[:8] not in summary


@pytest.mark.parametrize(
    "files",
    [
        {"notes/n.md": entry_file(title="Deploy", api_key_old=HEX)},
        {"db.md": f"- Deploy [source: ann; api_key_old: {HEX}]\n"},
    ],
)
def test_a_key_that_was_written_by_hand_does_not_move_to_the_team(join, serve, files):
    ann = join("ann")
    for name, text in files.items():
        path = ann.folder / "personal" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    with serve(ann) as mcp:
        (row,) = mcp("memory_search")["results"]
        assert "credential" in mcp.refusal("memory_update", id=row["id"], scope="team")
