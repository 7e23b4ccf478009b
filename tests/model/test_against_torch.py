"""PyTorch opens our model file, and gets our loss, gradients, tags and confidences."""

import json
import subprocess
from itertools import accumulate

import numpy as np
import pytest
import torch
from conftest import Tagline
from made_up import (
    COMMON,
    NAMES,
    as_columns,
    as_csv,
    as_records,
    as_vectors,
    lexicon,
    new_documents,
    new_recordings,
    words_of,
)
from model_file import ModelFile
from torch_model import TorchModel

torch.set_num_threads(1)

SIZES = "--char-embedding 7 --char-hidden 9 --word-embedding 6 --word-hidden 11 --batch 4 --epochs 6"
PAPER = f"--preset paper {SIZES} --optimiser adamw --rate 0.02"
FAST = f"--preset fast {SIZES} --affix-embedding 5 --context 10 --rate 0.02"
SHAPES = {
    "paper": f"{PAPER} --vectors vectors.txt",
    "paper-deep": f"{PAPER} --vectors vectors.txt --lm-weight learned --word-layers 2 --highway-layers 2",
    "paper-bare": f"{PAPER} --highway-layers 0 --lm-weight 0.3 --crf off",
    "fast": f"{FAST} --vectors vectors.txt",
    "fast-plain": f"{FAST} --char-hidden 0 --tags plain",
    "fast-lm": f"{FAST} --lm-weight 1 --word-layers 2",
    "fast-flat": f"{FAST} --word-layers 0",
    "causal": f"{FAST} --causal --context 0 --lm-weight 1 --word-layers 2",
}

TRAINING = [*new_documents(seed=1, count=60), [[("l'été", "O")] * 5]]
UNSEEN = [*new_documents(seed=2, count=4), [[("Qxz", "B-LOC")], [("ΩΩ", "O"), ("QXZ", "B-LOC")]]]
UNSEEN.append([[("l\u2019été", "O"), ("L'été", "O")]])
# Vectors for words as written, for their folded forms, and for words that training never sees.
WITH_VECTORS = dict.fromkeys([*COMMON[::2], *NAMES[::3], *map(str.lower, NAMES[::2]), *lexicon(4, 99), "qxz"])


@pytest.fixture(scope="module", params=SHAPES)
def folder(request, tmp_path_factory):
    """Has the trained model m.tagline."""
    folder = tmp_path_factory.mktemp(request.param)
    (folder / "train.txt").write_text(as_columns(TRAINING), encoding="utf-8")
    (folder / "unseen.txt").write_text(as_columns(UNSEEN), encoding="utf-8")
    (folder / "vectors.txt").write_text(as_vectors(WITH_VECTORS, 13), encoding="utf-8")
    Tagline(folder)("train", "train.txt", "-o", "m.tagline", "--threads", 1, *SHAPES[request.param].split())
    return folder


def check_loss_and_gradients(folder, labelled, documents):
    file = ModelFile(folder / "m.tagline")
    program = Tagline.path.parent / "tests" / "dump_gradients"  # built with -DTAGLINE_TESTS=ON
    subprocess.run([program, "m.tagline", labelled, "gradients"], cwd=folder, check=True)
    ours = ModelFile(folder / "gradients")

    model = TorchModel(file)
    losses = model.losses(documents)
    assert ours.about == pytest.approx({name: loss.item() for name, loss in losses.items()}, rel=1e-5)
    gradients = model.gradients(losses["joint"])
    assert gradients.keys() == ours.tensors.keys()
    for name, gradient in gradients.items():
        largest = np.abs(gradient).max()
        assert largest > 0, name
        np.testing.assert_allclose(ours.tensors[name], gradient, rtol=0, atol=1e-4 * largest, err_msg=name)


def test_same_loss_and_gradients(folder):
    check_loss_and_gradients(folder, "unseen.txt", UNSEEN)


def test_same_tags_and_confidences(folder):
    documents = UNSEEN + new_documents(seed=3, count=10)
    tag = ("tag", "m.tagline", "--from", "jsonl", "--precision", "float")
    records = map(json.loads, Tagline(folder)(*tag, stdin=as_records(documents)).stdout.splitlines())

    file = ModelFile(folder / "m.tagline")
    model, sharpness, seen = TorchModel(file), file.about["sharpness"], set()
    with torch.no_grad():
        emissions = [scores for d in documents for scores in model.emissions(list(map(words_of, d)))]
        for record, scores in zip(records, emissions, strict=True):
            assert record["tags"] == model.best_tags(scores)
            seen.update(record["tags"])
            starts = [0, *accumulate(len(word) + 1 for word in record["tokens"])]
            for span in record["spans"] if model.has_spans and model.directions == 2 else []:
                start, end = starts.index(span["start"]), starts.index(span["end"] + 1)
                chance = model.span_probability(scores, start, record["tags"][start:end], sharpness)
                assert span["confidence"] == pytest.approx(chance, abs=6e-4)  # it has three decimals
    assert len(seen) >= 3, "a model that says only O would prove little"


@pytest.mark.parametrize(
    ("with_words", "settings"),
    [(False, "--features a,b,still"), (False, "--features a,kind --causal"), (True, "--features kind")],
)
def test_the_same_with_features(tagline, tmp_path, with_words, settings):
    columns = settings.split()[1].split(",")
    training = new_recordings(1, [20] * 30, columns, with_words)
    unseen = new_recordings(2, [1, 9, 30], columns, with_words)
    (tmp_path / "train.csv").write_text(as_csv(training), encoding="utf-8")
    (tmp_path / "unseen.csv").write_text(as_csv(unseen), encoding="utf-8")
    settings += f" {SIZES} --feature-embedding 12 --lm-weight 0.7 --rate 0.02 --dev none --threads 1"
    tagline("train", "train.csv", "-o", "m.tagline", *settings.split())
    check_loss_and_gradients(tmp_path, "unseen.csv", [[sequence] for sequence in unseen])

    file = ModelFile(tmp_path / "m.tagline")
    if numbers := [step.numbers for sequence in training for step, _ in sequence if step.numbers]:
        mean, spread = np.mean(numbers, 0), np.std(numbers, 0)
        inverse = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        np.testing.assert_allclose(file.tensors["numbers.statistics"], [mean, inverse], rtol=1e-5)
    model = TorchModel(file)
    records = tagline("tag", "m.tagline", "unseen.csv", "--to", "jsonl", "--precision", "float").stdout
    with torch.no_grad():
        expected = [model.best_tags(model.emissions([words_of(sequence)])[0]) for sequence in unseen]
    assert [json.loads(line)["tags"] for line in records.splitlines()] == expected
    assert len(set(expected[-1])) > 1
