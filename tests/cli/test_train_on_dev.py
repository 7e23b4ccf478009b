"""What training fits to the dev data: the bias on spans, and the confidences."""

import json

import pytest
from training import TINY, doubtful


def train(tagline, dev, *options):
    (tagline.folder / "train.txt").write_text(doubtful(1000))
    (tagline.folder / "dev.txt").write_text(dev)
    settings = ["--epochs=3", "--batch=20", "--rate=0.02", "--join=0", *TINY, *options]
    tagline("train", "train.txt", "--dev", "dev.txt", "-o", "m", "--log", "log", *settings)
    return [json.loads(line) for line in (tagline.folder / "log").read_text().splitlines()]


@pytest.mark.parametrize("options", [[], ["--causal"], ["--crf=off"], ["--average=0"]])
def test_a_span_that_is_worth_the_risk_is_found(tagline, options):
    without = train(tagline, doubtful(250), "--tune-recall=off", *options)
    tuned = train(tagline, doubtful(250), *options)
    assert without[-1]["dev_score"] == 0
    assert tuned[-1]["dev_score"] == pytest.approx(400 / 7, abs=0.01)
    assert json.loads(tagline("eval", "m", "dev.txt", "--json").stdout)["f1"] == pytest.approx(
        400 / 7, abs=0.01
    )
    assert [epoch["loss"] for epoch in tuned] == [epoch["loss"] for epoch in without]


def test_the_bias_is_in_the_best_paths_probabilities_and_not_in_confidences(tagline):
    def tag(n_best):
        return json.loads(tagline("tag", "m", "--to=jsonl", f"--n-best={n_best}", stdin="Sam left").stdout)

    train(tagline, doubtful(250))
    record = tag(100)
    assert record["spans"][0]["confidence"] == pytest.approx(0.4, abs=0.05)
    first, second, *_ = paths = record["n_best"]
    assert (first["tags"], second["tags"]) == (["B-PER", "O"], ["O", "O"])
    assert first["probability"] > 0.5 > second["probability"] > 0.2
    assert sum(path["probability"] for path in paths) == pytest.approx(1, abs=1e-4)
    assert tag(1)["n_best"] == [first]


def test_info_shows_the_bias_and_every_setting(tagline):
    train(tagline, doubtful(250))
    info = json.loads(tagline("info", "m", "--json").stdout)
    rows = [line.split() for line in tagline("info", "m").stdout.splitlines()]
    assert info["span_bias"] == 1
    assert ["span", "bias", "1"] in rows
    assert all([f"--{name}", str(value)] in rows for name, value in info["settings"].items())


def test_init_does_not_inherit_the_bias(tagline):
    train(tagline, doubtful(250))
    (tagline.folder / "m").rename(tagline.folder / "old")
    assert (
        train(tagline, doubtful(250), "--init=old", "--rate=1e-9", "--tune-recall=off")[0]["dev_score"] == 0
    )


def test_too_few_spans_on_dev_decide_nothing(tagline):
    assert train(tagline, doubtful(245))[-1]["dev_score"] == 0


@pytest.mark.parametrize("prefix", ["", "B-"])
def test_a_doubtful_answer_is_as_sure_as_it_is_right(tagline, prefix):
    labels = "A" * 8 + "BCDE" * 3
    (tagline.folder / "a.txt").write_text("".join(f"Sam {prefix}{label}\n\n" for label in labels) * 100)
    tagline("train", "a.txt", "--dev", "a.txt", "-o", "m", "--epochs=4", "--batch=20", "--rate=0.02", *TINY)
    record = json.loads(tagline("tag", "m", "--to", "jsonl", stdin="Sam").stdout)
    assert record["tags"] == [f"{prefix}A"]
    assert record["confidences"] == [pytest.approx(0.4, abs=0.04)]
