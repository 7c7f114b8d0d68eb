"""Made-up text whose words are as unevenly common as a language's."""

from itertools import accumulate


def prose_writer(rng, vocabulary_size):
    vocabulary = [
        "".join(rng.choices("abcdefghiklmnoprstuw", k=rng.randint(3, 9))) for _ in range(vocabulary_size)
    ]
    zipf = list(accumulate(1 / rank for rank in range(1, vocabulary_size + 1)))
    return lambda words: " ".join(rng.choices(vocabulary, cum_weights=zipf, k=words))
