"""Threads parse pieces of a long file. One whose lines end in CR is never cut, so it shows what is right."""

import json
import random

import pytest

WORDS = ["Ada", "Lovelace", "visited", "left", "New", "York", "Oslo", "Zoë", ",", "#", "document"]
RANDOM = random.Random(1)
SENTENCES = [RANDOM.choices(WORDS, k=RANDOM.randint(1, 12)) for _ in range(2500)]
BAD = "\udcff"


def blocks(row, above=lambda index: ""):
    return "".join(
        above(i) + "".join(f"{row(n, word)}\n" for n, word in enumerate(words, 1)) + "\n"
        for i, words in enumerate(SENTENCES)
    )


def conllu_row(number, word):
    return f"{number}\t{word}" + "\t_" * 8


def csv_rows(name):
    cells = {",": '","'}
    rows = (f"{name(i, n)},{cells.get(w, w)}\n" for i, s in enumerate(SENTENCES) for n, w in enumerate(s))
    return "sentence,word\n" + "".join(rows)


def json_lines(more=lambda index: {}):
    return "".join(json.dumps({"tokens": s, **more(i)}) + "\n" for i, s in enumerate(SENTENCES))


COLUMNS = blocks(lambda _, word: f"{word} x")
FILES = {
    "plain.conll": "\ufeff" + COLUMNS,
    "marked.conll": blocks(lambda _, word: f"{word} x", lambda i: "-DOCSTART- x\n\n" * (i % 400 == 0)),
    "marked_once.conll": blocks(lambda _, word: word, lambda i: "-DOCSTART-\n\n" * (i == 1000)),
    "plain.conllu": blocks(conllu_row, lambda i: f"# sent_id = {i}\n"),
    "marked.conllu": blocks(conllu_row, lambda i: "# newdoc\n" * (i % 90 == 0)),
    "named.csv": csv_rows(lambda i, _: i),
    "named_once.csv": csv_rows(lambda i, n: "" if n else i),
    "plain.jsonl": "\ufeff" + json_lines(),
    "replaced.jsonl": json_lines(lambda i: {"tags": []} if i > 900 else {}),
    "documents.jsonl": json_lines(lambda i: {"document": i // 50} if 1200 < i < 2000 else {}),
}


def tag(tagline, model, name, content, *options):
    (tagline.folder / name).write_text(content, encoding="utf-8", errors="surrogateescape", newline="")
    done = tagline("tag", model, name, *options, check=False)
    return done.returncode, done.stderr, done.stdout.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def tag_both_ways(tagline, model, name, content, *options):
    found = tag(tagline, model, name, content, *options)
    assert found == tag(tagline, model, name, content.replace("\n", "\r"), *options)
    return found


@pytest.mark.parametrize("name", FILES)
def test_sentences_and_documents_stay_whole(tagline, small_model, name):
    status, warnings, lines = tag_both_ways(tagline, small_model, name, FILES[name], "--to", "jsonl")
    assert (status, len(lines) - 1) == (0, len(SENTENCES))
    assert warnings.count("replaces") == warnings.count(":902: ") == (name == "replaced.jsonl")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rows_are_written_back_with_one_byte_order_mark(tagline, small_model, end):
    lines = tag(tagline, small_model, "a.conll", FILES["plain.conll"].replace("\n", end))[2]
    assert [line.rpartition(" ")[0] for line in lines] == FILES["plain.conll"].split("\n")


@pytest.mark.parametrize("name", ["plain.conll", "named.csv", "plain.jsonl"])
@pytest.mark.parametrize("on_error", ["stop", "skip"])
def test_faults_are_told_in_order(tagline, small_model, name, on_error):
    lines = FILES[name].split("\n")
    spoiled = [n for n in range(len(lines) // 3, len(lines), len(lines) // 40) if lines[n - 1]]
    for at in (number - 1 for number in spoiled):
        lines[at] = lines[at][:-1] + BAD + lines[at][-1]
    status, told, _ = tag_both_ways(tagline, small_model, name, "\n".join(lines), "--on-error", on_error)
    numbers = [int(line.split(f"{name}:")[1].split(":")[0]) for line in told.splitlines() if "UTF-8" in line]
    assert (status, numbers) == ((1, spoiled[:1]) if on_error == "stop" else (0, spoiled))


def test_no_cut_falls_inside_quotes(tagline, small_model):
    note = '"a\n' + "".join(f"{i},b,c\n" for i in range(8000)) + '"'
    content = "sentence,word,note\n" + "1,Ada,\n" * 30 + f"2,left,{note}\n3,Oslo,\n"
    status, _, lines = tag(tagline, small_model, "a.csv", content, "--to", "jsonl")
    assert (status, [json.loads(line)["tokens"][0] for line in lines[:-1]]) == (0, ["Ada", "left", "Oslo"])


def test_the_first_decimal_mark_holds_for_all_pieces(tagline):
    rows = [f"{i // 20};{i % 7};{i % 2}\n" for i in range(30000)]
    (tagline.folder / "train.csv").write_text("sequence;x;label\n" + "".join(rows[:100]))
    tiny = ["--epochs", 1, "--word-hidden", 8, "--feature-embedding", 8, "--threads", 1, "--quiet"]
    tagline("train", "train.csv", "--features", "x", "--dev", "none", "-o", "m", *tiny)
    rows[20005] = "1000;1,5;0\n"
    rows[20100:] = [row.replace(";", ";0.", 1) for row in rows[20100:]]
    status, told, _ = tag(tagline, "m", "a.csv", "sequence;x;label\n" + "".join(rows))
    assert status == 1
    assert "a.csv:20102: '0.3' in column 2 (x) has a point where other numbers have a decimal comma" in told
