"""The commands of the guides, as they stand on their pages."""

import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run_page(name, tagline, tmp_path):
    """Gives the page, and what its commands print."""
    page = (ROOT / "docs" / name).read_text()
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    env = {**os.environ, "PATH": f"{tagline.path.parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return page, done.stdout


def test_the_tutorial_ends_with_the_text_that_it_shows(tagline, tmp_path):
    page, printed = run_page("tutorial.md", tagline, tmp_path)
    [shown] = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    assert printed.endswith(shown)
    assert (tmp_path / "tutorial" / "report.html").stat().st_size > 0


def test_the_guide_to_sequences_ends_with_segments_and_timelines(tagline, tmp_path):
    run_page("sequences.md", tagline, tmp_path)
    first = json.loads((tmp_path / "segments.jsonl").read_text().splitlines()[0])
    longest = sorted(first["segments"], key=lambda segment: segment["start"] - segment["end"])[:4]
    assert first["sequence"] == "take31"
    assert {segment["label"] for segment in longest} == {"reach", "grasp", "lift", "release"}
    assert (tmp_path / "timelines.html").read_text().count('class="timeline"') == 5
    assert (tmp_path / "tagged.csv").read_text().startswith("take,speed,grip,height,predicted\n")
