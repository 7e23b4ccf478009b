"""Fixtures for the tests of the Python package, which is in build/python."""

import pytest

import tagline as package


@pytest.fixture(scope="session")
def model(small_model):
    return package.load(small_model)


@pytest.fixture(scope="session")
def corpus(small_model):
    return small_model.with_name("small.txt")


@pytest.fixture(scope="session")
def pairs(corpus):
    sentences = [block.splitlines() for block in corpus.read_text(encoding="utf-8").strip().split("\n\n")]
    return [tuple(map(list, zip(*map(str.split, lines), strict=True))) for lines in sentences]


@pytest.fixture(scope="session")
def train():
    """Trains a tiny network quietly."""
    tiny = {"epochs": 2, "batch": 8, "word_hidden": 16, "char_hidden": 16, "threads": 1, "progress": False}
    return lambda data, **options: package.train(data, **(tiny | options))


@pytest.fixture(scope="session")
def plain_model(train, pairs):
    names = {"B": "PROPN", "I": "PROPN", "O": "VERB"}
    rows = [(tokens, [names[tag[0]] for tag in tags[:-1]] + ["PUNCT"]) for tokens, tags in pairs]
    return train(rows, dev="none", epochs=12)


@pytest.fixture
def command(tagline):
    """The command line, under a name that leaves `tagline` to the package."""
    return tagline
