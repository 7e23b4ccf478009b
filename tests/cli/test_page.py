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


def bands(figure):
    """For gold and for found, each label's stretches as [left, width] in a picture 800 wide."""
    return [
        {
            text_of(path): [list(map(int, at)) for at in re.findall(r"M(\d+) \d+h(\d+)", path.get("d"))]
            for path in band.iter("path")
        }
        for band in figure.iter("g")
    ]


def test_draws_timelines_and_lists_wrong_stretches(tagline, browse, tmp_path):
    gold = ["cut"] * 4 + [MARKUP] * 4 + ["background"] * 2
    found = ["cut", "background"] + [MARKUP] * 3 + ["cut"] * 3 + ["background"] * 2
    text = "0.5 cut cut\n\n" + "".join(f"0.5 {a} {b}\n" for a, b in zip(gold, found, strict=True))
    tagline("score", "--html", "page.html", stdin=text)
    page = browse("page.html")

    assert not {"script", "img", "li"} & {element.tag for element in page.iter()}
    assert list(map(text_of, page.find(".//p[@class='keys']"))) == ["cut", MARKUP, "background"]
    _, figure = page.iter("figure")
    assert text_of(figure[0]) == "line 3 6 of 10 steps wrong; 2 gold segments, 3 found; edit score 66.67"
    assert bands(figure) == [
        {"cut": [[0, 320]], MARKUP: [[320, 320]]},
        {"cut": [[0, 80], [400, 240]], MARKUP: [[160, 240]]},
    ]
    assert table(page, "stretches")[1:] == [
        ["line 3", "5", "8", "3", MARKUP, "cut"],
        ["line 3", "2", "4", "2", "cut", MARKUP],
        ["line 3", "1", "2", "1", "cut", "background"],
    ]


def test_draws_the_worst_of_many_sequences_in_their_order(tagline, tmp_path):
    wrong = [n * 7 % 100 for n in range(100)]
    tagline("score", "--html", "page.html", stdin="\n".join("1 2\n" * n + "1 1\n" for n in wrong))
    drawn = re.findall(r"(\d+) of \d+ steps wrong", (tmp_path / "page.html").read_text(encoding="utf-8"))
    assert list(map(int, drawn)) == [n for n in wrong if n >= 60]


def test_long_runs_of_words_are_still_quoted(tagline, tmp_path):
    tagline("score", "--html", "page.html", stdin="vamos es es\nal es es\nthe en es\nmall en en\n")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<h2>Timelines</h2>" in page
    assert 'vamos al <mark class="confused">the' in page


def flicker(steps):
    return "".join(f"0 {'<' * 30}{t // 2 % 30} {'<' * 30}{t // (1 + t % 2) % 30}\n" for t in range(steps))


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
        lambda: flicker(100_000),
        lambda: (flicker(1600) + "\n") * 45,
        lambda: "1 1\n1 2\n\n2 2\n2 1\n\n" * 2500,
    ],
    ids=[
        "many labels",
        "long sentence",
        "long chain of overlaps",
        "long words",
        "long timeline",
        "busy timelines",
        "many timelines",
    ],
)
def test_stays_small_and_self_contained(tagline, tmp_path, make):
    tagline("score", "--html", "page.html", stdin=make())
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert len(page) < 1_200_000
    assert "\ufffd" not in page
    assert not re.search(r"https?:|src=|href=|url\(", page)
