"""Ways to damage a cache file."""

import os
import random
from contextlib import contextmanager


def with_flipped_bytes(data, seed, count):
    """Most of a small database is unused and zero, so only the other bytes are chosen."""
    rng = random.Random(seed)
    damaged = bytearray(data)
    for position in rng.sample([position for position, byte in enumerate(data) if byte], count):
        damaged[position] ^= 1 << rng.randrange(8)
    return bytes(damaged)


@contextmanager
def keeping_times(file):
    """Damage a file as a failing disk does, so that its seal still holds."""
    status = file.stat()
    yield
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
