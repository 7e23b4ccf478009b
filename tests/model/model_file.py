"""Opens a model as docs/model-file.md describes it, with nothing but `safetensors`."""

import json
from itertools import pairwise

from safetensors import safe_open

STRING_TABLES = ("labels", "tokeniser", "chars", "words", "affixes", "targets", "symbols", "vectors")


class ModelFile:
    def __init__(self, path):
        with safe_open(str(path), framework="numpy") as file:
            names = file.keys()
            self.metadata = file.metadata()
            self.tensors = {name: file.get_tensor(name) for name in names}
        self.about = json.loads(self.metadata["about"])

    def byte_strings(self, table):
        data = self.tensors[f"{table}.bytes"].tobytes()
        ends = self.tensors[f"{table}.ends"][:, 0].tolist()
        return [data[start:end] for start, end in pairwise([0, *ends])]

    def strings(self, table):
        return [string.decode() for string in self.byte_strings(table)]

    def weights(self):
        """The trained tensors."""
        return {
            name: tensor
            for name, tensor in self.tensors.items()
            if tensor.dtype == "float32" and name not in ("vectors.scales", "numbers.statistics")
        }
