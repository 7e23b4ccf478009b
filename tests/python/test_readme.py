"""The README's snippets, run as they stand, in a folder that has examples/."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def run(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return lambda *command: subprocess.check_output(command, cwd=tmp_path, text=True)


def snippet(language):
    [code] = re.findall(f"^```{language}\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"), re.M | re.S)
    return code


def test_the_python_snippet(run):
    assert re.search(r"^LOC Paris [01]\.", run(sys.executable, "-c", snippet("python")), re.M)


def test_the_c_snippet(run, tmp_path):
    (tmp_path / "main.c").write_text(snippet("c"))
    library = [f"-L{ROOT}/build", f"-Wl,-rpath,{ROOT}/build", "-ltagline"]
    run("cc", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include", "main.c", *library)
    assert "LOC Paris\n" in run("./a.out")
