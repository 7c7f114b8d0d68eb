"""How rules are matched against a change, with no repository."""

import random

import pytest

from memobank.context.ranking import CLEAR_MATCH, relevance_of
from memobank.documents.rules import terms
from memobank.documents.rules.rule import BACKGROUND, BINDING, PLAIN, Rule, RuleTerms

FILLER = [f"Keep widget{number} apart from gadget{number}." for number in range(30)]


def rule(text, example="", force=BINDING):
    code = terms.code_span_terms(text)
    prose = terms.prose_terms(text) - code
    in_example = terms.example_terms(example) - code - prose
    groups = RuleTerms(" ".join(code), " ".join(prose), "", " ".join(in_example))
    fields = dict.fromkeys(Rule._fields, ())
    return Rule(**fields | {"force": force, "terms": groups})


def scores(change, *rules):
    """The scores of these rules, among thirty others that have nothing to do with the change."""
    found = relevance_of([*rules, *map(rule, FILLER)], change)
    return [relevance.score for relevance in found[: len(rules)]]


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Never call `findUnique`.", "await db.user.findUnique({ id })"),
        ("Never read `process.env`.", "const port = process.env.PORT"),
        ("Never use `any`.", "let value: any"),
        ("Never use `?.` on a required field.", "user?.name"),
        ("Tokens are parsed in one place.", "parse_token(text)"),
        ("Never swallow exceptions or errors.", "try { run() } catch {}"),
        ("Never hardcode absolute paths.", "folder = '/var/data'"),
        ("Beträge nie mit `parseFloat` lesen.", "parseFloat(x)"),
        ("金额禁止使用parseFloat读取", "parseFloat(x)"),
        ("禁止直接修改库存数量", "# 修改库存"),
    ],
)
def test_a_rule_matches_the_code_that_breaks_it(text, change):
    assert scores(change, rule(text))[0] >= CLEAR_MATCH


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Never use any of these without a reason.", "let value: any"),
        ("2. Ask for a review.", "count = 2"),
        ("Never call `findUnique`.", ""),
    ],
)
def test_a_word_that_says_nothing_is_no_match(text, change):
    assert scores(change, rule(text)) == [0]


def test_a_rare_word_counts_for_more_than_a_common_one():
    common = [rule(f"Close the socket{suffix}.") for suffix in ("", " first", " last", " twice")]
    rare, *others = scores("socket.encrypt()", rule("Always encrypt."), *common)
    assert rare > max(others)


def test_words_in_a_row_count_for_more_than_the_same_words_apart():
    (together,) = scores("window.location = url", rule("Never set `window.location`."))
    (apart,) = scores("location = url; window = 1", rule("Never set `window.location`."))
    assert together > apart > 0


def test_a_keyword_counts_for_little_in_prose():
    keyword, other = scores("return ledger", rule("Always return early."), rule("Always ledger early."))
    assert keyword < other / 2


def test_firmer_wording_ranks_higher():
    text = "Amounts go through the ledger."
    binding, plain, background = scores(
        "ledger", *(rule(text, force=f) for f in (BINDING, PLAIN, BACKGROUND))
    )
    assert binding > plain > background > 0


def test_a_match_in_the_example_counts_for_the_rule():
    (found,) = relevance_of(
        [rule("Never cast blindly.", example="x as unknown as Row")], "y as unknown as Row"
    )
    assert found.score > 0
    assert found.is_in_example


def test_a_long_rule_does_not_win_by_its_length():
    long_text = "Use the ledger. " + " ".join(f"word{number}" for number in range(200))
    short, long = scores("ledger", rule("Use the ledger."), rule(long_text))
    assert short > 3 * long


@pytest.mark.parametrize(
    "forms",
    [
        ["query", "Queries", "queried"],
        ["log", "logs", "logging", "logged"],
        ["cache", "caches", "caching", "cached"],
        ["class", "classes"],
    ],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({terms.stem(form) for form in forms}) == 1


@pytest.mark.parametrize("seed", range(5))
def test_a_score_does_not_depend_on_the_order_of_the_rules(seed):
    rng = random.Random(seed)
    words = [f"name{number}" for number in range(40)]
    rules = [rule(" ".join(rng.sample(words, 12)) + f" `{rng.choice(words)}`") for _ in range(50)]
    change = " ".join(rng.sample(words, 20))

    forwards = relevance_of(rules, change)
    assert relevance_of(rules[::-1], change) == forwards[::-1]
