"""A causal model's answer for a step depends on no later one, however long the sequence."""

import json
import random
from itertools import pairwise

import pytest
from made_up import as_columns, as_csv, new_documents, new_recordings, words_of

SIZES = "--word-hidden 12 --char-hidden 6 --feature-embedding 8 --word-layers 2"
TINY = f"--causal {SIZES} --epochs 15 --rate 0.02 --threads 1"


@pytest.mark.parametrize("precision", ["int8", "float"])
def test_words_of_a_beginning_get_the_same_tags(tagline, tmp_path, precision):
    (tmp_path / "train.txt").write_text(as_columns(new_documents(1, 80)), encoding="utf-8")
    tagline("train", "train.txt", "-o", "m", *TINY.split())
    words = [word for document in new_documents(2, 200) for s in document for word in words_of(s)]
    assert len(words) > 2100, "past a block, where the state is carried from pass to pass"
    lines = "".join(" ".join(words[:end]) + "\n" for end in (len(words), 1, 7, 1500))
    output = tagline(
        "tag", "m", "--from", "tokens", "--to", "jsonl", "--precision", precision, stdin=lines
    ).stdout
    whole, *beginnings = (json.loads(line)["tags"] for line in output.splitlines())
    assert beginnings == [whole[:1], whole[:7], whole[:1500]]
    assert {"B", "I", "O"} == {tag[0] for tag in whole}
    assert all(
        tag[0] != "I" or tag[1:] == before[1:] for before, tag in zip(["O", *whole], whole, strict=False)
    )


def test_numbers_of_a_beginning_get_the_same_tags(tagline, tmp_path):
    (tmp_path / "train.csv").write_text(as_csv(new_recordings(1, [3000])), encoding="utf-8")
    tagline("train", "train.csv", "--features", "a,b", "-o", "m", *TINY.split())
    (sequence,) = new_recordings(2, [2500])
    (tmp_path / "new.csv").write_text(as_csv([sequence, sequence[:1900]]), encoding="utf-8")
    whole, beginning = (
        json.loads(line)["tags"]
        for line in tagline("tag", "m", "new.csv", "--to", "jsonl").stdout.splitlines()
    )
    assert beginning == whole[:1900]
    assert sum(tag == right for tag, (_, right) in zip(whole, sequence, strict=True)) > 0.8 * len(whole)


@pytest.mark.parametrize("setting", ["--context=8", "--char-scope=sentence"])
def test_a_setting_that_looks_ahead_is_refused(tagline, tmp_path, setting):
    (tmp_path / "train.txt").write_text(as_columns(new_documents(1, 5)), encoding="utf-8")
    done = tagline("train", "train.txt", "-o", "m", "--causal", setting, check=False)
    assert done.returncode == 2
    assert setting.partition("=")[0] in done.stderr


def test_a_span_that_shows_at_once_is_not_answered_late(tagline, tmp_path):
    def recordings(seed):
        rng = random.Random(seed)
        for _ in range(20):
            kinds = [
                kind for turn in range(6) for kind in [turn % 2 * rng.randint(1, 2)] * rng.randint(5, 30)
            ]
            yield {
                "features": [[rng.gauss(kind == i, 0.1) for i in range(3)] for kind in kinds],
                "tags": [f"{'BI'[a == b]}-{b}" if b else "O" for a, b in pairwise([0, *kinds])],
            }

    for seed, name in enumerate(["train.jsonl", "test.jsonl"]):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in recordings(seed)))
    tagline("train", "train.jsonl", "-o", "m", *TINY.split())
    assert json.loads(tagline("eval", "m", "test.jsonl", "--json").stdout)["f1"] > 95
