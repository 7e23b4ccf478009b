"""The serial share of a job, from `perf`'s samples of its stacks. It is None where `perf` cannot sample."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

from measure import Argument, Process

SERIAL = {
    *("_dl_start", "model_load", "do_exit"),  # done before or after the threads
    *("feed_open", "feed_cut", "feed_next", "document_weight", "sequencer_deliver"),  # done by one at a time
    "tagger_create",  # repeated by each
}
WAITING = {"team_wait", "await_round_after"}


def recorder(data: Path, hertz: int, stack_bytes: int) -> list[str]:
    data.unlink(missing_ok=True)
    sampling = ["-e", "cpu-clock", "-F", str(hertz), "--call-graph", f"dwarf,{stack_bytes}", "-m", "4096"]
    return ["perf", "record", "--quiet", "--no-buildid", "--no-bpf-event", *sampling, "-o", str(data)]


def share_of_stacks(data: Path, counts: Callable[[set[str]], bool]) -> float | None:
    """`counts` is given the names of the functions on a stack."""
    if not data.exists():
        return None
    command = ["perf", "script", "-i", str(data), "-F", "ip,sym", "--no-inline"]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    stacks = (frames for is_frame, frames in groupby(map(str.split, lines), bool) if is_frame)
    counted = [counts({frame[-1] for frame in frames}) for frames in stacks]
    return sum(counted) / len(counted) if counted else None


def serial_share_of_tagging(folder: Path, *command: Argument) -> float | None:
    """The command is to run on one thread."""
    if not shutil.which("perf"):
        return None
    data = folder / "tagging.perf"
    subprocess.run([*recorder(data, 1999, 16384), *map(str, command)], capture_output=True, check=False)
    return share_of_stacks(data, lambda names: bool(names & SERIAL))


class Watch:
    """Samples a training run on two threads, too seldom to slow it."""

    def __init__(self, folder: Path) -> None:
        self.data = folder / "training.perf"

    @contextmanager
    def attach(self, process_id: int) -> Iterator[None]:
        if not shutil.which("perf"):
            yield
            return
        command = [*recorder(self.data, 49, 2048), "-p", str(process_id)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as perf:
            yield
            with suppress(subprocess.TimeoutExpired):
                perf.wait(5)
            perf.terminate()

    def serial_share(self, process: Process) -> float | None:
        """Of the work that one thread would do, the part during which the other is idle or at a barrier."""
        waiting = share_of_stacks(self.data, lambda names: bool(names & WAITING))
        if waiting is None:
            return None
        work = process.cpu_seconds * (1 - waiting)
        return (2 * process.seconds - work) / work
