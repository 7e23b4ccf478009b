"""Installs and packages the optimised build in build/, and uses the result as another project would."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
SENTENCE = "Omar left Oslo."
PRINTED = "0-4 PER Omar\n10-14 LOC Oslo\n"


def run(*command, stdin="", **environment):
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, env=os.environ | environment, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def spans(output):
    return [(span["text"], span["label"]) for span in json.loads(output)["spans"]]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture
def corpus(small_model):
    return small_model.with_name("small.txt")


@pytest.mark.parametrize(
    ("library", "table"), [("libtagline.so", "--dynamic"), ("libtagline.a", "--extern-only")]
)
def test_the_libraries_export_the_header_and_nothing_else(prefix, library, table):
    declared = re.findall(
        r"^\w[\w *]*?(tagline_\w+)\(", (prefix / "include/tagline.h").read_text(), re.MULTILINE
    )
    symbols = run("nm", "--defined-only", table, next(prefix.rglob(library)))
    assert sorted(re.findall(r"^\w+ \w (\S+)", symbols, re.MULTILINE)) == sorted(declared)


@pytest.mark.parametrize(("language", "standard"), [("c", "c11"), ("c++", "c++11")])
def test_the_header_suits_older_programs(prefix, language, standard):
    strictly = ("-pedantic-errors", "-fsyntax-only")
    assert run("cc", "-x", language, f"-std={standard}", *strictly, prefix / "include/tagline.h") == ""


def test_a_program_builds_with_pkg_config(prefix, corpus, tmp_path):
    folder = next(prefix.rglob("pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", "tagline", PKG_CONFIG_PATH=str(folder)).split()
    flags += ["-std=c11", "-pedantic", "-Wall", "-Werror"]
    run("cc", ROOT / "examples/train_and_tag.c", *flags, "-o", tmp_path / "user")
    assert run(tmp_path / "user", corpus, SENTENCE, LD_LIBRARY_PATH=str(folder.parent)) == PRINTED


def test_a_program_builds_with_cmake(prefix, corpus, tmp_path):
    run("cmake", "-G", "Ninja", "-S", Path(__file__).parent, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    for program in ("with_shared", "with_static"):
        assert run(tmp_path / program, corpus, SENTENCE) == PRINTED


def test_the_man_page_renders_without_warnings(prefix):
    page = run("sh", "-c", 'groff -man -ww -Tascii -P-cbou "$0" 2>&1', prefix / "share/man/man1/tagline.1")
    assert "--highway-layers N" in page
    assert "troff:" not in page


def test_the_packages_hold_a_working_command(small_model, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [deb], [tarball] = tmp_path.glob("*.deb"), tmp_path.glob("*.tar.gz")
    assert "libjansson" in run("dpkg-deb", "--field", deb, "Depends")
    run("dpkg-deb", "--extract", deb, tmp_path / "deb")
    run("tar", "-xf", tarball, f"--one-top-level={tmp_path / 'tar'}", "--strip-components=1")
    for command in (tmp_path / "deb/usr/bin/tagline", tmp_path / "tar/bin/tagline"):
        assert spans(run(command, "tag", small_model, stdin=SENTENCE)) == [("Omar", "PER"), ("Oslo", "LOC")]
