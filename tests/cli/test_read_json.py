"""JSON Lines and JSON, as datasets and labelling tools write them."""

import json

import pytest
from reading import json_lines, read, records, refusal, run_on, shown

TEXT = "Mei left Ulm"
EXPECTED = ["Mei/B-PER|left/O|Ulm/B-LOC"]
TRIPLES = [[0, 3, "PER"], [9, 12, "LOC"]]
SPANS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]


def result(start, end, label, text):
    return {"type": "labels", "value": {"start": start, "end": end, "labels": [label], "text": text}}


RESULTS = [result(start, end, label, TEXT[start:end]) for start, end, label in TRIPLES]
OTHER_RESULTS = [{"type": "choices", "value": {"choices": ["news"]}}, {"type": "relation", "from_id": "a"}]

SAME = {
    "tags": {"tokens": TEXT.split(), "tags": ["B-PER", "O", "B-LOC"]},
    "hugging face": {"tokens": TEXT.split(), "pos_tags": [1, 2, 1], "ner_tags": ["U-PER", "O", "U-LOC"]},
    "doccano": {"id": 1, "text": TEXT, "label": TRIPLES[::-1], "Comments": []},
    "older doccano": {"id": 1, "data": TEXT, "label": TRIPLES},
    "doccano with relations": {
        "text": TEXT,
        "label": ["news"],
        "entities": [{"start_offset": s, "end_offset": e, "label": label} for s, e, label in TRIPLES],
        "relations": [{"from_id": 1, "to_id": 2, "type": "left"}],
    },
    "prodigy": {
        "text": TEXT,
        "tokens": [{"text": word} for word in TEXT.split()],
        "spans": [*SPANS, {"start": 4, "end": 8, "label": "X", "answer": "reject"}],
        "answer": "accept",
    },
    "spans with their spaces": {"text": TEXT, "spans": [[0, 4, "PER"], [8.0, 12.0, "LOC"]]},
    "label studio": {"data": {"body": TEXT, "n": 1}, "annotations": [{"result": OTHER_RESULTS + RESULTS}]},
    "older label studio": {"data": {"text": TEXT}, "completions": [{"result": RESULTS}]},
    "short label studio": {"text": TEXT, "names": [item["value"] for item in RESULTS], "annotation_id": 4},
}


@pytest.mark.parametrize("kind", SAME)
def test_every_tool_gives_the_same_sentence(tagline, kind):
    assert read(tagline, "a.jsonl", json_lines(SAME[kind])) == EXPECTED


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_either_name_takes_lines_or_an_array(tagline, name):
    items = [{**SAME["tags"], "note": {"tricky": ['"]}', "\\"]}}] * 2
    indented = json.dumps(items, indent=2).replace("\n", "\r\n")
    for content in (json_lines(*items), json.dumps(items), "\ufeff" + indented, "\n\n" + json_lines(*items)):
        done = run_on(tagline, name, content)
        assert shown(done) == EXPECTED * 2
        assert records(done)[1]["note"] == items[0]["note"]


def test_other_keys_keep_every_digit(tagline):
    members = '"id": 123456789012345678901234567890, "price": 1.10, "\\u00e9": null'
    assert members in run_on(tagline, "a.jsonl", '{"te\\u0078t": "a", "spans": [], ' + members + "}").stdout


def test_numbered_tags(tagline, tmp_path):
    content = json_lines({"tokens": TEXT.split(), "ner_tags": [1, 0, 2]})
    (tmp_path / "names.txt").write_bytes(b"O\r\nB-PER\r\nB-LOC\r\n")
    (tmp_path / "names.json").write_text('[\n "O",\n "B-PER",\n "B-LOC"\n]', encoding="utf-8")
    for names in ("O,B-PER,B-LOC", "['O', 'B-PER', 'B-LOC']", "names.txt", "names.json"):
        assert read(tagline, "a.jsonl", content, "--label-names", names) == EXPECTED
    assert read(tagline, "a.txt", "Mei 1\nleft 0\nUlm 2\n", "--label-names", "names.txt") == EXPECTED
    assert read(tagline, "a.jsonl", content, "--tags", "plain") == ["Mei/1|left/0|Ulm/2"]
    assert "--label-names" in refusal(tagline, "a.jsonl", content)
    assert "a.jsonl:1: label 2 has no name" in refusal(
        tagline, "a.jsonl", content, "--label-names", "O,B-PER"
    )


def test_keys_are_chosen_by_name(tagline):
    content = json_lines({"w": ["a", "b"], "p": ["X", "Y"], "q": ["1", "2"]})
    done = run_on(tagline, "a.jsonl", content, "--word", "w", "--label", "p")
    assert shown(done) == ["a/X|b/Y"]
    assert 'unused list "q"' in done.stderr
    assert read(tagline, "a.jsonl", content, "--word", "w", "--label", "p,q") == ["a/X+1|b/Y+2"]


def annotation(label, **more):
    return {"result": [result(0, 3, label, "Mei")], **more}


@pytest.mark.parametrize(
    "annotations",
    [
        [annotation("A", ground_truth=True, updated_at="2020"), annotation("B", updated_at="2024")],
        [
            annotation("A", updated_at="2024-02-01T10:00:00Z"),
            annotation("B", updated_at="2024-01-30T11:00:00Z"),
        ],
        [annotation("B"), annotation("A")],
        [annotation("A"), annotation("B", was_cancelled=True, ground_truth=True)],
    ],
)
def test_ground_truth_else_the_newest_annotation(tagline, annotations):
    task = {"data": {"text": "Mei"}, "annotations": annotations}
    assert read(tagline, "a.json", json.dumps([task])) == ["Mei/B-A"]


def test_records_without_an_answer_are_left_out_and_reported(tagline):
    content = json_lines(
        {"data": {"text": "untouched"}, "annotations": [], "predictions": [annotation("A")]},
        {"data": {"text": "cancelled"}, "annotations": [{"was_cancelled": True, "result": []}]},
        {"data": {"text": "nothing"}, "annotations": [{"result": []}]},
        {"text": "rejected", "answer": "reject"},
        {"text": "ignored", "answer": "ignore"},
        {"text": "accepted", "answer": "accept"},
    )
    done = run_on(tagline, "a.jsonl", content)
    assert shown(done) == ["nothing/O", "accepted/O"]
    assert "a.jsonl:1: a record has not been annotated" in done.stderr
    assert "(3 times, first on lines 2, 4, 5)" in done.stderr


def test_of_annotators_copies_the_newest_with_spans_is_kept(tagline):
    content = json_lines(
        {"id": 1, "text": "Mei", "label": [[0, 3, "PER"]]},
        {"id": 2, "text": "rain", "label": []},
        {"id": 1, "text": "Mei", "label": []},
        {"id": 2, "text": "rain", "label": []},
        {"id": 1, "text": "other", "label": []},
        {"_task_hash": 9, "_timestamp": 20, "text": "Ulm", "tokens": ["Ulm"], "spans": [[0, 3, "LOC"]]},
        {"_task_hash": 9, "_timestamp": 10, "text": "Ulm", "tokens": ["Ulm"], "spans": [[0, 3, "ORG"]]},
    )
    done = run_on(tagline, "a.jsonl", content)
    assert shown(done) == ["Mei/B-PER", "rain/O", "other/O", "Ulm/B-LOC"]
    assert "a.jsonl:2: a copy of another record has no spans" in done.stderr
    assert "a.jsonl:7: a record has several annotations" in done.stderr


@pytest.mark.parametrize("start", [3, 5, 9], ids=["code points", "utf-16", "bytes"])
def test_a_spans_own_text_decides_the_unit(tagline, start):
    marked = result(start, start + 8, "PER", "Mei\\nChen")
    task = {"data": {"text": "🚣🚣 Mei\nChen rows"}, "annotations": [{"result": [marked]}]}
    (record,) = records(run_on(tagline, "a.json", json.dumps([task])))
    assert record["spans"] == [{"start": 3, "end": 11, "label": "PER", "text": "Mei\nChen"}]


@pytest.mark.parametrize(
    ("text", "spans", "expected", "warning"),
    [
        ("a b c", [[0, 1, "X"], [0, 3, "Y"], [2, 5, "Z"]], "a/B-Y|b/I-Y|c/O", "overlaps"),
        ("東京 abc", [[0, 4, "X"], [2, 6, "Y"], [5, 6, "Z"]], "東/B-X|京/I-X|a/I-X|b/O|c/B-Z", "overlaps"),
        ("preUlmpost", [[3, 6, "LOC"]], "pre/O|Ulm/B-LOC|post/O", "token is split"),
        ("See Go! Team now", [[4, 12, "ORG"]], "See/O|Go/B-ORG|!/I-ORG|Team/I-ORG|now/O", "sentence end"),
        ("a  b", [[1, 3, "X"], [0, 0, "X"]], "a/O|b/O", "2 times"),
    ],
)
def test_spans_are_repaired_and_reported(tagline, text, spans, expected, warning):
    done = run_on(tagline, "a.jsonl", json_lines({"text": text, "label": spans}))
    assert shown(done) == [expected]
    assert "a.jsonl:1:" in done.stderr
    assert warning in done.stderr


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"text": "abc", "label": [[1, 4, "X"]]}', "outside its text of 3"),
        ('{"text": "🚣 a", "label": [[3, 4, "X"]]}', "outside its text of 3"),
        ('{"text": "abc", "label": [[2, 1, "X"]]}', "outside its text"),
        ('{"text": "abc", "label": [[-1, 1, "X"]]}', "whole numbers"),
        ('{"text": "abc", "spans": [{"start": 0, "end": 1, "label": "X", "text": "b"}]}', "is not 'b'"),
        ('{"text": "abc", "label": ["news"]}', "--label"),
        ('{"text": "abc"}', "--label"),
        ('{"body": "abc", "spans": []}', "--word"),
        ('{"tokens": ["a"], "spans": [[0, 1, "X"]]}', '"text"'),
        ('{"tokens": ["a"], "tags": []}', "1 tokens and 0 tags"),
        ('{"tokens": [7], "tags": ["O"]}', "not a string"),
        ('{"tokens": ["a"], "tags": [null]}', "label is empty"),
        ('{"text": "abc", "spans": [}', "not valid JSON"),
        ('"abc"', "JSON object"),
    ],
)
def test_bad_records_stop_or_are_skipped(tagline, record, cause):
    content = json_lines(SAME["tags"]) + record + "\n" + json_lines(SAME["tags"])
    message = refusal(tagline, "a.jsonl", content)
    assert "a.jsonl:2:" in message
    assert cause in message
    assert read(tagline, "a.jsonl", content, "--on-error", "skip") == EXPECTED * 2


def test_an_array_names_the_line_of_a_fault_and_must_be_whole(tagline):
    content = json.dumps([SAME["tags"], {"text": "a"}], indent=1)
    assert f"a.json:{content.count(chr(10)) - 2}:" in refusal(tagline, "a.json", content)
    assert "cut short" in refusal(tagline, "a.json", json.dumps([SAME["tags"]])[:-1])


def test_tagging_keeps_every_given_token(tagline, small_model):
    items = [
        {"tokens": ["Ada", "", " ", "visited"]},
        {"tokens": []},
        {"text": "a  b", "tokens": ["a", " ", "b"]},
    ]
    tagged = records(tagline("tag", small_model, "--from", "jsonl", stdin=json_lines(*items)))
    assert [record["tokens"] for record in tagged] == [item["tokens"] for item in items]
    assert [len(record["tags"]) for record in tagged] == [4, 0, 3]


def test_tagging_reports_what_it_replaces(tagline, small_model):
    content = json_lines({"text": "Ada left", "tokens": ["ada", "left"], "id": 1})
    done = tagline("tag", small_model, "--from", "jsonl", stdin=content)
    assert records(done)[0]["tokens"] == ["Ada", "left"]
    assert 'its own "tokens"' in done.stderr
