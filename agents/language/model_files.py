"""Locating and downloading the embedding model's files."""

import os
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

SETTING = "ONMISSION_EMBEDDING_MODEL"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
NO_MODEL = "none"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
HUB_TIMEOUT_SECONDS = 5

_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


class ModelUnavailableError(Exception):
    """The embedding model cannot be downloaded or loaded. The message is one plain line."""


@dataclass(frozen=True)
class ModelFiles:
    """The paths of a model's tokenizer and ONNX network."""

    tokenizer: Path
    network: Path


def chosen_model(name: str = "") -> str | None:
    """The model's hub repository or folder; None if embeddings are off. `name` overrides the setting."""
    name = name or os.environ.get(SETTING, "").strip() or DEFAULT_MODEL
    return None if name.lower() == NO_MODEL else name


def is_folder(model: str) -> bool:
    return model.startswith((".", "~")) or Path(model).is_absolute() or Path(model).is_dir()


def files_on_disk(model: str) -> ModelFiles | None:
    tokenizer = _on_disk(model, _TOKENIZER)
    network = next(filter(None, (_on_disk(model, name) for name in _NETWORKS)), None)
    return ModelFiles(tokenizer, network) if tokenizer and network else None


def _on_disk(model: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        if is_folder(model):
            path = Path(model).expanduser() / name
            return path if path.is_file() else None
        cached = try_to_load_from_cache(model, name, revision=_revision(model))
    except (OSError, RuntimeError, ValueError):
        return None
    return Path(cached) if isinstance(cached, str) else None


def _revision(model: str) -> str | None:
    return DEFAULT_REVISION if model == DEFAULT_MODEL else None


def download(model: str, *, progress: bool, afresh: bool) -> None:
    """Download a model into the Hugging Face cache. `afresh` replaces files that are already there."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        network = next((name for name in _NETWORKS if _is_on_the_hub(model, name)), None)
        if network is None:
            raise ModelUnavailableError(f"{model} has no ONNX model: choose one with onnx/model.onnx.")
        with nullcontext() if progress else disable_progress_bars():
            for name in (_TOKENIZER, network):
                hf_hub_download(model, name, revision=_revision(model), force_download=afresh)
    except ModelUnavailableError:
        raise
    except Exception as error:  # the hub's client lets through those of its transport and of the disk
        raise ModelUnavailableError(f"Could not download {model}: {_cause(error)}.") from error


def _is_on_the_hub(model: str, name: str) -> bool:
    """Check for a file, once and briefly. A download would retry an unreachable hub for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    try:
        get_hf_file_metadata(hf_hub_url(model, name, revision=_revision(model)), timeout=HUB_TIMEOUT_SECONDS)
    except EntryNotFoundError:
        return False
    return True


def _cause(error: Exception) -> str:
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set"
    if isinstance(error, HfHubHTTPError):
        return f"the model hub answered {error.response.status_code}"
    said = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return said if isinstance(error, OSError | ValueError) else f"the model hub cannot be reached ({said})"
