"""`check`: what a corpus holds, and all of its problems."""

import json

import pytest

ADA = "Ada B-PER\nLovelace I-PER\nleft O\n\n"
OSLO = "in O\nOslo B-LOC\n\n"
LI = "Li B-PER\nleft O\n\n"


@pytest.fixture
def check(tagline, tmp_path):
    def run(files, *options):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode(errors="surrogateescape"))
        return tagline("check", *files, *options, check=False)

    return run


def problems(done):
    return [(p["file"], p["line"], p["kind"]) for p in json.loads(done.stdout)["problems"]]


def test_describes_each_file_and_what_they_share(check):
    files = {"a": f"-DOCSTART- O\n{ADA}{OSLO}-DOCSTART- O\n{ADA}", "b": ADA + LI, "c": LI + LI + ADA}
    done = check(files, "--json")
    a, b, c = json.loads(done.stdout)["files"]
    assert a == {
        "file": "a",
        "documents": 2,
        "sentences": 3,
        "tokens": 8,
        "distinct_words": 5,
        "longest_sentence": 3,
        "scheme": "iob2",
        "spans": 3,
        "labels": {"PER": 2, "LOC": 1},
        "duplicates": 1,
        "overlap": {},
        "unseen_tokens": 0,
    }
    assert (b["duplicates"], b["overlap"], b["unseen_tokens"]) == (0, {"a": 1}, 1)
    assert (c["duplicates"], c["overlap"]) == (1, {"a": 1, "b": 3})
    assert (done.returncode, problems(done)) == (0, [])


def test_the_report_for_people(check):
    assert check({"a": ADA + OSLO, "b": ADA + "Acme I-ORG\n"}).stdout.split("\n\n")[1:] == [
        "b\n"
        "  size        2 documents, 2 sentences, 4 tokens, 4 distinct words\n"
        "  longest     3 tokens in a sentence\n"
        "  scheme      iob2, with 2 spans\n"
        "  labels      ORG 1, PER 1\n"
        "  duplicates  0 sentences (0.00%)\n"
        "  overlap     1 sentence (50.00%) also in a\n"
        "  new words   1 token (25.00%) not in a",
        "b:5: warning: a stray tag breaks the scheme; it is read as a span all the same\n"
        "b:5: warning: the label 'ORG' is not in a",
        "0 errors, 2 warnings\n",
    ]


def test_lists_every_error_in_the_order_of_the_lines(check):
    text = ADA + "lost\ncaf\udce9 O\n\n" + "x PER\ny O\nz 0\n\n" + "York I-LOC\n\n" + OSLO + "also\n"
    done = check({"a": text}, "--json")
    assert [problem[1:] for problem in problems(done)] == [
        *[(line, "bad_data") for line in (5, 6, 8, 10)],
        (12, "stray_tag"),
        (17, "bad_data"),
    ]
    assert done.returncode == 1
    assert "a:5: " in done.stderr
    assert done.stderr.count("\n") == 1


def test_lists_the_problems_of_records(check):
    records = [
        {"text": "Ada Lovelace", "label": [[0, 12, "PER"], [0, 3, "PER"]]},
        {"text": "Li", "label": [[0, 9, "PER"]]},
    ]
    text = "".join(json.dumps(record) + "\n" for record in records) + "{broken\n"
    assert [problem[1:] for problem in problems(check({"a.jsonl": text}, "--json"))] == [
        (1, "overlap"),
        (2, "bad_data"),
        (3, "bad_data"),
    ]


def test_the_same_sentence_with_other_spans_is_a_conflict_but_another_scheme_is_not(check):
    files = {
        "a": ADA,
        "b": ADA.replace("I-PER", "E-PER"),
        "c": OSLO.replace("LOC", "PER") + ADA.replace("I-", "B-"),
    }
    done = check(files, "--json")
    assert problems(done) == [("c", 4, "conflict")]
    assert json.loads(done.stdout)["problems"][0]["message"].endswith("a:1")


def test_an_empty_file_does_not_hide_the_others_and_the_report_is_saved(check, tmp_path):
    assert check({"a": "", "b": ADA}, "--json", "-o", "report").returncode == 1
    report = json.loads((tmp_path / "report").read_text())
    assert [file.get("tokens") for file in report["files"]] == [None, 3]
    assert [(p["file"], p["severity"]) for p in report["problems"]] == [("a", "error")]


def test_labels_cannot_send_codes_to_the_terminal(check):
    done = check({"a": ADA, "b": "x B-\x1b[2J\n"})
    assert "[2J" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_the_report_never_overwrites_an_input(check, tmp_path):
    assert check({"a": ADA}, "-o", "a").returncode == 1
    assert (tmp_path / "a").read_text() == ADA
