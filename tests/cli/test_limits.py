"""Large inputs within the limits work, and those past them are refused at once."""

import json
import math

import pytest
from training import TINY, corpus


def many_tags(count):
    return "".join(f"w{i} T{i}\n" + "\n" * (i % 5 == 4) for i in range(count))


def test_thousands_of_tags_train_and_tag(tagline, tmp_path):
    (tmp_path / "a.txt").write_text(many_tags(3000) + "often A\nseen B\n\n" * 200)
    tagline("train", "a.txt", "-o", "m", "--epochs=2", "--rate=0.1", *TINY, timeout=60)
    assert json.loads(tagline("tag", "m", stdin="often seen").stdout)["tags"] == ["A", "B"]


def test_without_a_crf_plain_tags_are_independent(tagline, tmp_path):
    (tmp_path / "a.txt").write_text(many_tags(3) * 5)
    tagline("train", "a.txt", "-o", "m", "--epochs=3", "--crf=off", *TINY)
    record = json.loads(tagline("tag", "m", "--n-best=20", stdin="w0 w1").stdout)
    chances = [reading["probability"] for reading in record["n_best"]]
    assert len({tuple(reading["tags"]) for reading in record["n_best"]}) == len(chances) == 9
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1, abs=1e-4)
    assert chances[0] == pytest.approx(math.prod(record["confidences"]), abs=1e-3)


def test_twenty_thousand_tags_are_a_wrong_column(tagline, tmp_path):
    (tmp_path / "a.txt").write_text(many_tags(20000))
    done = tagline("train", "a.txt", "-o", "m", check=False, timeout=20)
    assert done.returncode == 1
    assert "wrong column" in done.stderr


def test_a_step_that_fits_no_machine_is_refused(tagline, tmp_path):
    (tmp_path / "a.txt").write_text(("x" * 60 + " O\n") * 200_000 + corpus(10))
    huge = [
        "--preset=paper",
        "--batch=100000",
        "--char-hidden=512",
        "--highway-layers=0",
        "--char-embedding=1024",
        "--lm-weight=0",
    ]
    environment = {"ASAN_OPTIONS": "allocator_may_return_null=1"}
    done = tagline("train", "a.txt", "-o", "m", "--dev=none", *huge, check=False, env=environment)
    assert done.returncode == 1
    assert "smaller --batch" in done.stderr


@pytest.mark.parametrize(
    ("source", "line"),
    [("lines", "%s"), ("tokens", "%s"), ("jsonl", '{"text": "%s"}')],
    ids=["lines", "tokens", "jsonl"],
)
def test_a_record_of_too_many_tokens_is_refused_or_skipped(tagline, small_model, source, line):
    text = "".join(line % record + "\n" for record in (", " * 4_000_001, "Li left Oslo ."))
    done = tagline("tag", small_model, "--from", source, "--to=redacted", "--on-error=skip", stdin=text)
    assert "more than 4000000 tokens" in done.stderr
    assert done.stdout == "[SKIPPED]\n[PER] left [LOC] .\n"
