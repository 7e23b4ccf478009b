"""Asking for more threads than there are cores to run them."""

import math
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from measure import paragraph, row, table

from timing.lab import DEFAULT, Lab

GROUP = Path("/sys/fs/cgroup")


def cores_by_quota() -> float:
    """What this script's own container allows. It makes no container, which would change the machine."""
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = (int(word) for name in files for word in (GROUP / name).read_text().split())
            if quota > 0:
                return quota / period
    return math.inf


@contextmanager
def busy_neighbour() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def report(lab: Lab) -> None:
    paragraph("### Too many threads")
    paragraph(f"`{DEFAULT}`, in seconds: tagging columns, and an epoch of training.")
    table("job", "cores", "the right number", "too many", "slower by", text_columns=2)

    def tag(threads: int) -> float:
        return lab.tag(DEFAULT, lab.text_for(DEFAULT), threads).seconds

    def train(threads: int) -> float:
        return lab.bench.train("epoch", lab.texts.train.path, "--epochs", 1, "--threads", threads)[1].seconds

    def compare(cores: str, right: int, asked: int) -> None:
        for job in (tag, train):
            best, found = job(right), job(asked)
            times = f"{best:.2f} ({right})", f"{found:.2f} ({asked})"
            row(f"`{job.__name__}`", cores, *times, f"{found / best - 1:.0%}")

    quota = cores_by_quota()
    if quota < 2:
        compare(f"a quota of {quota:g}", math.ceil(quota), 8)
        return
    compare("two", 2, 8)
    with busy_neighbour():
        compare("two, shared with a busy process", 1, 2)
    paragraph("A container's CPU quota was not measured. For that, run this section in one with `--cpus 1`.")
