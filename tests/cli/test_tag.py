"""What `tag` writes, for each format and option."""

import json
import os
import pty
import random
import subprocess

import pytest

TEXT = "Ada Lovelace visited Paris."
CONLLU = (
    "# text = Ada left Oslo.\n"
    "1\tAda\tAda\tPROPN\t_\t_\t2\tnsubj\t_\t_\n"
    "2\tleft\tleave\tVERB\t_\tTense=Past\t0\troot\t_\t_\n"
    "3\tOslo\tOslo\tPROPN\t_\t_\t2\tobj\t_\tSpaceAfter=No\n"
    "3.1\tgone\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "4\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
)


@pytest.fixture
def tag(tagline, small_model):
    return lambda *arguments, **more: tagline("tag", small_model, *arguments, **more)


@pytest.fixture
def plain_model(tagline, tmp_path):
    (tmp_path / "tree.conllu").write_text(CONLLU * 60)
    small = ["--epochs", 12, "--batch", 4, "--word-hidden", 16, "--char-hidden", 16, "--threads", 1]
    tagline("train", "tree.conllu", "--label", "upos,feats", "--dev", "none", "-o", "plain.tagline", *small)
    return "plain.tagline"


def records(done):
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def found(record):
    return [(span["text"], span["label"]) for span in record["spans"]]


def test_running_text_becomes_json(tag):
    [record] = records(tag(stdin=TEXT + "\n"))
    assert record["text"] == TEXT
    assert record["tokens"] == ["Ada", "Lovelace", "visited", "Paris", "."]
    assert record["tags"] == ["B-PER", "I-PER", "O", "B-LOC", "O"]
    assert [(s["start"], s["end"], s["label"]) for s in record["spans"]] == [(0, 12, "PER"), (21, 26, "LOC")]
    assert all(0.5 < span["confidence"] <= 1 for span in record["spans"])
    assert record["spans"][0]["confidence"] <= min(record["confidences"][:2])
    assert record["spans"][1]["confidence"] == record["confidences"][3]


def random_text(seed):
    pieces = [
        "Ada",
        "Zoë",
        "Zoe\u0308",
        "visited",
        "New York",
        "Oslo",
        ".",
        "🙂",
        "北京",
        '"',
        "\\",
        "\x1b",
        "\x9b",
    ]
    gaps = [" ", " ", " ", "", "\t", "\u00a0", "\n", "\r\n", "\r", "\n\n", "\r\n \r\n\r\n", "\u2028"]
    draw = random.Random(seed)
    return "\ufeff" + "".join(draw.choice(pieces) + draw.choice(gaps) for _ in range(12000))


@pytest.mark.parametrize(
    ("unit", "encoding", "width"),
    [("chars", "utf-32-le", 4), ("bytes", "utf-8", 1), ("utf16", "utf-16-le", 2)],
)
def test_offsets_point_into_the_untouched_file(tag, tmp_path, unit, encoding, width):
    text = random_text(width)
    (tmp_path / "a.txt").write_bytes(text.encode())
    whole = text.encode(encoding)
    answers = records(tag("a.txt", "--offsets", unit))
    assert sum(len(record["spans"]) for record in answers) > 1000
    assert "".join(token for r in answers for token in r["tokens"]) == "".join(text[1:].split())
    for record in answers:
        assert record["file"] == "a.txt"
        assert whole.startswith(record["text"].encode(encoding), record["offset"] * width)
        for span in record["spans"]:
            start, end = ((record["offset"] + span[edge]) * width for edge in ("start", "end"))
            assert whole[start:end].decode(encoding) == span["text"]


def test_redacted_text_differs_only_in_its_spans(tag):
    text = random_text(7)
    expected, copied = [], 0
    for record in records(tag(stdin=text)):
        for span in record["spans"]:
            expected += [text[copied : record["offset"] + span["start"]], f"[{span['label']}]"]
            copied = record["offset"] + span["end"]
    assert tag("--to", "redacted", stdin=text).stdout == "".join(expected) + text[copied:]


def test_threads_change_nothing(tag):
    text = random_text(8)
    assert tag("--threads", 1, stdin=text).stdout == tag("--threads", 4, stdin=text).stdout


def test_redacted_text_keeps_its_encoding(tag):
    done = tag("--to", "redacted", "--encoding", "latin1", stdin=b"Ada visited Paris.\xa0\r\n")
    assert done.stdout.encode(errors="surrogateescape") == b"[PER] visited [LOC].\xa0\r\n"


def test_redacted_output_holds_nothing_untagged(tag):
    record = {"text": "Ada visited Paris.", "note": "secret"}
    assert (
        tag("--from", "jsonl", "--to", "redacted", stdin=json.dumps(record)).stdout
        == "[PER] visited [LOC].\n"
    )
    assert tag("--from", "conllu", "--to", "redacted", stdin=CONLLU).stdout == "[PER] left [LOC] .\n"


def test_text_that_a_records_tokens_leave_out_is_tagged_too(tag):
    record = json.dumps({"text": "Ada visited Paris. Omar left Oslo.", "tokens": ["Ada", "visited", "Paris"]})
    done = tag("--from", "jsonl", "--to", "redacted", stdin=record)
    assert done.stdout == "[PER] visited [LOC]. [PER] left [LOC].\n"


def test_composed_and_decomposed_accents_get_the_same_answer(tag):
    one, other = records(tag("--from", "lines", stdin="Zoë left Lima.\nZoe\u0308 left Lima.\n"))
    assert (one["tags"], one["confidences"]) == (other["tags"], other["confidences"])


def test_every_line_gets_a_record(tag):
    lines = [TEXT, "", "  ", "Li left Oslo."]
    assert [r["text"] for r in records(tag("--from", "lines", stdin="\r\n".join(lines)))] == lines


def test_tokens_become_columns(tag):
    done = tag("--from", "tokens", stdin="Ada  left Oslo .\n")
    assert done.stdout == "Ada\tB-PER\nleft\tO\nOslo\tB-LOC\n.\tO\n\n"


def test_columns_come_back_with_one_more(tag):
    rows = ["-DOCSTART- -X-", "", "Ada  NNP", "left VBD", "Oslo NNP", ". .", " ", ""]
    tags = [" O", "", " B-PER", " O", " B-LOC", " O", "", ""]
    done = tag("--from", "columns", stdin="\ufeff" + "\r\n".join(rows))
    assert done.stdout == "\ufeff" + "\r\n".join(row + more for row, more in zip(rows, tags, strict=True))


def test_two_column_files_keep_their_sentences_apart(tag, tmp_path):
    (tmp_path / "a.tsv").write_text("Ada\tx\nleft\tx\nOslo\tx\n.\tx")
    one = tag("a.tsv").stdout
    assert tag("a.tsv", "a.tsv").stdout == one + "\n\n" + one


def test_other_keys_pass_through(tag):
    given = {"id": 7, "meta": {"é": [1.5, None]}, "text": TEXT}
    first = tag("--from", "jsonl", "--n-best", 2, stdin=json.dumps(given))
    assert records(first)[0].items() >= given.items()
    assert tag("--from", "jsonl", "--n-best", 2, stdin=first.stdout).stdout == first.stdout


def test_spans_go_to_the_misc_field_of_conllu(tag):
    rows = [line.split("\t") for line in tag("--from", "conllu", stdin=CONLLU).stdout.split("\n")]
    assert [row[:9] for row in rows] == [line.split("\t")[:9] for line in CONLLU.split("\n")]
    assert [row[9] for row in rows[1:6]] == ["NE=B-PER", "NE=O", "SpaceAfter=No|NE=B-LOC", "_", "NE=O"]


def test_a_model_of_plain_tags(tagline, plain_model):
    blanked = CONLLU.replace("PROPN", "_").replace("VERB", "X").replace("Tense=Past", "_")
    assert tagline("tag", plain_model, "--from", "conllu", stdin=blanked).stdout == CONLLU
    rows = tagline("tag", plain_model, "--to", "conllu", stdin="Ada left Oslo.").stdout.split("\n")
    assert rows[0] == "# text = Ada left Oslo."
    assert rows[2:4] == [
        "2\tleft\t_\tVERB\t_\tTense=Past\t_\t_\t_\t_",
        "3\tOslo\t_\tPROPN\t_\t_\t_\t_\t_\tSpaceAfter=No",
    ]
    [record] = records(tagline("tag", plain_model, "--min-confidence", 1, stdin="qq zz"))
    assert record["tags"] == ["_", "_"]
    refused = tagline("tag", plain_model, "--to", "redacted", stdin=TEXT, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "cannot redact" in refused.stderr


def test_n_best_ranks_the_ways_to_tag_a_whole_record(tag):
    [record] = records(tag("--n-best", 100, "--from", "lines", stdin="Li.\n"))
    chances = [reading["probability"] for reading in record["n_best"]]
    assert sum(chances) == pytest.approx(1, abs=1e-3)
    [record] = records(tag("--n-best", 5, stdin="Bo met Kim. Jo saw Rome."))
    chances = [reading["probability"] for reading in record["n_best"]]
    assert chances == sorted(chances, reverse=True)
    assert len({tuple(reading["tags"]) for reading in record["n_best"]}) == 5
    assert (record["n_best"][0]["tags"], record["n_best"][0]["spans"]) == (record["tags"], record["spans"])
    assert tag("--n-best", 2, "--to", "redacted", stdin=TEXT, check=False).returncode == 2


def test_min_confidence_drops_spans_with_their_tags(tag):
    text = "Ada visited Paris.\n\nvisited Omar Oslo Bo York"
    spans = [span for record in records(tag(stdin=text)) for span in record["spans"]]
    least = (min(s["confidence"] for s in spans) + max(s["confidence"] for s in spans)) / 2
    kept = records(tag("--min-confidence", least, stdin=text))
    assert [span for r in kept for span in r["spans"]] == [s for s in spans if s["confidence"] >= least]
    assert 0 < sum(t.startswith("B-") for r in kept for t in r["tags"]) < len(spans)


def test_recall_bias_redacts_more(tag):
    assert "visited" in tag("--to", "redacted", stdin=TEXT).stdout
    assert "visited" not in tag("--to", "redacted", "--recall-bias", 100, stdin=TEXT).stdout


def test_the_name_of_the_output_chooses_its_format(tag, tmp_path):
    tag("-o", "out.tsv", stdin="Li left Oslo.")
    assert (tmp_path / "out.tsv").read_text() == "Li\tB-PER\nleft\tO\nOslo\tB-LOC\n.\tO\n\n"
    assert "also an input" in tag("out.tsv", "-o", "out.tsv", check=False).stderr


@pytest.mark.parametrize(
    "content", ["Ada B-PER\nleft O\n", "word\ttag\nAda\tB-PER\nleft\tO\n", "1 Ada B-PER _\r\n2 left O _\r\n"]
)
def test_columns_are_not_taken_for_running_text(tag, tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    refused = tag("a.txt", check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "--from" in refused.stderr
    assert len(records(tag("a.txt", "--from", "text"))) == len(records(tag(stdin=content))) == 1


def on_terminal(tagline, *arguments, stdin, env=None):
    reading, writing = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
    subprocess.run([tagline.path, *arguments], input=stdin.encode(), stdout=writing, env=env, check=True)
    shown = os.read(reading, 1 << 16).decode()
    os.close(reading)
    os.close(writing)
    return shown


def test_a_terminal_shows_spans(tagline, small_model):
    assert "\x1b[1;" in on_terminal(tagline, "tag", small_model, stdin=TEXT)
    shown = on_terminal(tagline, "tag", small_model, stdin=TEXT, env={"NO_COLOR": "1"})
    assert shown == "[Ada Lovelace PER] visited [Paris LOC].\r\n"


@pytest.mark.parametrize("to", [[], *(["--to", name] for name in ("jsonl", "columns", "conllu", "redacted"))])
def test_text_sends_no_control_codes_to_a_terminal(tagline, small_model, to):
    text = "Ada left Oslo. \x1b]0;x\x07 \x9b2J \x7f\x08"
    shown = on_terminal(tagline, "tag", small_model, *to, stdin=text, env={"NO_COLOR": "1"})
    assert "left" in shown
    assert not set(shown) & set("\x1b\x07\x9b\x7f\x08")


def test_a_curly_apostrophe_is_a_straight_one(tagline):
    (tagline.folder / "a.txt").write_text(
        "l' DET\neau NOUN\n\nl\u2019 DET\n'90s NOUN\n\nla ADV\nva VERB\n\n" * 5
    )
    tagline("train", "a.txt", "-o", "m", "--epochs", 2, "--dev", "none", "--threads", 1)

    def confidences(*tokens):
        done = tagline("tag", "m", "--from", "tokens", "--to", "jsonl", stdin=" ".join(tokens))
        assert json.loads(done.stdout)["tokens"] == list(tokens)
        return json.loads(done.stdout)["confidences"]

    assert confidences("l\u2019", "\u201890s") == confidences("l'", "'90s") != confidences("l`", "`90s")
