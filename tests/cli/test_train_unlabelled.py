"""--unlabelled: the language models learn from plain text."""

import json
import random

import pytest
from training import TINY, corpus

TRAIN = ("train", "train.txt", "--dev", "none", "-o", "m.tagline", "--epochs", 3, *TINY)


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "train.txt").write_text(corpus(60), encoding="utf-8")
    choose = random.Random(0).choice
    people, places = ["Ada", "Omar", "Li", "Noor"], ["Paris", "Oslo", "Lima", "Quito"]
    lines = [f"{choose(people)} said so. They flew to {choose(places)} today." for _ in range(3000)]
    (tmp_path / "plain.txt").write_text("\n\n".join(lines), encoding="utf-8")


def first_perplexity(tagline, tmp_path, *settings):
    tagline(*TRAIN, "--unlabelled", "plain.txt", "--unlabelled-share", 20, "--log", "log", *settings)
    return json.loads((tmp_path / "log").read_text().splitlines()[0])["perplexity"]


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_pretraining_comes_before_the_first_epoch(tagline, tmp_path, preset):
    settings = ("--preset", preset, "--optimiser", "adamw", "--rate", 0.02)
    without = first_perplexity(tagline, tmp_path, *settings, "--pretrain", 0)
    assert first_perplexity(tagline, tmp_path, *settings, "--pretrain", 2) < 0.8 * without


def test_words_that_only_the_plain_text_has_are_tagged_by_their_company(tagline):
    tagline(*TRAIN, "--unlabelled", "plain.txt", "--pretrain", 8, "--epochs", 20, "--word-hidden", 16)
    record = json.loads(tagline("tag", "m.tagline", stdin="Noor met Quito.").stdout)
    assert record["tags"] == ["B-PER", "O", "B-LOC", "O"]


def test_refusals(tagline, tmp_path):
    (tmp_path / "empty.txt").write_text("\n")
    assert "no text" in tagline(*TRAIN, "--unlabelled", "empty.txt", check=False).stderr
    assert (
        "--lm-weight 0" in tagline(*TRAIN, "--unlabelled", "plain.txt", "--lm-weight", 0, check=False).stderr
    )
    before = (tmp_path / "plain.txt").read_bytes()
    assert tagline(*TRAIN, "--unlabelled", "plain.txt", "--log", "plain.txt", check=False).returncode
    assert (tmp_path / "plain.txt").read_bytes() == before
