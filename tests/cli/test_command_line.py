"""Arguments, help, exit statuses and standard output."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMANDS = ["train", "tag", "eval", "score", "check", "convert", "info"]
SENTENCE = "Ada B-PER\nsings O\n\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "a command is missing"),
        ("trian", "did you mean 'train'?"),
        ("evaluate m", "did you mean 'eval'?"),
        ("help tga", "there is no command 'tga'"),
        ("frobnicate", "see `tagline --help`"),
        ("--quiet train", "a command comes before '--quiet'"),
        ("train a -o m --epohcs=3", "did you mean --epochs?"),
        ("train a -o m --optimizer sgd", "did you mean --optimiser?"),
        ("tag m --epochs 3", "tag has no option --epochs; see `tagline tag --help`"),
        ("tag m -qx", "tag has no option -x"),
        ("train a -o", "--output needs a value"),
        ("train a -o m --epochs", "--epochs needs a value"),
        ("info m --json=yes", "--json takes no value"),
        ("train a -o m --epochs 2.5", "give a whole number"),
        ("tag m --threads 0", "--threads cannot be '0'"),
        ("tag m --precision half", "choose from int8|float"),
        ("train a", "add -o MODEL"),
        ("train a -o -", "add -o MODEL"),
        ("tag", "the model is missing"),
        ("info m extra", "'extra' is one file too many"),
        ("eval m a b", "'b' is one file too many"),
        ("\x1b[2J\x9b", "'?[2J??'"),
    ],
)
def test_usage_errors_are_one_line_and_status_2(tagline, line, message):
    done = tagline(*line.split(), check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_terminal(tagline, command):
    page = tagline(command, "--help").stdout
    assert page.startswith(f"Usage: tagline {command} ")
    assert max(map(len, page.splitlines())) <= 80
    assert ("\nSettings" in page) == (command == "train")
    assert tagline("help", command).stdout == page
    assert f"\n  {command} " in tagline("--help").stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_help_are_accepted(tagline, command):
    examples = re.findall(r"(?:^ |\|) tagline (.*)", tagline(command, "--help").stdout, re.MULTILINE)
    assert examples
    for example in examples:
        done = tagline(*example.split(), check=False)
        assert done.returncode == 1, done.stderr
        assert "No such file" in done.stderr


def test_version(tagline):
    assert re.fullmatch(r"tagline \d+\.\d+\.\d+\n", tagline("--version").stdout)
    assert tagline("tag", "--version").stdout == tagline("--version").stdout


def test_the_manual_agrees_with_help(tagline):
    check = [sys.executable, ROOT / "scripts" / "manual.py", "--check", tagline.path]
    done = subprocess.run(check, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_dashes_are_the_standard_streams(tagline, tmp_path):
    (tmp_path / "-a.txt").write_text(SENTENCE)
    expected = tagline("convert", "--to", "jsonl", "--", "-a.txt").stdout
    assert '"B-PER"' in expected
    assert tagline("convert", "--to", "jsonl", stdin=SENTENCE).stdout == expected
    assert tagline("convert", "-", "--to=jsonl", "-o", "-", stdin=SENTENCE).stdout == expected
    assert tagline("convert", "--to", "jsonl", "-o", "out", stdin=SENTENCE).stdout == ""
    assert (tmp_path / "out").read_text() == expected


def test_swapped_arguments_are_explained(tagline, tmp_path, small_model):
    (tmp_path / "a.txt").write_text(SENTENCE)
    done = tagline("eval", "a.txt", small_model, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("a.txt: not a tagline model")


@pytest.mark.parametrize("line", ["convert --to jsonl", "--help"])
def test_a_failed_write_is_an_error(tagline, line):
    with Path("/dev/full").open("w") as full:
        command = [tagline.path, *line.split()]
        done = subprocess.run(
            command, input=SENTENCE, stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert done.returncode == 1
    assert "standard output: cannot write: No space left" in done.stderr


def test_a_closed_pipe_ends_quietly(tagline, tmp_path):
    (tmp_path / "a.txt").write_text(SENTENCE * 20_000)
    command = [tagline.path, "convert", tmp_path / "a.txt", "--to", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"Ada" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_command_leaves_the_folder_as_it_was(tagline, tmp_path, small_model, number):
    (tmp_path / "out").write_text("old")
    command = [tagline.path, "tag", small_model, "--from", "tokens", "-o", "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(b"Ada left Oslo .\n" * 20_000)  # more than a pipe holds, so work has begun
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait() == -number
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}
