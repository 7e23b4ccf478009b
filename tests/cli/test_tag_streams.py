"""`tag` on bad records, pipes and very long input."""

import json
import select
import signal
import subprocess
from pathlib import Path

import pytest

GOOD = b"Ada visited Paris.\n\n"
SPOILED = GOOD + b"Omar \xff secret\n\n" + GOOD


@pytest.fixture
def tag(tagline, small_model):
    return lambda *arguments, **more: tagline("tag", small_model, *arguments, **more)


@pytest.fixture
def start(tagline, small_model):
    def start_tagging(*arguments, **streams):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.Popen([tagline.path, "tag", small_model, *arguments], bufsize=0, **pipes)

    return start_tagging


def test_all_before_a_bad_record_is_written_and_nothing_after(tag):
    done = tag("--to", "redacted", stdin=GOOD * 3000 + SPOILED + GOOD * 3000, check=False)
    assert done.returncode == 1
    assert done.stdout == "[PER] visited [LOC].\n\n" * 3001
    assert ":6003: " in done.stderr


def test_a_failed_run_leaves_no_output_file(tag, tmp_path):
    assert tag("-o", "out.jsonl", stdin=SPOILED, check=False).returncode == 1
    assert not list(tmp_path.iterdir())


def test_skipped_records_keep_their_place(tag):
    done = tag("--on-error", "skip", stdin=SPOILED)
    assert [json.loads(line).get("skipped") for line in done.stdout.splitlines()] == [None, True, None]
    assert ":3: " in done.stderr
    redacted = tag("--on-error", "skip", "--to", "redacted", stdin=SPOILED).stdout
    assert redacted == "[PER] visited [LOC].\n\n[SKIPPED]\n\n[PER] visited [LOC].\n\n"
    lines = '{"text": "Li left Oslo."}\n{"text": secret\n{"text": "Li left Lima."}\n'
    redacted = tag("--on-error", "skip", "--from", "jsonl", "--to", "redacted", stdin=lines).stdout
    assert redacted == "[PER] left [LOC].\n[SKIPPED]\n[PER] left [LOC].\n"


@pytest.mark.parametrize(
    ("source", "question", "answer_lines"),
    [
        ("text", GOOD, 1),
        ("lines", b"Ada visited Paris.\n", 1),
        ("jsonl", b'{"text": "Ada visited Paris."}\n', 1),
        ("tokens", b"Ada visited Paris .\n", 5),
        ("columns", b"Ada\nvisited\nParis\n.\n\n", 5),
    ],
)
def test_each_record_is_answered_before_the_next_comes(start, source, question, answer_lines):
    with start("--from", source) as process:
        for _ in range(3):
            process.stdin.write(question)
            assert select.select([process.stdout], [], [], 20)[0]
            assert b"B-LOC" in b"".join(process.stdout.readline() for _ in range(answer_lines))
        assert process.communicate() == (b"", b"")


def test_a_closed_pipe_ends_quietly(start, tmp_path):
    (tmp_path / "a.txt").write_bytes(GOOD * 20000)
    with start(tmp_path / "a.txt") as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == -signal.SIGPIPE


def test_a_failed_write_is_an_error(start):
    with Path("/dev/full").open("wb") as full, start(stdout=full) as process:
        assert b"cannot write" in process.communicate(GOOD)[1]
        assert process.returncode == 1


@pytest.mark.parametrize("gap", ["\r\n", " ", ""])
def test_an_overlong_paragraph_is_cut_and_nothing_is_lost(tag, gap):
    word = "é" + "x" * 20000
    text = "start\n\n" + gap.join([word] * 900) + "\n\nend\n"
    records = [json.loads(line) for line in tag(stdin=text).stdout.split("\n")[:-1]]
    assert len(records) > 3
    assert all(text.startswith(record["text"], record["offset"]) for record in records)
    tokens = [token for record in records for token in record["tokens"]]
    assert tokens == text.split() if gap else "".join(tokens) == "".join(text.split())
