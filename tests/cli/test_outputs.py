"""No command overwrites one of its inputs, and an output that cannot be written is reported at the start."""

import shutil
import subprocess
import zipfile

import pytest
from training import TINY, corpus


@pytest.fixture(autouse=True)
def files(tmp_path, small_model):
    shutil.copy(small_model, tmp_path / "model")
    for name in ("a.conll", "b.conll", "new.checkpoint"):
        (tmp_path / name).write_text(corpus(20))
    (tmp_path / "names").write_text("O\nB-PER\n")
    (tmp_path / "vectors").write_text("ada 1 2\n")
    (tmp_path / "soft").symlink_to("a.conll")
    (tmp_path / "hard").hardlink_to(tmp_path / "a.conll")
    with zipfile.ZipFile(tmp_path / "all.bundle", "w") as archive:
        archive.write(tmp_path / "a.conll", "a.conll")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


READERS = ["train", "tag model", "eval model", "check", "convert"]
CLASHES = [
    *(f"{command} a.conll -o {name}" for command in [*READERS, "score"] for name in ("./a.conll", "soft")),
    *(f"{command} all.bundle:a.conll -o all.bundle" for command in [*READERS, "score"]),
    *(f"{command} a.conll --label-names names -o names" for command in READERS),
    "convert a.conll -o hard",
    "train b.conll a.conll -o a.conll",
    "train a.conll --dev b.conll -o b.conll",
    "train a.conll --vectors vectors -o vectors",
    "train a.conll --init model -o model",
    "train a.conll -o m --log soft",
    "train a.conll -o m --label-names names --log names",
    "train new.checkpoint -o new --resume",
    "tag model a.conll -o model",
    "eval model a.conll -o model",
    "eval model a.conll --html model",
    "eval model a.conll --html soft",
    "score a.conll --html a.conll",
    "info model -o model",
]


@pytest.mark.parametrize("command", CLASHES)
def test_an_input_is_never_an_output(tagline, tmp_path, command):
    before = contents(tmp_path)
    done = tagline(*command.split(), check=False)
    assert done.returncode == 1
    assert "also an input" in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "command",
    [
        "train a.conll -o m --log ./m",
        "train a.conll -o m --log m.checkpoint",
        "train a.conll -o model --log ./model",
        "eval model a.conll -o page --html ./page",
    ],
)
def test_two_outputs_are_never_one_file(tagline, tmp_path, command):
    before = contents(tmp_path)
    assert tagline(*command.split(), check=False).returncode == 2
    assert contents(tmp_path) == before


def in_shell(tagline, command):
    line = ["sh", "-c", f'"$0" {command}', tagline.path]
    return subprocess.run(line, cwd=tagline.folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("command", ["tag model a.conll >> soft", "convert -o a.conll < a.conll"])
def test_nor_is_it_by_way_of_the_shell(tagline, tmp_path, command):
    assert "also an input" in in_shell(tagline, command).stderr
    assert (tmp_path / "a.conll").read_text() == corpus(20)


def test_standard_output_by_name_is_added_to(tagline, tmp_path):
    assert in_shell(tagline, "convert a.conll --to jsonl -o /dev/stdout >> names").returncode == 0
    assert (tmp_path / "names").read_text().startswith("O\nB-PER\n{")


@pytest.mark.parametrize(
    "outputs", ["-o nowhere/m", "-o .", "-o names/m", "-o m --log nowhere/log", "-o m --log ."]
)
def test_an_unwritable_output_is_reported_before_the_data_is_read(tagline, outputs):
    done = tagline("train", "missing.conll", *TINY, *outputs.split(), check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"{outputs.split()[-1]}: cannot write")
