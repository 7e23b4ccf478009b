"""A document's tags and confidences depend on that document alone, and a model on its data and seed alone."""

import json
import random
import unicodedata
from itertools import pairwise

import pytest
from conftest import Tagline
from made_up import as_columns, as_records, new_documents
from model_file import ModelFile

SETTINGS = (
    "--char-hidden 18 --word-hidden 20 --word-embedding 17 --epochs 10 --batch 8 --threads 1 "
    "--optimiser adamw --rate 0.03 --dropout 0.1 --input-dropout 0.1"
)
DOCUMENTS = new_documents(seed=5, count=200)


def train(folder, name, *options):
    (folder / "train.txt").write_text(as_columns(new_documents(seed=4, count=80)), encoding="utf-8")
    Tagline(folder)("train", "train.txt", "-o", name, *SETTINGS.split(), *options)
    return folder / name


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invariance")
    return {preset: train(folder, preset, "--preset", preset) for preset in ("fast", "paper")}


@pytest.fixture(params=["fast-float", "fast-int8", "paper-float", "paper-int8"])
def tag(request, tagline, models):
    """Gives, for each document, the tags and the spans' confidences of each sentence."""
    preset, precision = request.param.split("-")

    def tag(documents, *options):
        command = ("tag", models[preset], "--from", "jsonl", "--precision", precision, "--threads", 1)
        results = [[] for _ in documents]
        for record in map(
            json.loads, tagline(*command, *options, stdin=as_records(documents)).stdout.splitlines()
        ):
            results[record["document"]].append((record["tags"], [s["confidence"] for s in record["spans"]]))
        assert any(confidences for result in results for _, confidences in result)
        return results

    return tag


def only(*kinds):
    return pytest.mark.parametrize("tag", kinds, indirect=True)


def test_batches_threads_and_order_change_nothing(tag):
    expected = tag(DOCUMENTS)
    for options in (("--batch", 1), ("--batch", 7), ("--threads", 2)):
        assert tag(DOCUMENTS, *options) == expected, options
    order = random.Random(1).sample(range(len(DOCUMENTS)), len(DOCUMENTS) // 2)
    assert tag([DOCUMENTS[i] for i in order]) == [expected[i] for i in order]


@only("fast-float", "fast-int8")
def test_context_stays_within_its_document(tag):
    first, second = DOCUMENTS[0] + DOCUMENTS[1], DOCUMENTS[0] + DOCUMENTS[2]
    apart = tag([first]) + tag([second])
    assert tag([first, second]) == apart
    assert tag([first + second]) != [apart[0] + apart[1]], "as one document, they do affect each other"


@only("fast-int8")
def test_a_flood_of_new_words_changes_nothing(tag):
    """It is more than the 96 MiB of the word cache, at 32 bytes for each of 20 units.

    unit/test_threads.c flushes a smaller cache, in both precisions.
    """
    flood = [[[(f"{line:x}{i:x}", "O") for i in range(16, 256)]] for line in range(680)]
    results = tag(DOCUMENTS + flood + DOCUMENTS)
    assert results[-len(DOCUMENTS) :] == results[: len(DOCUMENTS)]


def test_decomposed_accents_change_nothing(tag):
    """Every other word is decomposed, so both forms of one word must also share their context."""
    mixed = [
        [
            [(unicodedata.normalize("NFD", w) if i % 2 else w, t) for i, (w, t) in enumerate(s)]
            for s in document
        ]
        for document in DOCUMENTS
    ]
    assert mixed != DOCUMENTS
    assert tag(mixed) == tag(DOCUMENTS)


@only("fast-int8", "paper-float")
def test_windows_over_a_long_sentence_join_up(tag):
    tokens = [token for document in new_documents(seed=6, count=700) for s in document for token in s][
        :10_000
    ]
    [[(tags, _)]] = tag([[tokens]])
    assert len(tags) == 10_000
    for before, after in pairwise(["O", *tags]):
        assert not after.startswith("I-") or before[2:] == after[2:]
    right = sum((found == "O") == (gold == "O") for found, (_, gold) in zip(tags, tokens, strict=True))
    assert right > 9000, "the tags have slipped from their tokens"


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_the_seed_alone_decides_the_model_file(tmp_path, models, preset):
    expected = models[preset].read_bytes()
    assert train(tmp_path, "threads", "--preset", preset, "--threads", 2).read_bytes() == expected
    other = ModelFile(train(tmp_path, "seed", "--preset", preset, "--seed", 2))
    assert (other.tensors["emissions.weight"] != ModelFile(models[preset]).tensors["emissions.weight"]).all()
