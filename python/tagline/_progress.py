"""What the library says while it works: progress goes to sys.stderr, and warnings to `warnings`."""

import math
import sys
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple


class DataWarning(UserWarning):
    """Something in the data was repaired, skipped or left out."""


class Epoch(NamedTuple):
    """One finished pass over the training data. A figure that does not apply is NaN."""

    number: int
    epochs: int
    loss: float
    perplexity: float
    dev_score: float
    tokens_per_s: float
    seconds: float
    is_best: bool

    def __str__(self) -> str:
        dev = "" if math.isnan(self.dev_score) else f"  dev {self.dev_score:.2f}" + "  best" * self.is_best
        return f"epoch {self.number}/{self.epochs}  {self.seconds:.1f}s  loss {self.loss:.4f}{dev}"


class Listener:
    """Takes the events of one call. As a context manager, it leaves no unfinished line behind."""

    def __init__(self, progress: bool | Callable[[Epoch], object]) -> None:
        self._on_epoch = progress if callable(progress) else None
        self._prints = bool(progress) and not self._on_epoch and sys.stderr is not None
        self._redraws = self._prints and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._drawn = 0

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def _draw(self, status: str) -> None:
        if status or self._drawn:
            print("\r" + status.ljust(self._drawn), end="" if status else "\r", file=sys.stderr, flush=True)
        self._drawn = len(status)

    def __call__(self, kind: str, message: str, fraction: float, left: float, epoch: tuple[Any, ...]) -> None:
        if kind == "progress":
            if self._redraws:
                message += f"  {fraction:.0%}" if math.isfinite(fraction) else ""
                self._draw(message + (f"  {left:.0f}s left" if math.isfinite(left) else ""))
            return
        self._draw("")
        if kind == "warning":
            warnings.warn(message, DataWarning, stacklevel=3)
        elif kind == "epoch" and self._on_epoch:
            self._on_epoch(Epoch(*epoch))
        elif self._prints:
            print(Epoch(*epoch) if kind == "epoch" else message, file=sys.stderr, flush=True)
