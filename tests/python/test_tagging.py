import itertools
import json
import multiprocessing
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest

import tagline

SENTENCE = "Ada Lovelace visited New York."
TEXTS = [
    SENTENCE,
    "",
    " \n",
    "Zoë left Oslo. Li visited Lima.",
    "😀 𝒳 Omar left Paris.",
    "Li left Oslo. " * 700,
]


def found(result):
    return [(span.text, span.label) for span in result.spans]


def test_running_text(model):
    result = model.tag(SENTENCE)
    assert result.tokens == ["Ada", "Lovelace", "visited", "New", "York", "."]
    assert result.tags == ["B-PER", "I-PER", "O", "B-LOC", "I-LOC", "O"]
    assert [span[:4] for span in result.spans] == [
        (0, 12, "PER", "Ada Lovelace"),
        (21, 29, "LOC", "New York"),
    ]
    assert all(0.5 < span.confidence <= 1 for span in result.spans)


def test_a_list_is_one_sentence_whose_tokens_stay_as_they_are(model):
    assert found(model.tag(["Zoë", "left", "Oslo", "."])) == [("Zoë", "PER"), ("Oslo", "LOC")]
    for tokens in ([], [""], ["New York", "", " ", "a.b,", "\0"]):
        result = model.tag(tokens)
        assert (result.text, result.tokens, len(result.tags)) == (" ".join(tokens), tokens, len(tokens))


def test_results_are_those_of_the_command(model, small_model, command):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)
    printed = command("tag", small_model, "--from", "jsonl", stdin=lines).stdout.splitlines()
    for result, line in zip(model.tag_many(TEXTS), printed, strict=True):
        ours, theirs = result.to_dict(), json.loads(line)
        assert ours.pop("confidences") == pytest.approx(theirs.pop("confidences"), abs=1e-4)
        assert ours.pop("spans") == [pytest.approx(span, abs=1e-4) for span in theirs.pop("spans")]
        assert ours == theirs


@pytest.mark.parametrize("start", ["😀😀", "\udcff", "\ud83d\ude00", "e\u0301", "a\0b", "\ufeff", "東京\r\n"])
def test_offsets_are_string_indices(model, start):
    text = f"{start} .\nOmar left Oslo."
    result = model.tag(text)
    assert result.spans[-1][:4] == (len(text) - 5, len(text) - 1, "LOC", "Oslo")
    assert "".join(result.tokens) == "".join(text.split())
    assert model.tag([start, "left", "Oslo"]).tokens == [start, "left", "Oslo"]


def test_batches_and_threads_change_nothing(model):
    texts = [*TEXTS, ["Li", "left"]] * 8
    alone = [model.tag(text, threads=1) for text in texts]
    assert list(model.tag_many(texts)) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.tag, texts)) == alone


def test_tag_many_is_lazy_and_answers_what_came_before_a_fault(model):
    assert next(model.tag_many(itertools.repeat(SENTENCE))) == model.tag(SENTENCE)
    results = model.tag_many([SENTENCE, None])
    assert next(results) == model.tag(SENTENCE)
    with pytest.raises(TypeError, match="not NoneType"):
        next(results)


def test_options_apply_to_their_own_call(model):
    assert set(model.tag(SENTENCE, min_confidence=1, recall_bias=0).tags) == {"O"}
    assert len(model.tag(SENTENCE).spans) == 2


def test_plain_tags(plain_model):
    result = plain_model.tag("Li left Oslo.")
    assert (result.tags, result.spans) == (["PROPN", "VERB", "PROPN", "PUNCT"], [])
    assert result.token_spans[2][:4] == (8, 12, "PROPN", "Oslo")


def test_mistakes_raise_ordinary_exceptions(model, corpus, tmp_path):
    for error, message, call in [
        (FileNotFoundError, "absent: cannot", lambda: tagline.load(tmp_path / "absent")),
        (FileNotFoundError, "cannot", lambda: model.save(tmp_path / "absent" / "model")),
        (tagline.ModelError, "small.txt", lambda: tagline.load(corpus)),
        (tagline.ModelError, "<bytes>", lambda: tagline.Model.from_bytes(model.to_bytes()[:-9])),
        (tagline.DataError, "64 MB", lambda: model.tag(" " * (65 << 20))),
        (tagline.DataError, "4000000 tokens", lambda: model.tag("(a" * 2_000_001)),
        (TypeError, "not bytes", lambda: model.tag(b"Ada")),
        (TypeError, "not a str", lambda: model.tag_many("Ada")),
        (TypeError, "did you mean 'threads'", lambda: model.tag("Ada", thread=1)),
        (ValueError, "from 0 to 1", lambda: model.tag_many([], min_confidence=2)),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_pickling(model, small_model):
    result = model.tag(SENTENCE)
    assert model.to_bytes() == small_model.read_bytes()
    assert pickle.loads(pickle.dumps(model)).tag(SENTENCE) == result
    assert pickle.loads(pickle.dumps((result, result.spans))) == (result, result.spans)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_goes_on_with_its_parents_model(model):
    expected = list(model.tag_many(TEXTS * 3))
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()
    child = context.Process(
        target=lambda: sender.send(list(model.tag_many(TEXTS * 3)) == expected), daemon=True
    )
    child.start()
    assert receiver.poll(60)
    assert receiver.recv()
    child.join()


def test_other_threads_run_during_a_call(model):
    text, ticks = "Li left Oslo. " * 100_000, 0
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(model.tag, text, threads=1)
        while not call.done():
            time.sleep(0.001)
            ticks += 1
    assert ticks > 10


def test_ctrl_c_leaves_the_model_usable(model):
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    texts = itertools.repeat("Li left Oslo. " * 10_000)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        all(model.tag_many(texts))
    assert len(model.tag(SENTENCE).spans) == 2


def test_a_notebook_shows_text_and_labels_as_text(train):
    label, text = '<i title="x">', '<script>alert("&amp;")</script> \udc80 Li'
    result = train([(["a", "b"], [label, label])] * 4, dev="none").tag(text)
    tags, shown = set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = shown.append
    parser.feed(result._repr_html_())
    assert tags == {"div", "mark", "b"}
    assert shown.count(label) == len(result.tokens)
    assert "".join(shown).replace(label, "") == text.replace("\udc80", "\ufffd")
