"""Tags a column of a Spark DataFrame. Needs the extra `tagline[spark]`, on the workers too."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, types

from ._data import FilePath
from ._model import Model, load

_SPAN = [
    ("start", types.IntegerType(), pa.int32()),
    ("end", types.IntegerType(), pa.int32()),
    ("label", types.StringType(), pa.string()),
    ("text", types.StringType(), pa.string()),
    ("confidence", types.FloatType(), pa.float32()),
]
_SPANS = types.ArrayType(types.StructType([types.StructField(name, kind) for name, kind, _ in _SPAN]))


def tag(
    dataframe: DataFrame, model: Model | FilePath, column: str, output: str = "spans", **options: object
) -> DataFrame:
    """Adds the column `output`, an array of (start, end, label, text, confidence) for each row.

    `column` holds strings, or arrays of tokens. A null gives null, and an empty string an empty array.
    With a model of plain tags, each token is a span. The options are those of Model.tag().
    """
    place = _find_texts(dataframe, column)
    if output.lower() in map(str.lower, dataframe.columns):
        raise ValueError(f"there already is a column {output!r}; give another name as `output`")
    model = model if isinstance(model, Model) else load(model)
    model.tag("", **options)  # bad options fail here, and not in every task
    # A worker process unpickles a broadcast value once, and keeps it from task to task.
    shared = dataframe.sparkSession.sparkContext.broadcast(model)

    def add_spans(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        task = TaskContext.get()
        chosen = {"threads": task.cpus() if task else 1, **options}
        for batch in batches:
            spans = _spans(shared.value, batch.column(place), chosen)
            yield pa.RecordBatch.from_arrays([*batch.columns, spans], [*batch.schema.names, output])

    schema = types.StructType([*dataframe.schema, types.StructField(output, _SPANS)])
    return dataframe.mapInArrow(add_spans, schema)  # type: ignore[arg-type,unused-ignore]


def _find_texts(dataframe: DataFrame, column: str) -> int:
    if dataframe.columns.count(column) != 1:
        raise ValueError(f"{column!r} must name exactly one of the columns {dataframe.columns}")
    place: int = dataframe.columns.index(column)
    kind = dataframe.schema[place].dataType
    if not isinstance(kind.elementType if isinstance(kind, types.ArrayType) else kind, types.StringType):
        raise TypeError(f"the column {column!r} holds {kind.simpleString()}, not strings or arrays of them")
    return place


def _spans(model: Model, texts: pa.Array, options: dict[str, object]) -> pa.Array:
    spans, ends = [], [0]
    for result in model.tag_many((text or "" for text in texts.to_pylist()), **options):
        spans += result._findings
        ends.append(len(spans))
    fields = [pa.array([span[i] for span in spans], kind) for i, (_, _, kind) in enumerate(_SPAN)]
    structs = pa.StructArray.from_arrays(fields, [name for name, _, _ in _SPAN])
    return pa.ListArray.from_arrays(pa.array(ends, pa.int32()), structs, mask=texts.is_null())
