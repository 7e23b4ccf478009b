"""`score`: conlleval's report, and agreement with seqeval."""

import json
import random

import pytest
from seqeval import scheme as schemes
from seqeval.metrics import accuracy_score, classification_report

SAMPLE = """\
Ada B-PER B-PER
Lovelace I-PER I-PER
left O O
New B-LOC B-LOC
York I-LOC O

Oslo B-LOC B-LOC
hired O B-ORG
Li B-PER B-ORG
"""

REPORT = """\
processed 8 tokens with 4 phrases; found: 5 phrases; correct: 2.
accuracy:  62.50%; precision:  40.00%; recall:  50.00%; FB1:  44.44
              LOC: precision:  50.00%; recall:  50.00%; FB1:  50.00  2
              ORG: precision:   0.00%; recall:   0.00%; FB1:   0.00  2
              PER: precision: 100.00%; recall:  50.00%; FB1:  66.67  1
"""


@pytest.fixture
def score(tagline):
    return lambda text, *options: json.loads(tagline("score", "--json", *options, stdin=text).stdout)


def counts(scores):
    return scores["gold"], scores["found"], scores["correct"]


def test_prints_conllevals_report(tagline):
    assert tagline("score", stdin=SAMPLE).stdout == REPORT


def test_prints_latex_with_labels_escaped(tagline):
    assert tagline("score", "-l", stdin="a B-X B-X\nb B-A_\\B O\n").stdout == (
        "        & Precision &  Recall  & F$_{\\beta=1} \\\\\\hline\n"
        "A\\_{\\char92}B &    0.00\\% &   0.00\\% &   0.00 \\\\\n"
        "X       &  100.00\\% & 100.00\\% & 100.00 \\\\\\hline\n"
        "Overall &  100.00\\% &  50.00\\% &  66.67 \\\\\\hline\n"
    )


@pytest.mark.parametrize("right", [1, 5, 107, 109])
def test_rounds_as_printf_does(tagline, right):
    text = "a O O\n" * right + "a O B-X\n" * (4000 - right)
    assert f"accuracy: {100 * right / 4000:6.2f}%" in tagline("score", stdin=text).stdout


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (SAMPLE.replace("\n", "\r\n"), []),
        (SAMPLE.replace("\n", "\r"), []),
        ("\ufeff" + SAMPLE.replace(" ", "   ").replace("\n", " \n"), []),
        (SAMPLE.replace(" ", "\t").replace("Oslo", "San José"), []),
        (SAMPLE.replace("Oslo", "San José").replace("Ada", "#").replace("hired", "#hired"), []),
        ("word gold predicted\n" + SAMPLE, []),
        ("# run 3\n# text = Ada left\n" + SAMPLE.replace("\n\n", "\n\n# the next\n#\n"), []),
        (SAMPLE.replace("\n\n", "\n-X- B-PER B-LOC\n"), []),
        (SAMPLE.replace("B-", "b-", 3), []),
        (SAMPLE.replace(" O", " none"), ["--outside", "none"]),
        (SAMPLE.replace(" ", "\t"), ["-d", "\\t"]),
        (SAMPLE.replace(" ", "|"), ["-d", "\\|"]),
        (SAMPLE.replace(" ", " :: "), ["-d", "::"]),
        (SAMPLE.replace(" ", ",").replace("\n\n", "\n,,\n").replace("left", '","'), ["-d", ","]),
        (SAMPLE.replace(" ", ";").replace("B-PER", '"B-PER"'), ["-d", ";"]),
        (SAMPLE.encode("utf-16"), ["--encoding", "utf-16"]),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_other_ways_to_save_the_file_give_the_same_report(tagline, text, options):
    assert tagline("score", *options, stdin=text).stdout == REPORT


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize(
    ("name", "header"),
    [("a.csv", ""), ("a.csv", "the word,gold tag,predicted tag\n"), ("a.txt", "word,tag,predicted\n")],
)
def test_a_name_or_a_header_shows_csv(tagline, score, tmp_path, separator, name, header):
    text = header + 'New York,NNP,NNP\n",",",",","\n,,\n"""","""",SYM\n"a, b",X,X\n'
    (tmp_path / name).write_text(text.replace(",", separator))
    expected = score('a NNP NNP\nb , ,\n\nc " SYM\nd X X\n'.replace(",", separator))
    assert json.loads(tagline("score", name, "--json").stdout) == expected


def test_commas_alone_do_not_show_csv(tagline, score, tmp_path):
    assert list(score("die Case=Acc,Nom Case=Acc,Nom\n")["tags"]) == ["Case=Acc,Nom"]
    (tmp_path / "a.csv").write_text(SAMPLE.replace("Ada", "1,000"))
    assert tagline("score", "a.csv").stdout == REPORT


def test_a_bare_quote_in_csv_swallows_no_rows(tagline, score):
    text = 'word,tag,predicted\n",O,O\nAda,B-PER,O\n",O,O\n'
    done = tagline("score", stdin=text, check=False)
    assert (done.returncode, ":2: a quote is not closed" in done.stderr) == (1, True)
    assert score(text, "-d", ",")["tokens"] == 3


def test_a_document_start_is_a_token_but_a_boundary_line_is_not(score):
    scores = score("-DOCSTART- -X- O O\n\na N I-X I-X\n-X- -X- O O\nb N I-X O\n-DOCSTART-\n")
    assert (scores["tokens"], scores["accuracy"], counts(scores)) == (4, 75, (2, 1, 1))


def test_raw_tags_are_spans_of_one_token(score):
    scores = score("a NN NN\nb NN NN\nc o o\nd - VB\ne O -\n", "-r", "--outside", "-")
    assert counts(scores) == (3, 4, 3)
    assert list(scores["labels"]) == ["NN", "VB", "o"]


def test_plain_tags_have_accuracy_and_no_spans(score):
    scores = score("the DT DT\n# # NN\ndog NN NN\n( -LRB- -LRB-\n")
    assert (scores["accuracy"], counts(scores["tags"]["NN"])) == (75, (1, 2, 1))
    assert "f1" not in scores


def test_bare_types_are_spans(score):
    assert counts(score("a PER PER\nb PER PER\nc O LOC\nd O LOC\ne O O\n")) == (1, 2, 1)


def test_a_prediction_that_fits_no_scheme_is_a_mistake(score):
    assert counts(score("a B-X B-X\nb O [PAD]\nc O O\n")) == (1, 2, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a I-X B-X\nb I-X I-X\nc B-X B-X\n", (2, 2, 2)),
        ("a B-X B-X\nb I-X E-X\nc B-X B-X\n", (2, 1, 1)),
        ("a O I-X\nb O O\nc O B-X\n", (0, 1, 0)),
    ],
)
def test_strict_holds_each_column_to_its_own_scheme(score, text, expected):
    assert counts(score(text, "--strict")) == expected


def random_tags(generator, letters, length):
    tags = ["O"] * 3 + [f"{letter}-{kind}" for letter in letters for kind in ("A", "B-C")]
    return generator.choices(tags, k=length)


@pytest.mark.parametrize(
    ("letters", "scheme"),
    [("BI", None), ("BIES", None), ("BI", "IOB2"), ("BIES", "IOBES"), ("BILU", "BILOU")],
)
def test_agrees_with_seqeval_on_random_tags(score, letters, scheme):
    generator = random.Random(7)
    gold = [random_tags(generator, letters, generator.randint(1, 9)) for _ in range(400)]
    found = [
        [tag if generator.random() < 0.8 else random_tags(generator, letters, 1)[0] for tag in tags]
        for tags in gold
    ]
    text = "\n".join(
        "".join(f"w {a} {b}\n" for a, b in zip(*pair, strict=True)) for pair in zip(gold, found, strict=True)
    )
    strict = {"mode": "strict", "scheme": getattr(schemes, scheme)} if scheme else {}
    expected = classification_report(gold, found, output_dict=True, **strict)

    scores = score(text, *(["--strict"] if scheme else []))
    assert scores["accuracy"] == pytest.approx(100 * accuracy_score(gold, found))
    for name, ours in [("micro avg", scores), *scores["labels"].items()]:
        theirs = [100 * expected[name][key] for key in ("precision", "recall", "f1-score")]
        assert [ours["precision"], ours["recall"], ours["f1"]] == pytest.approx(theirs)
        assert ours["gold"] == expected[name]["support"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "no tokens"),
        ("a,B-X,B-X\n", ":1: there is one column"),
        ("a B-NP B-X B-X\nb B-NP B-X\n", ":2: this row has 3 columns, but line 1 has 4"),
        ("a O O\nb O O 0.9\n", ":2: this row has 4 columns"),
        ("Results of the third run\n\n" + SAMPLE, "a title must start with '# '"),
        ("a B-X B-X\nb I-X I-X\nc PER O\n", ":3: the tag 'PER'"),
        (b"a O O\nb B-\xe9 O\n", ":2: a tag is not UTF-8"),
        (SAMPLE.encode("utf-16"), "--encoding"),
        ("".join(f"w{i} O\n" for i in range(9000)), "the last two columns must be"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_bad_input_is_refused_with_its_cause(tagline, text, message):
    done = tagline("score", stdin=text, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_warns_of_a_file_without_predictions(tagline):
    assert "no tag in common" in tagline("score", stdin="Ada NNP B-PER\nleft VBD O\n").stderr


def test_labels_cannot_send_codes_to_the_terminal(tagline):
    assert "\x1b" not in tagline("score", stdin="a B-\x1b[2J O\n").stdout


@pytest.mark.parametrize("options", [["-o", "in.txt"], ["--html", "in.txt"], ["-o", "x", "--html", "x"]])
def test_no_output_overwrites_another_file_of_the_command(tagline, tmp_path, options):
    (tmp_path / "in.txt").write_text(SAMPLE)
    assert tagline("score", "in.txt", *options, check=False).returncode != 0
    assert (tmp_path / "in.txt").read_text() == SAMPLE
