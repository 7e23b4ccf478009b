"""`eval`: a model's predictions against a labelled file."""

import json
import random

import pytest

TRIP = "Ada B-PER\nLovelace I-PER\nvisited O\nNew B-LOC\nYork I-LOC\n. O\n\n"


@pytest.fixture
def evaluate(tagline, small_model):
    return lambda text, *options: json.loads(
        tagline("eval", small_model, "--json", *options, stdin=text).stdout
    )


def counts(scores):
    return scores["gold"], scores["found"], scores["correct"]


def record(text, *spans):
    labels = [[text.index(part), text.index(part) + len(part), label] for part, label in spans]
    return json.dumps({"text": text, "label": labels}) + "\n"


def test_prints_a_table_and_counts_an_unknown_label_as_a_miss(tagline, small_model):
    done = tagline("eval", small_model, stdin=TRIP + TRIP.replace("LOC", "城市"))
    assert done.stdout == (
        "         precision  recall      F1     gold    found  correct\n"
        "LOC          50.00  100.00   66.67        1        2        1\n"
        "PER         100.00  100.00  100.00        2        2        2\n"
        "城市          0.00    0.00    0.00        1        0        0\n"
        "overall      75.00   75.00   75.00        4        4        3\n"
        "\n"
        "accuracy 83.33% of 12 tokens\n"
    )
    assert ":11: the label '城市' is not in the training data" in done.stderr


def test_agrees_with_tag_and_score_on_any_number_of_threads(tagline, small_model, evaluate):
    generator = random.Random(3)
    pieces = [
        "Ada B-PER",
        "Li O",
        "Oslo B-LOC",
        "New B-LOC\nYork I-LOC",
        "left O",
        "Rome B-LOC",
        "York B-PER",
    ]
    sentences = ["\n".join(generator.choices(pieces, k=generator.randint(1, 12))) for _ in range(1500)]
    text = "-DOCSTART- O\n\n" + "\n\n".join(sentences) + "\n"
    tagged = tagline("tag", small_model, "--from", "columns", stdin=text).stdout
    expected = json.loads(tagline("score", "--json", stdin=tagged.split("\n", 1)[1]).stdout)
    assert 0 < expected["f1"] < 100
    assert evaluate(text, "--threads", 1) == evaluate(text, "--threads", 3) == expected


@pytest.mark.parametrize(
    "text", [TRIP.replace("B-", "I-"), TRIP.replace("I-", "E-"), TRIP.replace("I-", "L-")]
)
def test_the_files_scheme_need_not_be_the_models(evaluate, text):
    scores = evaluate(text, "--strict")
    assert (scores["f1"], scores["accuracy"]) == (100, 100)


def test_strict_leaves_out_a_gold_span_that_is_ill_formed(evaluate):
    text = TRIP.replace("B-LOC", "I-LOC")
    assert counts(evaluate(text)) == (2, 2, 2)
    assert counts(evaluate(text, "--strict")) == (1, 2, 1)


def test_text_is_compared_by_offsets(evaluate):
    text = record("Zoë  visited Oslo. Li left New\u00a0York.", ("Zoë", "PER"), ("Oslo", "LOC"), ("Li", "PER"))
    scores = evaluate(text, "--from", "jsonl")
    assert (scores["tokens"], counts(scores)) == (9, (3, 4, 3))


@pytest.mark.parametrize("part", ["Par", "Paris. Li"])
def test_the_answers_never_shape_tokens_or_sentences(evaluate, part):
    scores = evaluate(
        record("Ada visited Paris. Li left Oslo.", ("Ada", "PER"), (part, "LOC")), "--from", "jsonl"
    )
    assert (scores["tokens"], counts(scores)) == (8, (2, 4, 1))


def test_a_file_of_plain_tags_is_refused_for_a_model_of_spans(tagline, small_model):
    done = tagline("eval", small_model, stdin="Ada NNP\nleft VBD\n", check=False)
    assert done.returncode == 1
    assert "'NNP'" in done.stderr


def test_a_model_of_plain_tags_reads_the_field_that_it_learned(tagline, tmp_path):
    rows = "1\tdogs\t_\tNOUN\tNNS\t_\t_\t_\t_\t_\n2\tbark\t_\tVERB\tVBP\t_\t_\t_\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text(rows * 100)
    settings = ["--epochs", 8, "--batch", 4, "--word-hidden", 16, "--char-hidden", 16, "--threads", 1]
    tagline("train", "a.conllu", "--label", "xpos", "--dev", "none", "-o", "m", *settings)
    scores = json.loads(tagline("eval", "m", "a.conllu", "--json").stdout)
    assert (scores["accuracy"], list(scores["tags"])) == (100, ["NNS", "VBP"])
    assert "f1" not in scores


def test_the_page_never_overwrites_the_model(tagline, small_model, tmp_path):
    (tmp_path / "m").write_bytes(small_model.read_bytes())
    assert tagline("eval", "m", "--html", "m", stdin=TRIP, check=False).returncode == 1
    assert (tmp_path / "m").read_bytes() == small_model.read_bytes()
