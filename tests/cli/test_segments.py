"""Segments: their measures against the definitions written out plainly, and what `tag` and `eval` give."""

import json
import math
import random
import re
from itertools import groupby

import pytest

OVERLAPS = (10, 25, 50)


def runs(tags, background="background"):
    """(label, set of steps) for each run."""
    grouped = groupby(range(len(tags)), key=tags.__getitem__)
    return [(tag, set(steps)) for tag, steps in grouped if tag != background]


def edit_score(gold, found):
    row = list(range(len(found) + 1))
    for i, (wanted, _) in enumerate(gold, 1):
        above, row = row, [i]
        for j, (given, _) in enumerate(found):
            row.append(min(above[j] + (wanted != given), above[j + 1] + 1, row[j] + 1))
    return 100 - 100 * row[-1] / max(len(gold), len(found), 1)


def best_overlaps(gold, found):
    """For each found segment, its greatest intersection over union, and the first gold segment to give it."""
    for label, steps in found:
        shares = [len(steps & other) / len(steps | other) * (label == name) for name, other in gold]
        if shares:
            yield max(shares), shares.index(max(shares))


def reference(sequences, background="background"):
    pairs = [(runs(gold, background), runs(found, background)) for gold, found in sequences]
    gold, found = (sum(map(len, side)) for side in zip(*pairs, strict=True))
    matches = [(n, *best) for n, pair in enumerate(pairs) for best in best_overlaps(*pair)]
    claimed = {k: {(n, index) for n, share, index in matches if share >= k / 100} for k in OVERLAPS}
    return {
        "edit": sum(edit_score(*pair) for pair in pairs) / len(pairs),
        **{f"f1_at_{k}": 200 * len(claimed[k]) / max(gold + found, 1) for k in OVERLAPS},
        "sequences": len(pairs),
        "gold_segments": gold,
        "found_segments": found,
    }


def assert_agrees(scores, expected):
    assert {key: scores[key] for key in expected} == pytest.approx(expected, abs=1e-5)


def rows(sequences):
    return "\n".join("".join(f"{a} {b}\n" for a, b in zip(*pair, strict=True)) for pair in sequences)


@pytest.fixture
def score(tagline):
    def run(sequences, *options):
        return json.loads(tagline("score", "--json", *options, stdin=rows(sequences)).stdout)

    return run


def random_tags(rng, steps, labels, longest):
    tags = []
    while len(tags) < steps:
        tags += [rng.choice(labels)] * rng.randint(1, longest)
    return tags[:steps]


@pytest.mark.parametrize("labels", [2, 3, 12])
def test_agrees_with_the_definitions_on_random_sequences(score, labels):
    rng = random.Random(labels)
    names = ["background", *map(str, range(labels - 1))]
    sequences = [
        [random_tags(rng, steps, names, rng.choice([1, 4, 30])) for _ in "gf"]
        for steps in [*range(1, 40), *(rng.randrange(60, 400) for _ in range(20))]
    ]
    assert_agrees(score(sequences, "--segments"), reference(sequences))
    assert_agrees(score(sequences, "--segments", "--background", "0"), reference(sequences, "0"))
    assert_agrees(score(sequences, "--segments", "--background", "none"), reference(sequences, None))


@pytest.mark.parametrize("segments", [63, 64, 65, 128, 129])
def test_the_edit_distance_carries_from_one_word_of_bits_to_the_next(score, segments):
    rng = random.Random(segments)
    gold = [str(i % 5) for i in range(segments)]
    sequences = [
        (gold, [tag if rng.random() < 0.8 else "2" for tag in gold[by:] + gold[:by]]) for by in range(4)
    ]
    assert_agrees(score(sequences, "--segments"), reference(sequences))


def test_a_worked_example_in_each_style(tagline):
    """The long run of 1 is found in two pieces, of 40% and 50%, and 2 with an overlap of just 10%."""
    text = rows([("1" * 10 + "2" * 10, "1111" + "3" + "11111" + "2" + "3" * 9)])
    assert tagline("score", stdin=text).stdout.endswith(
        "segments  precision  recall      F1     gold    found  correct\n"
        "F1@10         40.00  100.00   57.14        2        5        2\n"
        "F1@25         20.00   50.00   28.57        2        5        1\n"
        "F1@50         20.00   50.00   28.57        2        5        1\n"
        "\naccuracy 50.00% of 20 steps\nedit score 40.00% over 1 sequence\n"
    )
    assert tagline("score", "-l", stdin=text).stdout.endswith(
        "Edit    &           &          &  40.00 \\\\\n"
        "F1@10   &   40.00\\% & 100.00\\% &  57.14 \\\\\n"
        "F1@25   &   20.00\\% &  50.00\\% &  28.57 \\\\\n"
        "F1@50   &   20.00\\% &  50.00\\% &  28.57 \\\\\\hline\n"
    )


def test_parts_of_speech_and_spans_have_segments_only_on_request(score):
    assert "edit" not in score([(["DT", "NN", "NN", "VB"], ["DT", "NN", "VB", "VB"])])
    spans = [(["B-X", "I-X", "B-X", "I-X", "O"], ["B-X", "I-X", "I-X", "I-X", "O"])]
    assert "edit" not in score(spans)
    assert_agrees(score(spans, "--segments"), {"edit": 50, "f1_at_50": 200 / 3, "gold_segments": 2})


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("x,take,phase,predicted\n", ["--sequence", "take"]),
        ("x,take,phase,guess\n", ["--sequence", "Take"]),
        ("x,Sequence,phase,predicted\n", []),
        ("", ["--sequence", 2]),
    ],
)
def test_a_column_tells_sequences_apart(tagline, header, options):
    text = header + "1,a,go,go\n2,,go,stop\n3,b,go,go\n" + (",,,\n" if header else "") + "4,b,go,go\n"
    scores = json.loads(tagline("score", "-d", ",", "--json", *options, stdin=text).stdout)
    assert_agrees(scores, {"tokens": 4, "sequences": 2, "edit": 75})


@pytest.mark.parametrize("column", ["take", "0", "2"])
def test_a_column_of_sequences_must_stand_before_the_tags(tagline, column):
    done = tagline("score", "--sequence", column, stdin="a go go\n", check=False)
    assert (done.returncode, f":1: there is no column '{column}'" in done.stderr) == (1, True)


def test_a_background_that_no_step_has_gets_a_warning(tagline):
    assert "no label is 'idle'" in tagline("score", "--background", "idle", stdin="1 1\n1 2\n").stderr


def test_tens_of_thousands_of_segments(score):
    gold = [str(step // 2 % 7) for step in range(100_000)]
    found = ["7" if step % 20 < 2 else tag for step, tag in enumerate(gold)]
    assert_agrees(score([(gold, found)]), {"edit": 90, "f1_at_50": 90, "found_segments": 50_000})


def test_past_the_limit_only_the_edit_score_is_given_up(tagline):
    done = tagline("score", "--segments", "--json", stdin="1 1\n2 2\n" * 125_001)
    assert "too many for an edit score" in done.stderr
    assert (json.loads(done.stdout)["edit"], json.loads(done.stdout)["f1_at_50"]) == (None, 100)


# With a model

PHASES = {"reach": 0.0, "grasp": 1.0, "O": 2.0}


def write_readings(path, sequences):
    rng = random.Random(path.name)
    lines = [
        f"{name},{rng.gauss(PHASES[tag], 0.3):.3f},{rng.gauss(0, 1):.3f},{tag}\n"
        for name, tags in sequences.items()
        for tag in tags
    ]
    path.write_text("take,x,y,label\n" + "".join(lines), encoding="utf-8")


@pytest.fixture(scope="module", params=["plain", "spans"])
def arm(request, tmp_path_factory, tagline_in):
    """A model of readings without words, a test file, its tags, and which tag is in no segment."""
    folder, rng = tmp_path_factory.mktemp("arm"), random.Random(1)
    write_readings(folder / "train.csv", {n: random_tags(rng, 40, list(PHASES), 12) for n in range(24)})
    test = {"<é>": random_tags(rng, 90, list(PHASES), 12), "long": ["reach"] * 5 + ["grasp"] * 4000}
    write_readings(folder / "test.csv", test)
    columns = ["--features", "x,y", "--sequence", "take", "--tags", request.param]
    settings = ["--epochs", 8, "--batch", 4, "--word-hidden", 16, "--threads", 1, "--dev", "none"]
    tagline_in(folder)("train", "train.csv", "-o", "arm.tagline", "--quiet", *columns, *settings)
    return folder / "arm.tagline", folder / "test.csv", test, "O" if request.param == "spans" else None


def tag_records(tagline, arm, *options):
    return list(map(json.loads, tagline("tag", *arm[:2], "--to", "jsonl", *options).stdout.splitlines()))


def places(segments):
    return [(segment["label"], set(range(segment["start"], segment["end"]))) for segment in segments]


def test_tag_gives_the_runs_of_each_named_sequence(tagline, arm):
    _, path, gold, background = arm
    records = tag_records(tagline, arm, "--n-best", 2)
    assert [(record["file"], record["sequence"]) for record in records] == [
        (str(path), name) for name in gold
    ]
    for record in records:
        assert not {"text", "tokens", "spans"} & set(record)
        for reading in (record, *record["n_best"]):
            assert places(reading["segments"]) == runs(reading["tags"], background)
        for segment in record["segments"]:
            steps = record["confidences"][segment["start"] : segment["end"]]
            assert segment["confidence"] == pytest.approx(math.fsum(steps) / len(steps), abs=2e-4)


def test_a_long_segment_outlives_a_least_confidence(tagline, arm):
    record = tag_records(tagline, arm, "--min-confidence", 0.6)[1]
    assert record["tags"].count("grasp") > 3600
    assert places(record["segments"]) == [run for run in runs(record["tags"], arm[3]) if run[0] != "_"]


def test_eval_and_score_measure_what_tag_gives(tagline, arm, tmp_path):
    model, path, gold, background = arm
    sequences = [(gold[record["sequence"]], record["tags"]) for record in tag_records(tagline, arm)]
    scores = json.loads(tagline("eval", model, path, "--json", "--html", "page.html").stdout)
    assert_agrees(scores, reference(sequences, background))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert re.findall("<figcaption><b><bdi>(.*?)</bdi>", page) == ["&#60;é&#62;", "long"]

    written = tagline("tag", model, path, "--to", "csv").stdout
    options = ["--sequence", "take", "--segments", "--json"]
    kind = ["--tags", "spans" if background else "plain"]
    assert json.loads(tagline("score", *options, *kind, stdin=written).stdout) == scores


def test_a_causal_model_finds_a_span_whose_start_it_missed(tagline, tmp_path):
    """Only the fourth step of each grasp shows it, so no step ever looks like the first."""
    rng = random.Random(2)
    pauses = [["0,O"] * rng.randint(5, 25) for _ in range(60)]
    steps = [step for pause in pauses for step in pause + ["0,grasp"] * 3 + ["1,grasp"] * 7]
    (tmp_path / "late.csv").write_text("\n".join(["x,label", *steps]), encoding="utf-8")
    settings = ["--epochs", 20, "--word-hidden", 16, "--feature-embedding", 8, "--threads", 1, "--causal"]
    tagline("train", "late.csv", "--dev", "late.csv", "-o", "m", "--features", "x", "--log", "log", *settings)
    scores = json.loads(tagline("eval", "m", "late.csv", "--json").stdout)
    assert scores["f1_at_50"] > 90
    epochs = map(json.loads, (tmp_path / "log").read_text(encoding="utf-8").splitlines())
    assert max(epoch["dev_score"] for epoch in epochs) == pytest.approx(scores["accuracy"], abs=0.01)


def test_a_model_of_parts_of_speech_has_no_segments(tagline, tmp_path):
    (tmp_path / "pos.conll").write_text("big ADJ\nred ADJ\ndogs NOUN\n\n" * 4, encoding="utf-8")
    tagline("train", "pos.conll", "-o", "pos.tagline", "--dev", "none", "--epochs", 1, "--threads", 1)
    record = json.loads(tagline("tag", "pos.tagline", "pos.conll", "--to", "jsonl").stdout.splitlines()[0])
    assert list(record) == ["text", "tokens", "tags", "confidences"]
    assert "edit" not in json.loads(tagline("eval", "pos.tagline", "pos.conll", "--json").stdout)
