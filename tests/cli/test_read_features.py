"""Features from tables, CoNLL-U and JSON, as `convert` and `check` show them."""

import json
import random
import struct

import pytest
from reading import json_lines, records, refusal, run_on

TABLE = "take,x,y,kind,label\nr1,0.5,-2,up,a\nr1,1.5,3e2,down,b\nr2,2.5,4,up,a\n"
CHOSEN = ["--features", "x,y,kind", "--sequence", "take"]
STEPS = [
    [({"x": 0.5, "y": -2, "kind": "up"}, "a"), ({"x": 1.5, "y": 300, "kind": "down"}, "b")],
    [({"x": 2.5, "y": 4, "kind": "up"}, "a")],
]


def steps(tagline, name, content, *options):
    done = run_on(tagline, name, content, *options)
    return [list(zip(r["features"], r["tags"], strict=True)) for r in records(done)]


def column(tagline, cells, *options):
    """How a column of these cells is read."""
    table = "x\tlabel\n" + "".join(f"{cell}\ta\n" for cell in cells)
    [sequence] = steps(tagline, "a.tsv", table, *(options or ["--features", "x"]))
    return [features["x"] for features, _ in sequence]


def as_float(text):
    return struct.unpack("f", struct.pack("f", float(text)))


@pytest.mark.parametrize("features", ["2-4", "x-kind", "x, 3-kind", "X,Y,4", "2-4,3"])
def test_columns_are_chosen_by_names_numbers_and_ranges(tagline, features):
    assert steps(tagline, "a.csv", TABLE, "--features", features, "--sequence", "1") == STEPS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE.replace(",", ";").replace(".", ",")),
        ("a.tsv", TABLE.replace(",", "\t").replace(".", ",")),
        ("a.txt", TABLE.replace(",", "  ")),
        ("a.txt", TABLE.replace(",", ", ")),
        ("a.txt", TABLE.replace(",", "; ").replace(".", ",")),
        ("a.csv", "\ufeffRecordings\r\n\r\n" + TABLE.replace("\n", ",\r\n") + ",,,,\r\n"),
        ("a.csv", "".join('"' + row.replace(",", '","') + '"\n' for row in TABLE.splitlines())),
        ("a.csv", TABLE.replace("-2", "\u22122")),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tagline, name, content):
    assert steps(tagline, name, content, *CHOSEN) == STEPS


def test_names_may_hold_hyphens_or_come_twice(tagline):
    table = "left-x,left-y,z,z,label\n1,2,3,4,a\n"
    expected = {"left-x": 1, "left-y": 2, "z": 3, "z#4": 4}
    assert steps(tagline, "a.csv", table, "--features", "left-x-left-y,3-4") == [[(expected, "a")]]


def test_an_index_without_a_name_takes_none_from_the_others(tagline):
    assert steps(tagline, "a.csv", ",0,1,label\n7,5,6,a\n", "--features", "2-3") == [
        [({"0": 5, "1": 6}, "a")]
    ]


def test_numbers_are_rounded_as_python_rounds_them(tagline):
    rng = random.Random(1)
    values = [rng.gauss(0, 1) * 10.0 ** rng.randint(-30, 30) for _ in range(300)]
    cells = [form % value for value in values for form in ("%r", "%.18e", "%.3f", "%G")]
    cells += ["+1", ".5", "5.", "007", "0e999", "1e-60", "0." + "0" * 30 + "123", "1" * 30]
    cells += [f"{rng.gauss(0, 10.0 ** rng.randint(0, 5)):.{rng.randint(0, 19)}f}" for _ in range(1000)]
    expected = [as_float(cell) for cell in cells]
    assert [as_float(number) for number in column(tagline, cells)] == expected
    # Further into a row, the digits are read eight at a time.
    [[(row, _)]] = steps(tagline, "a.txt", ";".join(cells) + ";a\n", "--features", f"1-{len(cells)}")
    assert [as_float(number) for number in row] == expected


@pytest.mark.parametrize("line", [2, 3, 400])
@pytest.mark.parametrize(
    "cell", ["", "NaN", "-inf", "NA", "#DIV/0!", "1.5x", "abc", "1e39", "1.2.3", "0x10", "1.2:"]
)
def test_a_bad_number_is_named_by_line_and_column(tagline, line, cell):
    rows = ["x,y,label"] + [f"{n}.{'5' * 200},{n},a" for n in range(400)]
    rows[line - 1] = f"1.0000000,{cell},a"
    message = refusal(tagline, "a.csv", "\n".join(rows), "--features", "x,y")
    assert f"a.csv:{line}: " in message
    assert "column 2 (y)" in message


@pytest.mark.parametrize(
    "cells",
    [
        ["NA"] * 9 + ["1"],
        ["NaN"] * 3,
        ["missing"] * 9 + ["0.5"],
        ["12%", "15%"],
        ["1.5kg", "2.5kg"],
        ["NA" + " " * 400] * 300 + ["1"] * 5,
    ],
)
def test_numbers_never_pass_for_symbols(tagline, cells):
    table = "x,label\n" + "".join(f"{cell},a\n" for cell in cells)
    message = refusal(tagline, "a.csv", table, "--features", "x")
    assert "a.csv:2: " in message
    assert "column 1 (x)" in message


def test_symbols_may_look_like_numbers(tagline):
    cells = ["1", "NN", ".", "VB", "2", "NA", "3sg"]
    assert column(tagline, cells) == cells
    assert column(tagline, ["01", "2"], "--features", "x:symbol") == ["01", "2"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "x;label\n0,5;a\n1.234;a\n2,5;a\n", "a.csv:3: '1.234' in column 1 (x) has a point"),
        ("a.tsv", "x\tlabel\n987\ta\n1,234\ta\n", "a.tsv:3: the comma of '1,234'"),
        ("a.csv", "x,y,label\n1,2,a\n1,3\n1,2,a\n", "a.csv:3: this row has 2 columns"),
        ("a.csv", "x,y,label\n1,2,a\n1,3,4,a\n1,2,a\n", "a.csv:3: this row has 4 columns"),
        ("a.csv", "x,label\n0,5,a\n1,5,a\n", "a.csv:2: this row has 3 columns where the header has 2"),
        ("a.csv", "x,label\n1,2\n1,NaN\n", "a.csv:3: column 2 (label) has no tag"),
        ("a.csv", "400,410,class\n1,2,a\n1,2,a\n", "a.csv:1: this row may be a header or a step"),
    ],
)
def test_what_is_ambiguous_or_ragged_is_refused(tagline, name, content, expected):
    assert expected in refusal(tagline, name, content, "--features", "1")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--features", "2-5"], "column 5 (label) holds the tags"),
        (["--features", "1-3", "--sequence", "take"], "column 1 (take) holds the sequences"),
        (["--features", "x,z"], "there is no column 'z'"),
        (["--features", "2-9"], "there is no column 9"),
        (["--features", "kind"], "column 1 (take) may hold the words"),
    ],
)
def test_a_wrong_choice_is_refused(tagline, options, expected):
    assert expected in refusal(tagline, "a.csv", TABLE, *options)


def test_a_file_is_one_sequence_unless_something_divides_it(tagline):
    rows = "0 0.5 7\n1 1.5 8\n0 2.5 7\n"
    assert steps(tagline, "a.txt", rows, "--features", "2") == [[([0.5], "7"), ([1.5], "8"), ([2.5], "7")]]
    assert len(steps(tagline, "a.txt", rows + "\n" + rows, "--features", "2")) == 2
    assert len(steps(tagline, "a.csv", TABLE.replace("take", "Sequence"), "--features", "x")) == 2


@pytest.mark.parametrize("header", ["", "p,q,phase\n", "0,1,2\n", "# p,q,phase\n"])
def test_a_matrix_may_have_a_header_or_none(tagline, header):
    [sequence] = steps(tagline, "a.csv", header + "0.5,1,3\n1.5,2,4\n", "--features", "1-2")
    assert [tag for _, tag in sequence] == ["3", "4"]


def test_words_are_found_beside_features(tagline):
    for name, table in [
        ("a.txt", "Ada NNP B-PER\n1815 CD O\nran VBD O\n"),
        ("a.csv", "word,pos,kind\nAda,NNP,x\n"),
    ]:
        [record] = records(run_on(tagline, name, table, "--features", "2"))
        assert record["tokens"][0] == "Ada"
        assert list(record["features"][0].values()) == ["NNP"]
    [record] = records(run_on(tagline, "a.txt", "Ada NNP B-PER\n", "--features", "2", "--word", "none"))
    assert "tokens" not in record


def test_a_counter_of_steps_is_neither_sequence_nor_word(tagline):
    table = "seq,word,x,label\n" + "".join(f"{n},{n // 5},0.5,a\n" for n in range(20))
    [record] = records(run_on(tagline, "a.csv", table, "--features", "x"))
    assert (len(record["tags"]), "tokens" in record) == (20, False)


def test_conllu_fields_are_symbols(tagline):
    word = "1\tAda\tAda\tPROPN\tNNP\t_\t0\troot\t_\t_\n"
    options = ["--features", "upos,head", "--label", "xpos"]
    assert steps(tagline, "a.conllu", word, *options) == [[({"upos": "PROPN", "head": "0"}, "NNP")]]
    assert "column 4 (upos) holds the tags" in refusal(tagline, "a.conllu", word, "--features", "upos")


def test_convert_keeps_features_in_every_form_that_it_writes(tagline):
    (tagline.folder / "a.csv").write_text(TABLE)
    tagline("convert", "a.csv", *CHOSEN, "-o", "b.tsv")
    assert steps(tagline, "c.tsv", (tagline.folder / "b.tsv").read_text(), *CHOSEN) == STEPS
    lines = tagline("convert", "a.csv", *CHOSEN, "--to", "jsonl").stdout
    assert steps(tagline, "d.jsonl", lines) == STEPS
    assert [json.loads(line)["sequence"] for line in lines.splitlines()] == ["r1", "r2"]
    assert (
        "no place for its features"
        in tagline("convert", "a.csv", *CHOSEN, "--to", "conllu", check=False).stderr
    )
    assert "do not fall into columns" in tagline("convert", "d.jsonl", "--to", "columns", check=False).stderr


def test_check_lists_every_bad_row_and_compares_numbers(tagline):
    (tagline.folder / "a.csv").write_text("seq,x,label\n1,1,a\n2,2,b\n3,1,b\n4,NaN,a\n5,,a\n")
    report = json.loads(tagline("check", "a.csv", "--features", "x", "--json", check=False).stdout)
    assert [(p["line"], p["kind"]) for p in report["problems"]] == [
        (4, "conflict"),
        (5, "bad_data"),
        (6, "bad_data"),
    ]
    assert (report["files"][0]["numbers"], report["files"][0]["duplicates"]) == (1, 1)


# JSON


def test_a_key_is_a_number_if_any_record_shows_that(tagline):
    first = {"features": [{"n": 1, "m": True}, {}], "tags": [0, 1]}
    second = {"features": [{"n": 2.5, "m": 0, "in": {"k": -1}}], "tags": [1]}
    (tagline.folder / "a.jsonl").write_text(json_lines(first, second))
    written = tagline("convert", "a.jsonl", "--to", "columns").stdout
    assert written == "n\tm\tin:k\ttag\n1\t1\t0\t0\n0\t0\t0\t1\n\n2.5\t0\t-1\t1\n\n"


def test_lists_of_a_record_may_be_its_columns(tagline):
    record = {"tokens": ["a", "b"], "pos": [3, 4], "size": [1, 2.5], "tags": ["x", "y"]}
    (tagline.folder / "a.jsonl").write_text(json_lines(record))
    written = tagline("convert", "a.jsonl", "--features", "size,pos:symbol", "--to", "columns").stdout
    assert written == "word\tsize\tpos\ttag\na\t1\t3\tx\nb\t2.5\t4\ty\n\n"
    assert "cannot be a feature" in refusal(tagline, "a.jsonl", json_lines(record), "--features", "tags")


@pytest.mark.parametrize(
    ("features", "more", "expected"),
    [
        ([[1, 2], [3]], {}, "in step 2, the list's length is 1 where the others have 2"),
        ([[1], [2]], {}, "a step has 1 number where 2 are needed"),
        ([[1, 2], [3, None]], {}, "in step 2, feature '2' is missing"),
        ([[1, 2], [3, "NA"]], {}, "in step 2, feature '2' is no number"),
        ([[1, 2], [3, 1e300]], {}, "in step 2, feature '2' is too large"),
        ([{"x": 1}, {"x": 2}], {}, "another form"),
        ([[1, 2]], {}, "1 steps and 2 tags"),
        ([[1, 2], [3, 4]], {"tokens": ["a", "b"]}, "has tokens too"),
        (None, {"tokens": ["a", "b"]}, 'no list of "features"'),
    ],
)
def test_a_record_must_have_the_features_of_the_first(tagline, features, more, expected):
    first = {"features": [[1, 2]], "tags": ["a"]}
    message = refusal(
        tagline, "a.jsonl", json_lines(first, {"features": features, "tags": ["a", "b"], **more})
    )
    assert "a.jsonl:2: " in message
    assert expected in message


def test_features_that_start_late_are_refused_unless_left_out(tagline):
    plain = {"tokens": ["a"], "tags": ["x"]}
    lines = json_lines(plain, {**plain, "features": [[1]]})
    assert "the first had none" in refusal(tagline, "a.jsonl", lines)
    assert len(records(run_on(tagline, "a.jsonl", lines, "--features", "none"))) == 2


def test_a_whole_number_is_one_tag_and_one_symbol_however_it_is_written(tagline):
    same = {
        "3.0": "3",
        "3,0": "3",
        "3.000000000000000000e+00": "3",
        "-2.0": "-2",
        "-0.0": "0",
        "1.2e+01": "12",
    }
    same["20000001.0"] = "20000001"
    same |= {text: text for text in ["3", "03", "3.10", "1e3", "1,000", "1.0e30", "3.0.0"]}
    table = "x\tlabel\n" + "".join(f"{cell}\t{cell}\n" for cell in same)
    [found] = steps(tagline, "a.tsv", table, "--features", "x:symbol")
    assert found == [({"x": name}, name) for name in same.values()]


def test_a_long_identifier_in_json_keeps_its_digits(tagline):
    content = json_lines({"id": [20000001, 3.0], "tags": ["a", "b"]})
    done = run_on(tagline, "a.jsonl", content, "--features", "id:symbol", "--to", "columns")
    assert done.stdout.split() == ["id", "tag", "20000001", "a", "3", "b"]


def test_each_part_of_a_joined_tag_must_be_there(tagline):
    error = refusal(tagline, "a.csv", "x,p,q\n1,a,b\n2,a,NaN\n", "--features", "x", "--label", "p,q")
    assert error == "a.csv:3: column 3 (q) has no tag here; add one"


@pytest.mark.parametrize("rows", [4199, 4201])
def test_a_record_that_could_not_be_read_back_is_not_written(tagline, rows):
    error = refusal(tagline, "a.tsv", ("0\t" * 1000 + "a\n") * rows, "--features", "1-1000")
    assert error.startswith("a.tsv:1: as a JSON record, this would have more than 4200000 values")
