"""Real Spark, whose executor starts Python workers as processes of their own."""

import os
import sys

import pytest
from pyspark.sql import SparkSession

import tagline

TEXTS = ["Ada Lovelace visited New York.", None, "", "😀 Zoë left Oslo.", None, None, "Li left Lima."]


@pytest.fixture(scope="module")
def spark():
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.execution.arrow.maxRecordsPerBatch", 2)
        .getOrCreate()
    )
    yield session
    session.stop()


def frame(spark, values, kind="string", partitions=2):
    rows = spark.sparkContext.parallelize(list(enumerate(values)), partitions)
    return spark.createDataFrame(rows, f"id int, text {kind}")


def test_spans_are_added_and_nulls_pass_through(spark, model, small_model):
    rows = tagline.spark.tag(frame(spark, TEXTS), small_model, "text").collect()
    assert [(row.id, row.text) for row in rows] == list(enumerate(TEXTS))
    assert [row.spans for row in rows] == [None if text is None else model.tag(text).spans for text in TEXTS]
    assert (rows[3].spans[-1].text, rows[3].spans[-1].label) == ("Oslo", "LOC")


def test_tokens_and_plain_tags(spark, plain_model):
    tokens = frame(spark, [["Li", "left", "Oslo", "."], [], None], "array<string>")
    rows = tagline.spark.tag(tokens, plain_model, "text", output="words").collect()
    labels = [row.words and [span.label for span in row.words] for row in rows]
    assert labels == [["PROPN", "VERB", "PROPN", "PUNCT"], [], None]


def test_each_worker_loads_the_model_once(spark, model, tmp_path):
    data, log = model.to_bytes(), tmp_path / "loads"

    class Witness(tagline.Model):
        def __reduce__(self):
            code = "print(__import__('os').getpid(), file=open(log, 'a'), flush=True) or load(data)"
            return eval, (code, {"log": str(log), "load": tagline.Model.from_bytes, "data": data})

    texts = frame(spark, TEXTS * 3, partitions=10)
    assert len(tagline.spark.tag(texts, Witness.from_bytes(data), "text").collect()) == 21
    processes = log.read_text().split()
    assert 0 < len(processes) == len(set(processes)) < 10
    assert str(os.getpid()) not in processes


def test_mistakes_are_refused_before_a_job_starts(spark, model):
    for error, message, arguments in [
        (ValueError, "exactly one", {"column": "body"}),
        (TypeError, "holds int", {"column": "id"}),
        (ValueError, "already is a column", {"column": "text", "output": "ID"}),
        (ValueError, "from 0 to 1", {"column": "text", "min_confidence": 2}),
    ]:
        with pytest.raises(error, match=message):
            tagline.spark.tag(frame(spark, TEXTS), model, **arguments)
