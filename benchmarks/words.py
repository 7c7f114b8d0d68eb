"""Made-up text, in which a few words are very common and most are rare, as in a real language."""

from itertools import accumulate

LETTERS = "abcdefghiklmnoprstuw"
SHORTEST_WORD = 3
LONGEST_WORD = 9


def prose_writer(rng, vocabulary_size):
    """Make a function that writes a text with a given number of words."""
    vocabulary = []
    for _ in range(vocabulary_size):
        length = rng.randint(SHORTEST_WORD, LONGEST_WORD)
        vocabulary.append("".join(rng.choices(LETTERS, k=length)))

    # Zipf's law: the word of rank N is 1/N as common as the first.
    weights = [1 / rank for rank in range(1, vocabulary_size + 1)]
    cumulative_weights = list(accumulate(weights))

    def write(word_count):
        return " ".join(rng.choices(vocabulary, cum_weights=cumulative_weights, k=word_count))

    return write
