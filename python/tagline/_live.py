"""Tagging one step at a time."""

from typing import Any, NamedTuple

from . import _data, _native
from ._arrays import vector_of
from ._inputs import Traits


class LiveTag(NamedTuple):
    tag: str
    probability: float


class Live:
    """Follows one sequence, step by step. Model.live() makes one."""

    def __init__(self, handle: "_native.LiveHandle", labels: tuple[str, ...], traits: Traits) -> None:
        self._handle = handle
        self._labels = labels
        self._traits = traits

    def step(self, features: Any = None, token: str | None = None) -> LiveTag:
        """The tag of this step, from it and those before it.

        `features` is a row of numbers or a dictionary. A str is taken for the token.
        A step that is refused is not counted, and the sequence can go on.
        """
        if isinstance(features, str) and token is None:
            features, token = None, features
        if self._traits.knows_names and hasattr(features, "to_dict"):  # a row of a DataFrame
            features = features.to_dict()
        numbers = b"" if features is None else vector_of(features, "<step>: ")
        if numbers is None:
            record = {"features": [features]} | ({} if token is None else {"tokens": [token]})
            label, probability = _native.step_json(self._handle, _data.encode(_data.json_line(record)))
        else:
            label, probability = _native.step(
                self._handle, numbers, token and _data.without_surrogates(token)
            )
        return LiveTag(self._labels[label], probability)

    def restart(self) -> None:
        """The next step starts a new sequence."""
        _native.restart(self._handle)
