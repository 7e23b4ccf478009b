"""What training shows on standard error, and how it takes a signal."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import termios

import pytest

TRAIN = ["train", "a.txt", "--dev=a.txt", "-o", "m", "--threads=1", "--word-hidden=8", "--char-hidden=8"]
COLOUR = re.compile(r"\x1b\[\d+m")


@pytest.fixture(autouse=True)
def corpus(tmp_path):
    (tmp_path / "a.txt").write_text("Ada B-PER\nsings O\n\nOslo B-LOC\nsleeps O\n\n" * 20)


def on_terminal(tagline, *arguments, width=80, **environment):
    """What a terminal at standard error receives."""
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, width))
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    shown = b""
    with subprocess.Popen(
        [tagline.path, *arguments], stderr=device, cwd=tagline.folder, env=environment
    ) as run:
        os.close(device)
        with contextlib.suppress(OSError):  # a terminal's way of ending
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    assert run.returncode == 0, shown
    return shown.decode().replace("\r\n", "\n")


def test_a_log_gets_a_plain_row_for_each_epoch(tagline):
    done = tagline(*TRAIN, "--epochs", 3)
    assert done.stdout == ""
    assert not re.search("[\r\x1b]", done.stderr)
    assert re.search(r"^ +epoch +loss +dev score +tokens/s +time$", done.stderr, re.MULTILINE)
    assert re.findall(r"^ +(\d)/3 +\d+\.\d{4} +\d+\.\d\d +\d+ ", done.stderr, re.MULTILINE) == list("123")


def test_the_table_has_the_columns_that_apply(tagline):
    shown = tagline(*TRAIN, "--epochs", 1, "--dev", "none", "--preset", "paper").stderr
    assert re.search(r"epoch +loss +perplexity +tokens/s", shown)
    assert "nan" not in shown


def test_a_terminal_gets_colour_and_a_bar_that_is_erased(tagline):
    shown = on_terminal(tagline, *TRAIN, "--epochs", "3")
    assert COLOUR.search(shown)
    assert re.search(r"\r[^\r\n]*\[[= ]{30}\] +\d+%", shown)
    assert not any("[ " in line or "[=" in line for line in re.findall(r"[^\r\n]*(?=\n|\Z)", shown))


def test_the_bar_fits_a_narrow_terminal(tagline):
    bars = re.findall(r"\r([^\r\n]+?)\x1b\[K", on_terminal(tagline, *TRAIN, "--epochs", "3", width=20))
    assert max(map(len, bars)) == 19


def test_colour_and_the_bar_can_be_declined(tagline):
    shown = on_terminal(tagline, *TRAIN, "--epochs", "1", NO_COLOR="1")
    assert "\r" in shown
    assert not COLOUR.search(shown)
    assert not re.search("[\r\x1b]", on_terminal(tagline, *TRAIN, "--epochs", "1", TERM="dumb"))


def test_quiet_leaves_only_warnings(tagline, tmp_path):
    assert on_terminal(tagline, *TRAIN, "--epochs", "1", "--quiet") == ""
    (tmp_path / "dev.txt").write_text("Acme B-ORG\nsings O\n")
    shown = tagline(*TRAIN, "--epochs", 1, "--quiet", "--dev", "dev.txt").stderr
    assert re.fullmatch(r"warning: .*ORG.*\n", shown)


def start_training(tagline, epochs):
    """A process whose first epoch has ended."""
    command = [tagline.path, *TRAIN, "--epochs", str(epochs)]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tagline.folder)
    assert any(f" 1/{epochs} " in line for line in process.stderr)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_best_model_so_far(tagline, tmp_path, number):
    with start_training(tagline, 100_000) as process:
        process.send_signal(number)
        process.send_signal(number)  # as `timeout` does, to the process and to its group
        assert "m.partial" in process.stderr.read()
    assert process.returncode == -number
    assert not (tmp_path / "m").exists()
    assert "PER" in tagline("info", "m.partial").stdout


def test_a_closed_log_does_not_cost_the_run(tagline):
    with start_training(tagline, 20) as process:
        process.stderr.close()
    assert process.returncode == 0
    assert "PER" in tagline("info", "m").stdout
