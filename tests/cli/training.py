"""What the tests of training share: a tiny network, and made-up corpora."""

import random

TINY = ["--threads=1", "--word-hidden=8", "--char-hidden=4", "--word-embedding=8", "--affix-embedding=4"]
PEOPLE = {"PER": ["Ada", "Omar", "Zoë", "Li"], "LOC": ["Paris", "Oslo", "Lima", "Kyiv"]}


def corpus(count, names=PEOPLE, prefix="B-"):
    """Sentences such as "Ada met Oslo ." in columns. Only a name tells its label."""
    choose = random.Random(count).choice
    rows = [f"{name} {prefix}{label}" for label in names for name in names[label]]
    return "".join(
        f"{choose(rows)}\n{choose(['met', 'left'])} O\n{choose(rows)}\n. O\n\n" for _ in range(count)
    )


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def doubtful(count):
    """Nothing tells when Sam is a name, as he is two times in five. To find him always is an F1 of 4/7."""
    return "".join(f"Sam {'B-PER' if n % 5 < 2 else 'O'}\nleft O\n\n" for n in range(count))
