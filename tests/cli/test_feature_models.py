"""A model remembers its columns."""

import json
import random

import pytest
from reading import json_lines, records

TINY = "--word-hidden 16 --feature-embedding 32 --dropout 0 --epochs 12 --rate 0.02 --threads 1 --quiet"
NAMES = ["take", "x", "y", "kind", "phase"]


def recording(count, takes=1):
    """The phase is told by x and kind together, and y is noise."""
    rng = random.Random(count)
    rows = []
    for step in range(count):
        x, kind = rng.choice([-5.5, 5.5]), rng.choice(["up", "down"])
        phase = (x > 0) + 2 * (kind == "up")
        rows.append(
            dict(zip(NAMES, [f"r{step * takes // count}", x, rng.randrange(9), kind, phase], strict=True))
        )
    return rows


def table(rows, names=NAMES, header=True, separator=","):
    lines = [names] * header + [[row[name] for name in names] for row in rows]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


ROWS = recording(12, takes=2)
PHASES = [str(row["phase"]) for row in ROWS]


def train(tagline, name, content, *options):
    (tagline.folder / name).write_text(content)
    tagline("train", name, "-o", "m", *TINY.split(), *options)
    return tagline.folder / "m"


def run(tagline, command, model, name, content, *options, check=True):
    (tagline.folder / name).write_text(content)
    return tagline(command, model, name, *options, check=check)


def tags(tagline, model, name, content, *options):
    done = run(tagline, "tag", model, name, content, "--to", "jsonl", *options)
    return [tag for record in records(done) for tag in record["tags"]]


def refusal(tagline, *arguments):
    done = run(tagline, *arguments, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def info(tagline, model):
    return json.loads(tagline("info", model, "--json").stdout)


@pytest.fixture(scope="module")
def model(tagline_in, tmp_path_factory):
    content = table(recording(600, takes=60))
    return train(
        tagline_in(tmp_path_factory.mktemp("features")),
        "train.csv",
        content,
        "--features",
        "2-4",
        "--sequence",
        "take",
    )


def test_info_shows_the_columns(tagline, model):
    roles = dict(info(tagline, model)["features"]["columns"])
    assert roles == {"x": "number", "y": "number", "kind": "symbol", "take": "sequence", "phase": "label"}
    assert "2 numbers (x, y) and symbols (kind)" in tagline("info", model).stdout


@pytest.mark.parametrize("names", [NAMES, NAMES[::-1], NAMES[:4], ["kind", "y", "x"]])
def test_tag_needs_no_flags(tagline, model, names):
    assert tags(tagline, model, "a.csv", table(ROWS, names)) == PHASES


def test_eval_and_dev_and_init_need_none(tagline, model):
    backwards = table(ROWS, NAMES[::-1])
    assert json.loads(run(tagline, "eval", model, "a.csv", backwards, "--json").stdout)["accuracy"] == 100
    tagline(
        "train", "a.csv", "--init", model, "--dev", "a.csv", "-o", "next", "--epochs", "1", "--threads", "1"
    )
    assert info(tagline, "next")["features"] == info(tagline, model)["features"]
    options = ["--features", "2-4", "--sequence", "1", "--dev", "a.csv"]
    again = train(tagline, "train.csv", table(recording(600, takes=60)), *options)
    assert info(tagline, again)["dev_score"] == 100


def test_init_remembers_new_tags_and_reads_every_file_alike(tagline, model):
    content = table([{**row, "side": "left"} for row in recording(300, takes=30)], ["side", *NAMES])
    (tagline.folder / "b.csv").write_text(content)
    after = train(tagline, "a.csv", content, "b.csv", "--init", model, "--label", "side", "--dev", "b.csv")
    assert ["side", "label"] in info(tagline, after)["features"]["columns"]
    assert info(tagline, after)["dev_score"] == 100
    assert json.loads(tagline("eval", after, "b.csv", "--json").stdout)["accuracy"] == 100


def test_init_learns_from_a_number_that_was_constant_before(tagline):
    rows = recording(600, takes=60)
    options = ["--features", "2-4", "--sequence", "take"]
    first = train(tagline, "a.csv", table([{**row, "x": 1} for row in rows]), *options).rename(
        tagline.folder / "0"
    )
    before = tags(tagline, first, "b.csv", table(ROWS))
    assert before != PHASES
    untrained = train(tagline, "a.csv", table(rows), "--init", first, "--rate", "1e-9", "--epochs", "1")
    assert tags(tagline, untrained, "b.csv", table(ROWS)) == before
    assert (
        tags(tagline, train(tagline, "a.csv", table(rows), "--init", first), "b.csv", table(ROWS)) == PHASES
    )


@pytest.mark.parametrize(
    ("values", "is_refused"),
    [
        ([1700000000.1, 1700000000.2], True),
        ([1700000000, 1700000600], True),
        ([1700000000, 1700086400], False),
        ([5000000.4, 5000001.6], True),
        ([5000000, 5000000.4, 5000001], True),
        ([8000000, 8000001], False),
        ([100000.5] * 300 + [100001.5], False),
        ([1000000.5], False),
        ([1, 1.0000001], False),
    ],
)
def test_a_number_that_floats_would_flatten_is_refused(tagline, values, is_refused):
    rows = [{**row, "y": values[n % len(values)]} for n, row in enumerate(recording(600, takes=60))]
    (tagline.folder / "a.csv").write_text(table(rows))
    done = tagline(
        "train", "a.csv", "--features", "2-4", "-o", "m", *TINY.split(), "--epochs", "1", check=False
    )
    assert done.returncode == is_refused
    assert ("a.csv: the feature 'y' is near" in done.stderr) == is_refused


def test_other_columns_may_stand_in(tagline, model):
    renamed = table(ROWS).replace("x,y,kind", "p,q,r")
    assert tags(tagline, model, "a.csv", renamed, "--features", "p-r") == PHASES
    assert tags(tagline, model, "a.csv", table(ROWS, NAMES[::-1]), "--features", "2-4") == PHASES


def test_json_may_stand_for_the_table(tagline, model):
    assert tags(tagline, model, "a.jsonl", json_lines({"features": ROWS})) == PHASES
    assert (
        tags(tagline, model, "a.jsonl", json_lines({name: [row[name] for row in ROWS] for name in NAMES}))
        == PHASES
    )


@pytest.mark.parametrize(
    ("command", "name", "content", "options", "expected"),
    [
        ("tag", "a.csv", table(ROWS, ["take", "x", "kind"]), [], "there is no column 'y'"),
        ("tag", "a.csv", table(ROWS).replace("take", "clip"), [], "'take' held the sequences"),
        ("eval", "a.csv", table(ROWS, NAMES[:4]), [], "'phase' held the tags"),
        ("tag", "a.csv", table(ROWS), ["--features", "2-3"], "--features chooses 2 columns"),
        ("tag", "a.csv", "x,y,kind,phase\n1,2,up,\n1,up,0\n", [], "a.csv:3: this row has 3 columns"),
        ("tag", "a.txt", "Ada Lovelace visited Paris.\n", [], "not running text"),
        ("tag", "a.txt", "Ada Lovelace visited Paris.\n", ["--from", "text"], "running text has only words"),
        ("tag", "a.jsonl", '{"text": "Ada"}\n', [], 'no list of "features"'),
        ("tag", "a.jsonl", '{"features": [{"x": 1, "kind": "up"}]}\n', [], "feature 'y' is missing"),
    ],
)
def test_what_is_lacking_is_named(tagline, model, command, name, content, options, expected):
    assert expected in refusal(tagline, command, model, name, content, *options)


def test_a_model_of_words_takes_no_features(tagline, small_model):
    assert "words alone" in refusal(tagline, "tag", small_model, "a.csv", table(ROWS), "--features", "x")


def test_what_tag_writes(tagline, model):
    content = table(ROWS, NAMES[:4])
    expected = [f"r{t // 6}\t{t % 6}\t{phase}" for t, phase in enumerate(PHASES)]
    assert run(tagline, "tag", model, "a.csv", content).stdout.split("\n") == [
        *expected[:6],
        "",
        *expected[6:],
        "",
        "",
    ]
    written_back = table(ROWS).replace("phase", "predicted")
    tagline("tag", model, "a.csv", "-o", "b.csv")
    assert (tagline.folder / "b.csv").read_text() == written_back
    assert tagline("tag", model, stdin=content).stdout == written_back


def test_csv_is_written_back_as_csv_or_refused(tagline):
    model = train(tagline, "train.tsv", 'a\t,\nb\t=1+"x"\nc\t-1\n\n' * 40, "--dev", "none", "--epochs", "12")
    rows = 'word,note\r\na,"two\r\nlines"\r\nb,\r\nc,"x"\r\n'
    run(tagline, "tag", model, "a.csv", rows, "-o", "b.csv")
    expected = 'word,note,predicted\r\na,"two\r\nlines",","\r\nb,,"\'=1+""x"""\r\nc,"x",-1\r\n'
    assert (tagline.folder / "b.csv").read_bytes() == expected.encode()
    assert tagline("tag", model, "train.tsv", "-o", "c.csv", check=False).returncode == 2
    assert tagline("convert", "train.tsv", "-o", "c.csv", check=False).returncode == 2
    assert not (tagline.folder / "c.csv").exists()


def test_positions_allow_for_missing_tags(tagline):
    names = ["phase", "x", "y", "kind"]
    rows = recording(600)
    content = "\n".join(table(rows[at : at + 10], names, False, " ") for at in range(0, 600, 10))
    model = train(tagline, "train.txt", content, "--features", "2-4", "--label", "1")
    assert tags(tagline, model, "a.txt", table(ROWS, names, False, " ")) == PHASES
    assert tags(tagline, model, "a.txt", table(ROWS, names[1:], False, " ")) == PHASES
    wider = table(ROWS, ["y", *names], False, " ")
    assert "5 columns where those of training had 4" in refusal(tagline, "tag", model, "a.txt", wider)


def test_objects_are_read_as_crfsuite_reads_them(tagline):
    def record(rows):
        features = [
            {
                "bias": 1.0,
                "no": False,
                "in": [row["kind"]],
                "at": {"side": "left"},
                **({"x": 2} if row["x"] > 0 else {}),
            }
            for row in rows
        ]
        return {"features": features, "tags": [row["phase"] for row in rows]}

    rows = recording(600)
    model = train(
        tagline, "train.jsonl", json_lines(*(record(rows[at : at + 10]) for at in range(0, 600, 10)))
    )
    assert info(tagline, model)["features"]["columns"] == [["x", "number"]]
    assert all(symbol in model.read_bytes() for symbol in [b"bias", b"in:up", b"at:side=left"])
    assert info(tagline, model)["symbols"] == 4
    assert tags(tagline, model, "a.jsonl", json_lines(record(ROWS))) == PHASES


def test_one_sequence_gives_its_last_stretch_for_dev(tagline):
    model = train(
        tagline, "train.csv", table(recording(400), NAMES[1:]), "--features", "1-3", "--epochs", "1"
    )
    assert info(tagline, model)["training"] == {"documents": 1, "sentences": 1, "tokens": 360}
    assert info(tagline, model)["dev"] == {"documents": 1, "sentences": 1, "tokens": 40}


@pytest.mark.parametrize("options", [[], ["--tags", "spans"]])
def test_dev_is_more_than_the_last_phase(tagline, options):
    phases = [
        step // 250 if not options else "abcd"[step // 250] if step % 7 else "O" for step in range(1000)
    ]
    content = "x,label\n" + "".join(f"{step},{phase}\n" for step, phase in enumerate(phases))
    about = info(tagline, train(tagline, "train.csv", content, "--features", "x", "--epochs", "1", *options))
    assert about["dev"]["sentences"] == 4
    assert about["training"]["tokens"] + about["dev"]["tokens"] == 1000
    assert 100 <= about["dev"]["tokens"] <= 125


def test_a_long_sequence_stays_whole(tagline, model):
    content = table(ROWS, NAMES[1:4]) + table(ROWS, NAMES[1:4], header=False) * 8400
    [record] = records(run(tagline, "tag", model, "a.csv", content, "--to", "jsonl"))
    assert record["tags"] == PHASES * 8401


def test_tags_saved_as_floats_score_the_same(tagline, model):
    floats = table([row | {"phase": float(row["phase"])} for row in ROWS])
    assert json.loads(run(tagline, "eval", model, "a.csv", floats, "--json").stdout)["accuracy"] == 100
    tagline("tag", model, "a.csv", "-o", "tagged.csv")
    assert json.loads(tagline("score", "tagged.csv", "--json").stdout)["accuracy"] == 100


def test_the_columns_of_n_best_have_distinct_names(tagline, model):
    done = run(tagline, "tag", model, "a.csv", table(ROWS), "--to", "csv", "--n-best", 3)
    assert done.stdout.splitlines()[0].split(",") == [*NAMES, "predicted", "predicted_2", "predicted_3"]


def test_a_json_record_is_called_by_its_sequence(tagline, model):
    record = {"features": ROWS, "tags": PHASES}
    content = json_lines(record | {"sequence": "suturing"}, record | {"sequence": 4711})
    run(tagline, "eval", model, "a.jsonl", content, "--html", "page.html")
    page = (tagline.folder / "page.html").read_text()
    assert "suturing" in page
    assert "4711" in page


def test_steps_without_words_are_not_called_tokens(tagline, model):
    chosen = ["--features", "2-4", "--sequence", "take"]
    (tagline.folder / "a.csv").write_text(table(ROWS))
    assert "2 documents, 2 sequences, 12 steps\n" in tagline("check", "a.csv", *chosen).stdout
    trained = tagline("train", "a.csv", "-o", "m", "--dev", "none", "--epochs", 1, "--threads", 1, *chosen)
    assert "2 sequences and 12 steps to train on" in trained.stderr
    assert "540 steps, 54 sequences" in tagline("info", model).stdout


def test_the_confidence_of_segments_is_calibrated_on_their_steps(tagline):
    """Each step shows its label, but not whether it starts a span, so few spans come out exactly right."""
    rng, rows = random.Random(1), []
    for take in range(150):
        for label in rng.sample("abcO", 4):
            starts = [True, *(rng.random() < 0.02 for _ in range(11))]
            cells = [label if label == "O" else f"{'IB'[start]}-{label}" for start in starts]
            rows += [{"take": take, "x": "abcO".index(label), "phase": tag} for tag in cells]
    content = table(rows, ["take", "x", "phase"])
    model = train(tagline, "a.csv", content, "--features", "x:symbol", "--sequence", "take", "--dev", "a.csv")
    found = records(tagline("tag", model, "a.csv", "--to", "jsonl"))
    confidences = [segment["confidence"] for record in found for segment in record["segments"]]
    assert sum(confidences) / len(confidences) > 0.95
