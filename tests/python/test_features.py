"""Arrays, tensors, tables and dictionaries as steps."""

import array
import ctypes
import json
import pickle
import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tagline

NAMES = ["x", "y", "z"]


def signal(seed):
    """Three phases of ten steps. Column p is high in phase p, and every number is small and whole."""
    phases = np.repeat(np.roll([0, 1, 2], seed), 10)
    noise = np.random.default_rng(seed).integers(0, 4, (30, 3))
    return (20 * np.eye(3)[phases] + noise).astype(np.float32), phases


SIGNALS = [signal(seed) for seed in range(24)]
X, Y = signal(99)
TAGS = [str(phase) for phase in Y]


class Tensor:
    """Behaves as a PyTorch tensor that needs gradients does. PyTorch itself is too large for these tests."""

    def __init__(self, values, is_attached=True):
        self.values, self.is_attached, self.ndim = values, is_attached, values.ndim

    def __array__(self, *_, **__):
        return self.numpy()

    def numpy(self):
        assert not self.is_attached
        return self.values

    def detach(self):
        return Tensor(self.values, False)

    def float(self):
        return Tensor(self.values.astype(np.float32), self.is_attached)

    def is_floating_point(self):
        return True


FORMS = {
    **{name: lambda x, name=name: x.astype(name) for name in ("float16", "float64", "int64", "uint8", ">f4")},
    "column-major": np.asfortranarray,
    "strided": lambda x: np.repeat(x[::-1], 2, axis=1)[::-1, ::2],
    "objects": lambda x: x.astype(object),
    "lists": lambda x: x.tolist(),
    "list of rows": list,
    "tensor": Tensor,
    "frame": lambda x: pd.DataFrame(x).convert_dtypes(),
    "memoryview": memoryview,
    "strided memoryview": lambda x: memoryview(np.asfortranarray(x, np.float16)),
    "ctypes": lambda x: (ctypes.c_double * 3 * 30).from_buffer_copy(x.astype(float)),
    "rows of the array module": lambda x: [array.array("f", row) for row in x],
}


@pytest.fixture(scope="module")
def fit(train):
    return lambda data, **options: train(data, **{"epochs": 8, "batch": 2, "rate": 0.03} | options)


@pytest.fixture(scope="module")
def phases(fit):
    return fit(SIGNALS, dev=SIGNALS[:3])


def table(signals):
    parts = [
        pd.DataFrame(x, columns=NAMES).assign(clip=n, phase=y, shut=y == 2)
        for n, (x, y) in enumerate(signals)
    ]
    return pd.concat(parts).assign(arm="left")


def test_a_result_has_tags_and_segments(phases):
    result = phases.tag(X)
    assert (result.tags, result.text, result.spans) == (TAGS, "", [])
    assert [segment[:3] for segment in result.segments] == [(0, 10, "0"), (10, 20, "1"), (20, 30, "2")]
    assert result.segments[1].confidence == pytest.approx(np.mean(result.confidences[10:20]))
    assert repr(result) == "<tagline.Result of 30 steps 0:10/0 10:20/1 20:30/2>"
    assert "10:20" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).segments == result.segments
    assert phases.tag(X[:0]).tags == phases.tag([]).segments == []


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_a_matrix_is_the_same(phases, fit, form):
    assert phases.tag(form(X)) == phases.tag(X)
    rows = [(form(x), y.astype(float)) for x, y in SIGNALS]
    assert fit(rows, dev=rows[:3]).to_bytes() == phases.to_bytes()


def test_the_command_agrees(phases, fit, command, tmp_path):
    lines = [json.dumps({"features": x.tolist(), "tags": y.tolist()}) + "\n" for x, y in SIGNALS]
    (tmp_path / "all.jsonl").write_text("".join(lines))
    assert fit(tmp_path / "all.jsonl", dev=SIGNALS[:3]).tag(X) == phases.tag(X)
    phases.save(tmp_path / "model")
    printed = json.loads(command("tag", "model", "--from", "jsonl", stdin=lines[0]).stdout)
    own = phases.tag(SIGNALS[0][0]).to_dict()
    assert own.keys() <= printed.keys()
    assert own["tags"] == printed["tags"]
    assert own["segments"] == [pytest.approx(segment, abs=1e-4) for segment in printed["segments"]]


def test_a_source_may_fill_one_buffer_again_and_again(phases, fit):
    def refilled():
        buffer = np.empty_like(X)
        for x, y in SIGNALS:
            buffer[:] = x
            yield buffer, y

    assert list(phases.tag_many(x for x, _ in refilled())) == [phases.tag(x) for x, _ in SIGNALS]
    assert fit(refilled(), dev=SIGNALS[:3]).to_bytes() == phases.to_bytes()


def test_scores_of_segments(phases, tmp_path):
    answers = np.array([0] * 4 + [1] * 23 + [0] * 3)  # overlaps of 4/10 and 10/23, and a wrong last segment
    scores = phases.evaluate((X, answers), html=tmp_path / "page.html")
    assert (scores.accuracy, scores.edit) == pytest.approx((100 * 14 / 30, 200 / 3))
    assert (scores.f1_at_10, scores.f1_at_25, scores.f1_at_50) == pytest.approx((200 / 3, 200 / 3, 0))
    assert "<svg" in (tmp_path / "page.html").read_text()


def test_tokens_beside_numbers(fit):
    words = ["tick", "tøck"] * 15
    model = fit([(words, x, y) for x, y in SIGNALS])
    result = model.tag((words, X))
    assert (result.tokens, result.tags) == (words, TAGS)
    assert model.tag({"tokens": words, "features": X}) == result
    with pytest.raises(tagline.DataError, match="no words here"):
        model.tag(X)
    records = [
        {"tokens": words, "features": x, "tags": y, "document": n // 4} for n, (x, y) in enumerate(SIGNALS)
    ]
    assert fit(records, dev="none", epochs=1).info()["training"]["documents"] == 6


def test_a_table_is_known_by_its_columns(fit):
    model = fit(table(SIGNALS), features=[*NAMES, "arm", "shut"], sequence="clip", label="phase")
    two = table([(X, Y), SIGNALS[1]])
    result = model.tag(two[["arm", "z", "clip", "shut", "x", "y"]])
    assert result.confidences == model.tag(two[:30]).confidences + model.tag(two[30:]).confidences
    assert result.tags[:30] == TAGS
    assert model.tag(two[:30].to_dict("records")) == model.tag(two[:30])
    assert model.evaluate(two).accuracy == 100
    with pytest.raises(tagline.DataError, match="'y'"):
        model.tag(two.drop(columns="y"))


@pytest.mark.filterwarnings("ignore:.*unused column")
def test_columns_that_are_labelled_by_numbers(fit):
    frame = pd.DataFrame(X).assign(label=Y)
    for features in ([1, 2], range(1, 3), frame.columns[1:3], "2-3"):
        columns = fit(frame, features=features, dev="none", epochs=1).info()["features"]["columns"]
        assert [name for name, role in columns if role == "number"] == ["1", "2"]


def test_a_frame_in_a_pair_keeps_its_names(fit):
    model = fit([(pd.DataFrame(x, columns=NAMES), y) for x, y in SIGNALS])
    assert model.tag(pd.DataFrame(X, columns=NAMES)[NAMES[::-1]]).tags == TAGS


@pytest.mark.parametrize(
    "step",
    [
        lambda p: {"bias": 1.0, "kind": "abc"[p]},
        lambda p: {"next": {"first": np.bool_(p == 0), "in": {"abc"[p], "all"}}},
        lambda p: {"height": np.float32(p)},
        lambda p: ["bias", f"kind={p}"],
    ],
)
def test_dictionaries(fit, step):
    model = fit([(list(map(step, y)), y) for _, y in SIGNALS], epochs=16)
    assert model.tag(list(map(step, Y))).tags == TAGS
    with pytest.warns(tagline.DataWarning, match="left out"):
        assert model.evaluate([([], []), (list(map(step, Y)), Y)]).accuracy == 100


def changed(value, dtype=float):
    x = X.astype(dtype)
    x[4, 1] = value
    return x


FAULTS = {
    "row 5, column 2 .* NaN": changed(np.nan),
    "row 5, column 2 .*is NaN": np.ma.masked_equal(changed(-1), -1),
    "row 5, column 2 .* too large": changed(1e300),
    "row 5, column 2 .* None": changed(None, object).tolist(),
    "row 30 .* 2 numbers": [*X[:-1], X[-1, :2]],
    "2 numbers where 3": X[:, :2],
    r"shape \(30,\)": X[:, 0],
    r"shape \(30, 3, 1\)": X[:, :, None],
}


@pytest.mark.parametrize(("message", "x"), FAULTS.items(), ids=FAULTS)
def test_a_fault_is_named_with_its_place(phases, fit, message, x):
    with pytest.raises(tagline.DataError, match=f"<data>:2: .*{message}"):
        fit([(X, Y), (x, Y)])
    results = phases.tag_many([X] * 99 + [x])
    assert all(next(results).tags == TAGS for _ in range(99))
    with pytest.raises(tagline.DataError, match=f"<input 100>: .*{message}"):
        next(results)


def test_other_mistakes(phases, model, fit):
    for error, message, call in [
        (tagline.DataError, "3 numbers, but this is text", lambda: phases.tag("Ada left.")),
        (tagline.DataError, "must have words", lambda: model.tag(X)),
        (tagline.DataError, "must have words", lambda: model.evaluate([(X, Y)])),
        (tagline.DataError, "30 rows and 29 tags", lambda: fit([(X, Y[1:])])),
        (tagline.DataError, "tag of row 1 is 0.5", lambda: fit([(X, Y + 0.5)])),
        (tagline.DataError, "<data>:2: this is not a matrix", lambda: fit([(X, Y), (["Ada"], ["O"])])),
        (ValueError, "no named columns", lambda: fit(SIGNALS, features="1-2")),
        (TypeError, "complex", lambda: phases.tag(X * 1j)),
        (ValueError, "causal", phases.live),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_a_bad_sequence_can_be_skipped(phases):
    with pytest.warns(tagline.DataWarning):
        assert phases.evaluate([(changed(np.nan), Y), (X, Y)], on_error="skip").tokens == 30


@pytest.mark.parametrize("form", [lambda x: x, lambda x: [dict(zip(NAMES, row, strict=True)) for row in x]])
def test_live_steps_agree_with_tag(fit, form):
    model = fit([(form(x), y) for x, y in SIGNALS], causal=True)
    result, live = model.tag(form(X)), model.live()
    del model
    for _ in range(2):
        with pytest.raises(tagline.DataError, match="<step>"):
            live.step(form(changed(np.nan))[4])
        answers = [live.step(step) for step in form(X)]
        assert [answer.tag for answer in answers] == result.tags
        assert [answer.probability for answer in answers] == pytest.approx(result.confidences, abs=1e-5)
        live.restart()


def test_live_words(train, pairs):
    live = train(pairs, causal=True, epochs=12).live()
    assert [live.step(word).tag for word in pairs[0][0]] == pairs[0][1]


def test_the_page_on_moving_from_crfsuite(monkeypatch):
    monkeypatch.setattr(tagline, "train", partial(tagline.train, threads=1))
    page = (Path(__file__).resolve().parents[2] / "docs/from-crfsuite.md").read_text("utf-8")
    names = {}
    for code in re.findall("^```python\n(.*?)^```", page, re.M | re.S):
        exec(code, names)
    assert names["predicted"] == names["y"]
    assert [(span.text, span.label) for span in names["spans"]] == [("Ada", "PER"), ("Paris", "LOC")]


def test_unlabelled_steps_may_be_arrays(fit, tmp_path):
    path = tmp_path / "steps.jsonl"
    path.write_text(json.dumps({"features": X.tolist()}))
    expected = fit(SIGNALS, unlabelled=path, epochs=1).to_bytes()
    assert fit(SIGNALS, unlabelled=[X], epochs=1).to_bytes() == expected
    assert fit(SIGNALS, unlabelled=X, epochs=1).to_bytes() == expected
