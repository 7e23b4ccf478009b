"""Fixtures for the tests that run the command. $TAGLINE names the binary (default: build/tagline)."""

import os
import signal
import subprocess
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("TAGLINE", ROOT / "build" / "tagline")).resolve()

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Tagline:
    """Runs the command in one folder. `path` is the binary, for tests that need a process of their own."""

    path = BINARY

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __call__(
        self,
        *arguments: object,
        stdin: str | bytes = "",
        check: bool = True,
        env: dict[str, str] | None = None,
        timeout: float = 120,
    ) -> subprocess.CompletedProcess[str]:
        """Gives output as text with its line ends untouched; invalid bytes become lone surrogates."""
        done: subprocess.CompletedProcess[Any] = subprocess.run(
            [self.path, *map(str, arguments)],
            input=stdin.encode(errors="surrogateescape") if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            timeout=timeout,
            check=False,
        )
        done.stdout = done.stdout.decode(errors="surrogateescape")
        done.stderr = done.stderr.decode(errors="surrogateescape")
        # A sanitizer's report must not pass for an expected failure.
        assert "Sanitizer" not in done.stderr, done.stderr
        assert "runtime error:" not in done.stderr, done.stderr
        assert done.returncode in ((0,) if check else (0, 1, 2)), done.stderr
        return done


@pytest.fixture
def tagline(tmp_path: Path) -> Tagline:
    return Tagline(tmp_path)


@pytest.fixture(scope="session")
def tagline_in() -> type[Tagline]:
    """Makes a runner for a folder of one's own, as a fixture that outlasts a test needs."""
    return Tagline


@pytest.fixture(scope="session")
def small_model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A model of PER and LOC that knows sentences such as "Ada Lovelace visited New York ."."""
    people = ["Ada B-PER\nLovelace I-PER", "Ada B-PER", "Omar B-PER", "Zoë B-PER", "Li B-PER"]
    places = ["Paris B-LOC", "Oslo B-LOC", "Lima B-LOC", "New B-LOC\nYork I-LOC"]
    sentences = [
        f"{person}\n{verb} O\n{place}\n. O\n\n"
        for person in people
        for verb in ("visited", "left")
        for place in places
    ]
    folder = tmp_path_factory.mktemp("small_model")
    (folder / "small.txt").write_text("".join(sentences * 5), encoding="utf-8")
    settings = ["--epochs", 12, "--batch", 8, "--word-hidden", 16, "--char-hidden", 16, "--threads", 1]
    Tagline(folder)("train", "small.txt", "--dev", "none", "-o", "small.tagline", "--quiet", *settings)
    return folder / "small.tagline"
