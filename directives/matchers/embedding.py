"""Text as a vector, from a small model on the CPU."""

import logging
import threading
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from agents.text import storable
from directives.matchers.model_files import (
    SETTING,
    ModelFiles,
    ModelUnavailableError,
    chosen_model,
    download,
    files_on_disk,
    is_folder,
)

__all__ = [
    "Embedder",
    "ModelUnavailableError",
    "Reading",
    "Vector",
    "available_embedder",
    "fetch_model",
    "unit",
]

Vector = NDArray[np.float32]

MAX_TOKENS = 96
MAX_CHARACTERS = 600
CACHED_VECTORS = 8_192
CACHED_READINGS = 256

logger = logging.getLogger(__name__)
_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Reading:
    """What the model makes of a text, as a whole and token by token. All vectors are unit length."""

    vector: Vector
    tokens: list[str]
    token_vectors: Vector


class Embedder:
    """Safe to share between threads. The dot product of two vectors is their cosine."""

    def __init__(self, name: str, files: ModelFiles) -> None:
        # Imported here, so that commands which embed nothing start sooner and stay smaller.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.name = name
        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(files.network, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._readings = lru_cache(maxsize=CACHED_READINGS)(self._run)
        self._vectors = lru_cache(maxsize=CACHED_VECTORS)(lambda text: self._readings(text).vector)
        # A file that loads but is no sentence encoder must fail now, and not in the middle of scoring.
        if not np.isclose(np.linalg.norm(self.embed("Is this a sentence encoder?")), 1, atol=0.01):
            raise ValueError("it gives no usable vectors")

    def embed(self, text: str) -> Vector:
        """A read-only unit vector, from the opening of the text."""
        return self._vectors(text[:MAX_CHARACTERS])

    def read(self, text: str) -> Reading:
        return self._readings(text[:MAX_CHARACTERS])

    def _run(self, text: str) -> Reading:
        # One text a call: a quantised model scales by batch, so a vector would depend on its neighbours.
        encoded = self._tokenizer.encode(storable(text)).ids
        ids = np.array([encoded], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        # The first and last tokens only mark the ends of the text.
        inner = slice(1, -1) if len(encoded) > 2 else slice(None)
        tokens = [self._tokenizer.id_to_token(token) or "" for token in encoded[inner]]
        return Reading(unit(output.mean(axis=0)), tokens, unit(output[inner, :]))


def unit(vectors: Vector) -> Vector:
    """One vector or a row of each, scaled to length 1 and read-only."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Vector = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
    scaled.flags.writeable = False
    return scaled


def available_embedder() -> Embedder | None:
    """The chosen model, if it is on this machine and works. Never touches the network."""
    model = chosen_model()
    if model is None or (files := files_on_disk(model)) is None:
        return None
    try:
        stamps = [path.stat() for path in (files.tokenizer, files.network)]
    except OSError:
        return None
    with _loading:
        return _load(model, files, tuple((stamp.st_size, stamp.st_mtime_ns) for stamp in stamps))


@lru_cache(maxsize=2)
def _load(model: str, files: ModelFiles, _version: object) -> Embedder | None:
    """A failure is remembered too, until the files change."""
    try:
        return Embedder(model, files)
    except Exception as error:  # onnxruntime's errors share no narrower base
        logger.warning("The model %s cannot be used: %s", model, str(error).partition("\n")[0])
        return None


def fetch_model(*, progress: bool) -> None:
    """Download the chosen model, unless it is here already or none is wanted. A damaged copy is replaced."""
    model = chosen_model()
    if model is None or available_embedder():
        return
    if is_folder(model):
        raise ModelUnavailableError(f"{SETTING}: {model} holds no working tokenizer.json and model.onnx.")
    download(model, progress=progress, afresh=files_on_disk(model) is not None)
    if not available_embedder():
        raise ModelUnavailableError(f"{model} was downloaded, but does not run as a sentence encoder.")
