import inspect
import json
import re
import signal
import threading

import datasets
import pandas as pd
import pyarrow as pa
import pytest

import tagline


@pytest.fixture(scope="module")
def expected(train, corpus):
    return train(corpus, dev=corpus).to_bytes()


def numbered(pairs):
    names = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
    features = {
        "tokens": datasets.Sequence(datasets.Value("string")),
        "ner_tags": datasets.Sequence(datasets.ClassLabel(names=names)),
    }
    rows = [{"tokens": tokens, "ner_tags": list(map(names.index, tags))} for tokens, tags in pairs]
    info = datasets.DatasetInfo(features=datasets.Features(features))
    # Some releases of datasets cannot hash the tables of the latest Arrow, so the fingerprint is given.
    return datasets.Dataset(pa.Table.from_pylist(rows), info, fingerprint="pairs")


def token_rows(pairs):
    rows = [(number, *row) for number, pair in enumerate(pairs) for row in zip(*pair, strict=True)]
    return pd.DataFrame(rows, columns=["sentence_id", "word", "tag"])


FORMS = {
    "pairs": lambda pairs: pairs,
    "generator": lambda pairs: (pair for pair in pairs),
    "dicts": lambda pairs: [{"tokens": tokens, "tags": tags, "n": float("nan")} for tokens, tags in pairs],
    "sentence frame": lambda pairs: pd.DataFrame(pairs, columns=["tokens", "tags"]),
    "frame of arrays": lambda pairs: pa.table(FORMS["sentence frame"](pairs)).to_pandas(),
    "token frame": token_rows,
    "indexed token frame": lambda pairs: token_rows(pairs).set_index("sentence_id"),
    "dataset": numbered,
    "streamed dataset": lambda pairs: numbered(pairs).to_iterable_dataset(),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_rows_in_memory_give_the_model_that_their_file_gives(train, pairs, expected, form):
    assert train(form(pairs), dev=form(pairs)).to_bytes() == expected


def test_keywords_give_the_model_that_flags_give(command, corpus, expected, tmp_path):
    flags = ["--epochs", 2, "--batch", 8, "--word-hidden", 16, "--char-hidden", 16]
    command("train", corpus, "--dev", corpus, "-o", "model", *flags)
    assert (tmp_path / "model").read_bytes() == expected


def test_every_flag_of_train_is_a_keyword(command):
    flags = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", command("train", "--help").stdout, re.MULTILINE))
    keywords = {name.rstrip("_").replace("_", "-") for name in inspect.signature(tagline.train).parameters}
    assert flags - keywords <= {"help", "version", "quiet"}
    assert "highway-layers" in flags


def test_texts_with_spans(train):
    rows = [("😀 Ada left", [(2, 5, "PER")]), ("Oslo slept", {"entities": [(0, 4, "LOC")]})] * 4
    assert sorted(train(rows, dev="none", encoding="utf-16", from_="csv").labels) == ["LOC", "PER"]


def test_scores_are_those_of_the_command(model, small_model, command, tmp_path):
    pair = (["Li", "left", "Oslo", "."], ["B-PER", "B-PER", "B-LOC", "O"])
    (tmp_path / "test.txt").write_text("".join(f"{word} {tag}\n" for word, tag in zip(*pair, strict=True)))
    scores = model.evaluate(tmp_path / "test.txt")
    assert scores[:5] == pytest.approx((100, 200 / 3, 80, 75, 4))
    printed = json.loads(command("eval", small_model, "test.txt", "--json").stdout)
    assert {label: pytest.approx(row._asdict()) for label, row in scores.labels.items()} == printed["labels"]
    assert model.evaluate([pair]) == scores
    assert scores.edit is None


def test_segment_scores_are_those_of_the_command(train, command, tmp_path):
    path = tmp_path / "arm.csv"
    path.write_text("x,label\n" + "".join(f"{(t + t % 5) // 12 % 3}.5,{t // 12 % 3}\n" for t in range(144)))
    model = train(path, dev="none", features="x")
    model.save(tmp_path / "arm.tagline")
    printed = json.loads(command("eval", "arm.tagline", path, "--json", "--background", "0").stdout)
    keys = ["edit", "f1_at_10", "f1_at_25", "f1_at_50"]
    scores = model.evaluate(path, background="0")
    assert [getattr(scores, key) for key in keys] == pytest.approx([printed[key] for key in keys])


def test_progress(train, corpus, capsys):
    train(corpus, progress=True)
    assert re.search(r"tokens to train on.*\nepoch 1/2 .* dev .*\nepoch 2/2 ", capsys.readouterr().err)
    epochs = []
    train(corpus, progress=epochs.append)
    assert [(epoch.number, epoch.epochs) for epoch in epochs] == [(1, 2), (2, 2)]
    assert capsys.readouterr() == ("", "")


def test_repairs_are_warnings(model):
    with pytest.warns(tagline.DataWarning, match="<data>:1: the label 'ORG'") as caught:
        model.evaluate([(["Acme"], ["B-ORG"])])
    assert caught[0].filename == __file__


def test_mistakes_raise_ordinary_exceptions(train, pairs):
    for error, message, data, options in [
        (tagline.DataError, "<data>:2: .* 2 tokens and 1 tags", [pairs[0], (["a", "b"], ["O"])], {}),
        (tagline.DataError, "no labelled tokens", [], {}),
        (TypeError, "<data>:1: a row must be", [[("a", "O"), ("b", "O"), ("c", "O")]], {}),
        (TypeError, "one of its splits", {"train": pairs}, {}),
        (FileNotFoundError, "absent.txt", "absent.txt", {}),
        (ValueError, "epochs cannot be '0'", pairs, {"epochs": 0}),
        (TypeError, "did you mean 'lm_weight'", pairs, {"lm_wieght": 1}),
        (ZeroDivisionError, "zero", pairs, {"progress": lambda epoch: 1 / 0}),
    ]:
        with pytest.raises(error, match=message):
            train(data, **options)


def test_ctrl_c_from_another_thread_stops_training_and_keeps_the_work(train, corpus, tmp_path):
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        train(
            corpus, epochs=100_000, output=tmp_path / "m", progress=lambda e: e.number == 1 and timer.start()
        )
    assert sorted(tagline.load(tmp_path / "m.partial").labels) == ["LOC", "PER"]


def test_unlabelled_text_may_be_in_memory(train, pairs, tmp_path):
    texts = ["Ada left Lima.", "Omar visited Rome."]
    path = tmp_path / "plain.txt"
    path.write_text("\n\n".join(texts))
    expected = train(pairs, unlabelled=path).to_bytes()
    assert expected != train(pairs, lm_weight=1).to_bytes()
    for form in (iter(texts), [text.replace(".", " .").split() for text in texts], [str(path)]):
        assert train(pairs, unlabelled=form).to_bytes() == expected
