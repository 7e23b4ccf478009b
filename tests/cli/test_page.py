"""`--html`: the page, as a browser builds it."""

import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest

CHROMIUM = shutil.which("chromium")
MARKUP = "<script>document.title='run'</script><img/src=x>&amp;\"'"


class Tree(HTMLParser):
    """Reads a browser's dump of a page, in which every element but <meta> is closed."""

    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        if tag == "meta":
            self.builder.end(tag)

    def handle_endtag(self, tag):
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


@pytest.fixture
def browse(tmp_path):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")

    def load(name):
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={tmp_path / 'profile'}"]
        command = [CHROMIUM, *flags, *offline, "--dump-dom", (tmp_path / name).as_uri()]
        tree = Tree()
        tree.feed(subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode())
        return tree.builder.close()

    return load


def text_of(element):
    return "".join(element.itertext()).strip()


def table(page, name):
    return [[text_of(cell) for cell in row] for row in page.find(f".//table[@id='{name}']").iter("tr")]


def marks(example):
    return [(mark.get("class"), mark.text, text_of(mark.find("small"))) for mark in example.iter("mark")]


def test_shows_scores_confusions_and_each_kind_of_mistake(tagline, browse, tmp_path):
    name = "<b>.txt"
    (tmp_path / name).write_text(
        "Ada B-PER B-PER\n\n"
        "Li B-PER B-PER\nleft O B-LOC\nOslo B-LOC B-PER\nand O O\nZoë B-PER O\n\n"
        "New B-LOC O\nYork I-LOC B-LOC\n\n"
        f"{MARKUP} O O\n{MARKUP} B-{MARKUP} O\n",
        encoding="utf-8",
    )
    tagline("score", name, "--html", "page.html")
    page = browse("page.html")

    assert text_of(page.find(".//title")) == text_of(page.find(".//h1")) == name
    assert not {"script", "img", "b", "link"} & {element.tag for element in page.iter()}
    assert table(page, "scores")[1] == ["PER", "3", "3", "2", "66.67", "66.67", "66.67", ""]
    assert table(page, "confusion") == [
        ["", "PER", "LOC", MARKUP, "other edges", "nothing"],
        ["PER", "2", "", "", "", "1"],
        ["LOC", "1", "", "", "1", ""],
        [MARKUP, "", "", "", "", "1"],
        ["other edges", "", "1", "", "", ""],
        ["nothing", "", "1", "", "", ""],
    ]
    examples = list(page.iter("li"))
    assert [text_of(example[0]) for example in examples] == ["line 3", "line 9", "line 12"]
    assert [marks(example) for example in examples] == [
        [
            ("right", "Li", "PER"),
            ("spurious", "left", "LOC"),
            ("confused", "Oslo", "LOC PER"),
            ("missed", "Zoë", "PER"),
        ],
        [("missed", "New York", "LOC"), ("spurious", "York", "LOC")],
        [("missed", MARKUP, MARKUP)],
    ]


def test_eval_draws_the_learning_curve_and_quotes_the_text(tagline, small_model, browse):
    text = json.dumps(
        {
            "text": "Li left Oslo. Ada visited Paris.",
            "label": [[0, 2, "PER"], [8, 12, "LOC"], [14, 17, "PER"], [26, 29, "LOC"]],
        }
    )
    tagline("eval", small_model, "--from", "jsonl", "--html", "page.html", stdin=text)
    page = browse("page.html")
    assert len(page.find(".//polyline").get("points").split()) == 12
    assert [marks(example) for example in page.iter("li")] == [
        [("right", "Ada", "PER"), ("missed", "Par", "LOC"), ("spurious", "Paris", "LOC")]
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda: "".join(f"w B-T{i} B-T{i + 1}\n\n" for i in range(4000)),
        lambda: "w B-X B-Y\n" * 50000,
        lambda: "w B-X I-X\nw I-X B-X\n" * 25000,
        lambda: (
            f"{'<é' * 2000} B-{'é' * 2000} O\n" * 3
            + ("<" * 500 + " B-X O\n") * 5
            + ("\n" + "<" * 500 + " B-X O\n") * 2000
        ),
    ],
    ids=["many labels", "long sentence", "long chain of overlaps", "long words"],
)
def test_stays_small_and_self_contained(tagline, tmp_path, make):
    tagline("score", "--html", "page.html", stdin=make())
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert len(page) < 1_200_000
    assert "\ufffd" not in page
    assert not re.search(r"https?:|src=|href=|url\(", page)
