"""An optional encoder: a sentence transformer in ONNX form."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ari_cli.artifacts.common import HUB
from ari_cli.language.words import Words
from ari_cli.support.arrays import Floats, unit_rows
from ari_cli.support.errors import AriError
from ari_cli.support.extras import missing_extra

_BATCH = 128
_REMEMBERED = 100_000  # phrases, since the pairs of a batch often share a schema


class TransformerEncoder:
    """Mean-pooled token states. `name` is a folder, or `hub:OWNER/MODEL` to download one."""

    def __init__(self, name: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            model, tokenizer = _downloaded(name) if name.startswith(HUB) else _in_folder(Path(name))
        except ImportError:
            raise missing_extra("transformer", "a transformer encoder") from None
        onnxruntime.disable_telemetry_events()
        self._known: dict[str, Floats] = {}
        try:
            self._session = onnxruntime.InferenceSession(str(model), providers=["CPUExecutionProvider"])
            self.tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        except Exception as error:  # neither library has a base class of its own
            raise AriError(f"{name}: cannot be loaded ({error}); export the model to ONNX again") from None
        with model.open("rb") as stream:
            self.digest = hashlib.file_digest(stream, "sha256").hexdigest()[:16]

    def embed(self, phrases: Sequence[Words], emphasis: Mapping[str, float] | None = None) -> Floats:
        texts = [" ".join(phrase) for phrase in phrases]
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        if new := sorted({"", *texts} - self._known.keys()):
            ids = [self.tokenizer.encode(text, padding=None).ids for text in new]
            self._known.update(zip(new, self.embed_ids(ids), strict=True))
            self._known[""] = np.zeros_like(self._known[""])
        return np.array([self._known[text] for text in texts])

    def embed_ids(self, sequences: Sequence[Sequence[int]]) -> Floats:
        """A batch holds sequences of one length, so that none is padded."""
        lengths = np.array([len(sequence) for sequence in sequences])
        wanted = {entry.name for entry in self._session.get_inputs()}
        pooled = []
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for start in range(0, len(rows), _BATCH):
                ids = np.array([sequences[row] for row in rows[start : start + _BATCH]], np.int64)
                feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
                pooled.append(self._session.run(None, {key: feed[key] for key in wanted})[0].mean(axis=1))
        as_pooled = np.argsort(lengths, kind="stable")
        return unit_rows(np.concatenate(pooled)[np.argsort(as_pooled)])  # back in the order given


def _in_folder(folder: Path) -> tuple[Path, Path]:
    models = [file for file in (folder / "model.onnx", folder / "onnx/model.onnx") if file.is_file()]
    if not models or not (folder / "tokenizer.json").is_file():
        raise AriError(f"{folder}: an encoder folder needs tokenizer.json, and model.onnx or onnx/model.onnx")
    return models[0], folder / "tokenizer.json"


def _downloaded(name: str) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download

    try:
        model, tokenizer = (
            Path(hf_hub_download(name.removeprefix(HUB), file))
            for file in ("onnx/model.onnx", "tokenizer.json")
        )
    except (OSError, ValueError) as error:
        raise AriError(
            f"{name}: could not download onnx/model.onnx and tokenizer.json ({type(error).__name__}); "
            "check the name, or pass a folder that holds them"
        ) from None
    return model, tokenizer
