"""A fast neural sequence tagger.

>>> model = tagline.train("train.txt", dev="dev.txt")
>>> model.tag("Ada Lovelace visited Paris.").spans
"""

import importlib
from types import ModuleType

from . import _native
from ._live import Live, LiveTag
from ._model import LabelScore, Model, Scores, load, train
from ._native import DataError, ModelError, Span
from ._progress import DataWarning, Epoch
from ._result import Result, Segment

__version__ = _native.VERSION
__all__ = [
    "DataError",
    "DataWarning",
    "Epoch",
    "LabelScore",
    "Live",
    "LiveTag",
    "Model",
    "ModelError",
    "Result",
    "Scores",
    "Segment",
    "Span",
    "load",
    "train",
]


def __getattr__(name: str) -> ModuleType:
    """The integrations are imported on first use, since each needs its own library."""
    if name in ("spacy", "spark"):
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
