"""A user of the Python package, with the jobs of caller.c and one more.

caller.py spark MODEL FILE THREADS    prints the number of spans, and the job's seconds
"""

import os
import statistics
import sys
import time
from pathlib import Path

import tagline


def tag_each(model: tagline.Model, path: Path) -> float:
    def microseconds(line: str) -> float:
        started = time.perf_counter()
        _ = model.tag(line).spans
        return 1e6 * (time.perf_counter() - started)

    return statistics.median(map(microseconds, path.read_text(encoding="utf-8").splitlines()))


def tag_many(model: tagline.Model, path: Path, threads: int) -> int:
    with path.open(encoding="utf-8") as lines:
        return sum(len(result.spans) for result in model.tag_many(lines, threads=threads))


def tag_in_spark(model: str, path: Path, workers: int) -> tuple[int, float]:
    """The time includes shipping the model and starting workers, but not starting Java."""
    from pyspark.sql import SparkSession, functions

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    spark = SparkSession.builder.master(f"local[{workers}]").config("spark.ui.enabled", "false").getOrCreate()
    texts = spark.read.text(str(path))
    texts.count()
    started = time.perf_counter()
    [[found]] = tagline.spark.tag(texts, model, "value").agg(functions.sum(functions.size("spans"))).collect()
    seconds = time.perf_counter() - started
    spark.stop()
    return found, seconds


def main(job: str, model: str, file: str, threads: str = "1") -> None:
    if job == "train":
        tagline.train(file, preset=model, epochs=1, threads=int(threads))
    elif job == "eval":
        print(f"{tagline.load(model).evaluate(file, threads=int(threads)).accuracy:.2f}")
    elif job == "each":
        print(f"{tag_each(tagline.load(model), Path(file)):.1f}")
    elif job == "many":
        print(tag_many(tagline.load(model), Path(file), int(threads)))
    else:
        print(*tag_in_spark(model, Path(file), int(threads)))


if __name__ == "__main__":
    main(*sys.argv[1:])
