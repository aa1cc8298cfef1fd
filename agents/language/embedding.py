"""Text as a vector, from a small model on the CPU."""

import logging
import sys
import threading
from collections.abc import Iterable
from copy import copy
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agents.language.model_files import (
    DEFAULT_MODEL,
    SETTING,
    ModelFiles,
    ModelUnavailableError,
    chosen_model,
    download,
    files_on_disk,
    is_folder,
)
from agents.text import storable

Vector = NDArray[np.float32]

MAX_TOKENS = 96
MAX_CHARACTERS = 600
CACHED_VECTORS = 8_192
DIGEST_BYTES = 16

# Unrelated texts for calibrating a model's cosines, and the default model's mean distance between them.
_PROBES = (
    "Refund the damaged order",
    "What will the weather be tomorrow?",
    "Fix the failing database migration",
    "Write a poem about the sea",
    "Move my dentist's appointment to Friday",
    "Summarise this quarter's sales figures",
)
_DEFAULT_SPREAD = 0.94

logger = logging.getLogger(__name__)
_loading = threading.Lock()
_downloading = threading.Lock()


class Embedder:
    """A thread-safe sentence encoder. The dot product of two of its vectors is their cosine."""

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
        self._vectors = lru_cache(maxsize=CACHED_VECTORS)(self._run)
        # A file that loads but is no sentence encoder must fail now, and not in the middle of scoring.
        if not np.isclose(np.linalg.norm(self.embed("Is this a sentence encoder?")), 1, atol=0.01):
            raise ValueError("it gives no usable vectors")
        self.width = len(self.embed(""))
        self.is_default = name == DEFAULT_MODEL
        self._stretch = 1.0
        if not self.is_default:
            probes = np.array([self.embed(text) for text in _PROBES])
            distances = 1 - (probes @ probes.T)[np.triu_indices(len(probes), 1)]
            self._stretch = _DEFAULT_SPREAD / max(float(distances.mean()), 0.01)

    def embed(self, text: str) -> Vector:
        """Embed the start of a text as a read-only unit vector."""
        return self._vectors(text[:MAX_CHARACTERS])

    def remembering(self, vectors: dict[bytes, Vector]) -> Self:
        """A copy of this embedder that uses `vectors` as a cache, keyed by each text's digest."""

        def vector_of(text: str) -> Vector:
            digest = blake2b(text.encode(errors="surrogatepass"), digest_size=DIGEST_BYTES).digest()
            if digest not in vectors:
                vectors[digest] = self._vectors(text)
            return vectors[digest]

        other = copy(self)
        other._vectors = cache(vector_of)
        return other

    def pooled(self, texts: Iterable[str]) -> Vector:
        """The unit vector of several texts together; all zeros for none."""
        return unit(sum((self.embed(text) for text in texts if text), np.zeros(self.width, np.float32)))

    def rescaled(self, cosines: Vector) -> Vector:
        """Cosines on the default model's scale, since some models put all texts close. Zero stays zero."""
        return cosines if self.is_default else np.where(cosines == 0, 0, 1 - (1 - cosines) * self._stretch)

    def _run(self, text: str) -> Vector:
        # One text a call: a quantised model scales by batch, so a vector would depend on its neighbours.
        encoded = self._tokenizer.encode(storable(text)).ids
        ids = np.array([encoded], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return unit(output.mean(axis=0))


def unit(vectors: Vector) -> Vector:
    """Scale a vector, or each row of a matrix, to length 1. The result is read-only."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Vector = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
    scaled.flags.writeable = False
    return scaled


def available_embedder(name: str = "") -> Embedder | None:
    """The chosen model, if it is on this machine and works. Never touches the network."""
    model = chosen_model(name)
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
    """Load a model, or give None. A failure is cached too, until the files change."""
    try:
        return Embedder(model, files)
    except Exception as error:  # onnxruntime's errors share no narrower base
        logger.warning("The model %s cannot be used: %s", model, str(error).partition("\n")[0])
        return None


def fetch_model(name: str = "", *, progress: bool) -> None:
    """Download the chosen model, unless it is cached or embeddings are off. A damaged copy is replaced."""
    model = chosen_model(name)
    if model is None or available_embedder(name):
        return
    if is_folder(model):
        raise ModelUnavailableError(f"{SETTING}: {model} holds no working tokenizer.json and model.onnx.")
    download(model, progress=progress, afresh=files_on_disk(model) is not None)
    if not available_embedder(name):
        raise ModelUnavailableError(f"{model} was downloaded, but does not run as a sentence encoder.")


def fetched_embedder(name: str = "") -> Embedder | None:
    """Load the chosen model, trying once per process to download it. A failure is printed to stderr."""
    if (model := chosen_model(name)) and not available_embedder(name):
        with _downloading:
            _download_once(model)
    return available_embedder(name)


@cache
def _download_once(model: str) -> None:
    if not is_folder(model):
        sys.stderr.write(f"Downloading {model}, to match work by meaning. This happens once.\n")
    try:
        fetch_model(model, progress=sys.stderr.isatty())
    except ModelUnavailableError as error:
        sys.stderr.write(f"{error} Matching by words alone.\n")
