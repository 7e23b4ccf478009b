"""Training that is stopped, killed, starved or diverges never costs a model, or the run so far."""

import contextlib
import json
import os
import random
import resource
import signal
import subprocess
import time

import pytest
from training import TINY, corpus, doubtful, names_in

EPOCHS = 20
TRAIN = ["train", "a.txt", "-o", "m", f"--epochs={EPOCHS}", "--batch=8", *TINY]
OLD_MODEL = b"the old model"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "a.txt").write_text(corpus(100))
    (tmp_path / "m").write_bytes(OLD_MODEL)


@pytest.fixture
def start(tagline):
    @contextlib.contextmanager
    def start_training(*arguments, until, **more):
        """A process that has just printed a line with `until` in it."""
        command = [tagline.path, *TRAIN, *map(str, arguments)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tagline.folder, **more) as run:
            try:
                assert not until or any(until in line for line in run.stderr)
                yield run
            finally:
                run.kill()

    return start_training


def undisturbed(tagline, *arguments):
    tagline(*TRAIN, *arguments, "-o", "whole")
    return (tagline.folder / "whole").read_bytes()


def interrupt(process, number=signal.SIGINT):
    """Gives its last words. A loaded machine may hold a process back, so it is the CPU time that counts."""
    before = cpu_seconds(process)
    process.send_signal(number)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    assert cpu_seconds(process) - before < 1
    assert process.wait() == -number
    return process.stderr.read()


def cpu_seconds(process):
    with open(f"/proc/{process.pid}/stat") as file:  # noqa: PTH123
        return sum(map(int, file.read().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")


@pytest.mark.parametrize("settings", [[], ["--preset=paper", "--lm-weight=learned"]], ids=["fast", "paper"])
def test_resume_ends_with_the_bytes_of_an_undisturbed_run(tagline, start, tmp_path, settings):
    with start(*settings, "--log=log", until=" 2/") as process:
        assert "--resume" in interrupt(process)
    assert (tmp_path / "m").read_bytes() == OLD_MODEL
    assert "PER" in tagline("info", "m.partial").stdout
    assert "going on after" in tagline(*TRAIN, *settings, "--log=log", "--resume").stderr
    assert names_in(tmp_path) == {"a.txt", "m", "log"}
    assert (tmp_path / "m").read_bytes() == undisturbed(tagline, *settings)
    logged = [json.loads(line)["epoch"] for line in (tmp_path / "log").read_text().splitlines()]
    assert logged == list(range(1, EPOCHS + 1))


def test_resume_keeps_the_span_bias_of_an_earlier_best_epoch(tagline, start, tmp_path):
    """Training soon makes sure that Sam is no name. Only the first epochs find him on dev, with a bias."""
    (tmp_path / "a.txt").write_text("Sam B-PER\nleft O\n\n" * 5 + "Sam O\nleft O\n\n" * 995)
    (tmp_path / "dev.txt").write_text(doubtful(250))
    settings = ["--dev=dev.txt", "--rate=0.0005", "--join=0", "--epochs=100", "--warmup=0", "--average=0"]
    with start(*settings, until=" 10/") as process:
        interrupt(process)
    resumed = tagline(*TRAIN, *settings, "--resume").stderr
    assert "going on after" in resumed
    assert "best\n" not in resumed
    assert json.loads(tagline("eval", "m", "dev.txt", "--json").stdout)["f1"] > 0
    assert (tmp_path / "m").read_bytes() == undisturbed(tagline, *settings)


def test_kills_at_random_moments_cost_nothing(tagline, start, tmp_path):
    whole, moments = undisturbed(tagline), random.Random(1)
    for _ in range(12):
        with start("--resume", until="dev score"):
            time.sleep(moments.uniform(0, 0.01))
        assert (tmp_path / "m").read_bytes() in (OLD_MODEL, whole)
        assert len(list(tmp_path.glob("*.tmp"))) <= 1
    tagline(*TRAIN, "--resume")
    assert (tmp_path / "m").read_bytes() == whole
    assert names_in(tmp_path) == {"a.txt", "m", "whole"}


def test_only_a_dead_run_s_temporary_files_are_swept(tagline, tmp_path):
    dead = 10**8  # past any process number
    kept = {f"m.{os.getpid()}-0.tmp", f"m.{dead}-0.tmp.txt", f"mine.{dead}-0.tmp", "m.tmp"}
    for name in {f"m.{dead}-0.tmp", f"m.checkpoint.{dead}-12.tmp", *kept}:
        (tmp_path / name).touch()
    tagline(*TRAIN, "--epochs=1")
    assert names_in(tmp_path) == {"a.txt", "m", *kept}


def test_a_checkpoint_is_not_given_up_to_another_command(tagline, start, tmp_path):
    with start("--epochs=9999", until=" 1/"):
        pass
    checkpoint = (tmp_path / "m.checkpoint").read_bytes()
    (tmp_path / "vectors").write_text("ada 1 2\n")

    def refusal(*arguments):
        done = tagline(*TRAIN, "--epochs=9999", "--quiet", *arguments, check=False)
        assert done.returncode == 1
        assert (tmp_path / "m.checkpoint").read_bytes() == checkpoint
        return done.stderr

    assert "add --resume" in refusal()
    assert "--seed 1;" in refusal("--resume", "--seed=2")
    assert "--word-hidden 8;" in refusal("--resume", "--word-hidden=9")
    assert "--epochs 9999;" in refusal("--resume", "--epochs=9998")
    assert "--vectors" in refusal("--resume", "--vectors=vectors")
    (tmp_path / "a.txt").write_text(corpus(100).replace("B-LOC", "B-PER", 1))
    assert "other training data" in refusal("--resume")
    checkpoint = checkpoint[:-1]
    (tmp_path / "m.checkpoint").write_bytes(checkpoint)
    assert "m.checkpoint: the file is cut short" in refusal("--resume")


@pytest.mark.parametrize(
    ("option", "text"), [("--dev", corpus(30000)), ("--vectors", "a 1 2\n" * 100000)], ids="dv"
)
def test_a_signal_ends_a_wait_for_input(start, option, text):
    with start(option, "-", until=None, stdin=subprocess.PIPE) as process:
        process.stdin.write(text)
        process.stdin.flush()
        interrupt(process, signal.SIGTERM)


def test_a_signal_ends_the_making_of_a_large_vocabulary(start, tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"w{i}x O\ny{i}z B-PER\n\n" for i in range(100000)))
    with start(until="to train on") as process:
        interrupt(process)
    assert (tmp_path / "m").read_bytes() == OLD_MODEL


def test_a_signal_during_calibration_keeps_the_last_epoch(tagline, start, tmp_path):
    (tmp_path / "dev.txt").write_text(corpus(4000))
    settings = ["--dev=dev.txt", "--epochs=4", "--rate=0.05"]
    with start(*settings, until=" 4/4") as process:
        assert "m.partial" in interrupt(process)
    assert "after epoch 4" in tagline(*TRAIN, *settings, "--resume").stderr
    assert (tmp_path / "m").read_bytes() == undisturbed(tagline, *settings)


def test_a_full_disk_costs_neither_the_old_model_nor_the_checkpoint(tagline, start, tmp_path):
    with start(until=" 1/") as process:
        interrupt(process)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with start(
        "--resume",
        until="m.checkpoint: cannot write",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    ) as process:
        assert process.wait() == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    tagline(*TRAIN, "--resume")
    assert (tmp_path / "m").read_bytes() == undisturbed(tagline)


def test_a_disk_that_fills_at_the_very_end_costs_nothing_either(tagline, start, tmp_path):
    (tmp_path / "vectors").write_text(
        "".join(f"{i:x>200} 1 2\n" for i in range(2000))
    )  # only a model has them
    with start(
        "--vectors=vectors",
        "--epochs=2",
        until="m: cannot write",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
    ) as process:
        assert process.wait() == 1
    assert (tmp_path / "m").read_bytes() == OLD_MODEL
    assert "after epoch 2" in tagline(*TRAIN, "--vectors=vectors", "--epochs=2", "--resume").stderr


def test_divergence_names_the_setting_and_keeps_the_best_epoch(tagline, tmp_path):
    done = tagline(*TRAIN, "--rate=300", "--warmup=1", "--batch=100", check=False)
    assert done.returncode == 1
    assert "lower --rate than 300" in done.stderr
    assert "m.partial" in done.stderr
    assert (tmp_path / "m").read_bytes() == OLD_MODEL
    assert names_in(tmp_path) == {"a.txt", "m", "m.partial"}
    assert json.loads(tagline("tag", "m.partial", stdin="Ada met Li.").stdout)["confidences"][0] > 0


@pytest.mark.parametrize("rate", [50, 1e3, 1e9])
def test_a_last_step_that_diverges_reaches_no_model(tagline, tmp_path, rate):
    one_step = ["--epochs=1", "--batch=100", "--warmup=0", "--average=0"]
    if tagline(*TRAIN, *one_step, "--rate", rate, check=False).returncode:
        assert (tmp_path / "m").read_bytes() == OLD_MODEL
    else:
        assert all(0 <= p <= 1 for p in json.loads(tagline("tag", "m", stdin="Li met").stdout)["confidences"])


def test_patience_ends_a_run_that_has_stopped_improving(tagline, tmp_path):
    tagline(*TRAIN, "--epochs=500", "--patience=3", "--rate=0.05", "--warmup=0", "--log=log")
    scores = [json.loads(line)["dev_score"] for line in (tmp_path / "log").read_text().splitlines()]
    assert len(scores) == scores.index(max(scores)) + 1 + 3
    assert names_in(tmp_path) == {"a.txt", "m", "log"}
