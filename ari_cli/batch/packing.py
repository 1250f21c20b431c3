"""The client's half of a job: reading a pair's inputs, each shared one once."""

import hashlib
import json
import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ari_cli.artifacts.common import HUB
from ari_cli.artifacts.earlier_mappings import read_memory
from ari_cli.artifacts.hints import read_hints
from ari_cli.artifacts.model import read_model
from ari_cli.batch.jobs import SCHEMAS, PairJob, Parcels, installation
from ari_cli.batch.manifest import Request
from ari_cli.records.compression import split_suffixes
from ari_cli.schema.cache import SchemaCache
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES
from ari_cli.schema.reader import Schema
from ari_cli.support.errors import Warn
from ari_cli.support.files import STANDARD_STREAM, FileName, open_input, relative_name, split_argument

_ENCODER_FILES = "tokenizer.json", "model.onnx", "onnx/model.onnx"


@dataclass(frozen=True)
class Packed:
    job: PairJob
    parcels: Parcels
    fingerprint: str  # of all that decides the mapping, but the decisions already in it
    warnings: tuple[str, ...]

    def replacing(self, file: Path, content: bytes) -> "Packed":
        """With the mapping that is already there."""
        job, keep = self.job, self.job.request.keep
        parcel = keep if keep and file.samefile(job.originals[keep]) else "earlier.jsonl"
        job = replace(job, replacing=parcel, originals=job.originals | {parcel: str(file)})
        return replace(self, job=job, parcels=self.parcels | {parcel: content})


class _PackedSchema(NamedTuple):
    parcel: bytes
    digest: str
    warnings: tuple[str, ...]


class _Shipment(NamedTuple):
    originals: dict[str, str]
    parcels: Parcels
    digest: str


class Packer:
    """Its caches last for one run, since files change between runs."""

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self.schemas = SchemaCache(512, keep=_parcel_of)
        self._file = lru_cache(16)(_file)
        self._memory = lru_cache(16)(self._read_memory)

    def files(self, request: Request) -> dict[str, _Shipment]:
        """All inputs but the schemas, by the name of their option."""
        named = vars(request.inputs) | vars(request)
        files = {
            key: self._file(key, named[key]) for key in ("hints", "encoder", "model", "keep") if named[key]
        }
        listed = {key: _files(key, getattr(request.inputs, key)) for key in ("examples", "advice")}
        return files | listed | {"memory": self._memory(request.inputs.memory)}

    def pack(self, request: Request, output: Path) -> Packed:
        inputs, files = request.inputs, self.files(request)
        arguments = str(inputs.source_schema), str(inputs.target_schema)
        source = self.schemas.read(arguments[0], samples=inputs.source_samples, **inputs.reading())
        target = self.schemas.read(arguments[1], samples=inputs.target_samples, **inputs.reading())
        parcels = dict(zip(SCHEMAS, (source.parcel, target.parcel), strict=True))
        originals = dict(zip(SCHEMAS, arguments, strict=True))
        for file in files.values():
            parcels |= file.parcels
            originals |= file.originals
        names = {key: parcel for key, file in files.items() for parcel in file.originals}
        shipped = inputs.model_copy(
            update={
                "source_schema": SCHEMAS[0],
                "target_schema": SCHEMAS[1],
                "source_samples": None,
                "target_samples": None,
                "ref_dirs": (),
                "hints": names.get("hints"),
                "encoder": names.get("encoder", inputs.encoder),
                "memory": tuple(files["memory"].parcels),
                "examples": _with_fragments(files["examples"], inputs.examples),
                "advice": _with_fragments(files["advice"], inputs.advice),
            }
        )
        remote = replace(request, inputs=shipped, model=names.get("model"), keep=names.get("keep"))
        # The header names these files, so it must follow when one moves.
        samples = inputs.source_samples, inputs.target_samples
        named = *originals.values(), *samples, *inputs.memory, *inputs.ref_dirs
        places = [name and relative_name(name, output.parent) for name in named]
        digests = source.digest, target.digest, *(file.digest for file in files.values())
        facts = repr((installation(), remote, places, digests))
        job = PairJob(remote, None, originals, installation())
        return Packed(job, parcels, _digest([facts.encode()]), source.warnings + target.warnings)

    def _read_memory(self, names: tuple[str, ...]) -> _Shipment:
        """Only what is remembered travels, so new proposals in a remembered folder change nothing."""
        parcels = {}
        for number, pairs in enumerate(read_memory(names, self._warn)):
            lines = (json.dumps({"source": source, "target": target}) for source, target in pairs)
            parcels[f"memory/{number}.jsonl"] = "\n".join(lines).encode()
        return _Shipment({}, parcels, _digest(parcels.values()))


def _parcel_of(schema: Schema) -> _PackedSchema:
    # No schema is longer, and samples are the first records of their file.
    digest = _digest(_content(file, MAX_FILE_BYTES) for file in schema.files)
    return _PackedSchema(
        pickle.dumps(replace(schema, warnings=(), files=(), root=None)), digest, schema.warnings
    )


def _file(key: str, name: str) -> _Shipment:
    parcel = key + Path(name).suffix
    if key == "model":
        model = read_model(name)
        return _Shipment({parcel: name}, {parcel: pickle.dumps(model)}, model.digest)
    if key == "hints" and name != STANDARD_STREAM:
        read_hints(name)  # to refuse a broken file once, before any pair
    if key == "encoder" and name.startswith(HUB):  # each worker downloads it
        return _Shipment({}, {}, name)
    parts = [part for part in _ENCODER_FILES if Path(name, part).is_file()]
    if key == "encoder" and parts:
        parcels = {f"{parcel}/{part}": _content(Path(name, part)) for part in parts}
    else:
        parcels = {parcel: _content(name)}
    return _Shipment({parcel: name}, parcels, _digest(parcels.values()))


def _files(key: str, arguments: Sequence[str]) -> _Shipment:
    """Each keeps its suffixes, which tell its format."""
    files = [split_argument(argument)[0] for argument in arguments]
    originals = {f"{key}/{number}{''.join(split_suffixes(file))}": file for number, file in enumerate(files)}
    parcels = {parcel: _content(file) for parcel, file in originals.items()}
    return _Shipment(originals, parcels, _digest(parcels.values()))


def _with_fragments(shipment: _Shipment, arguments: Sequence[str]) -> tuple[str, ...]:
    fragments = (split_argument(argument)[1] for argument in arguments)
    pairs = zip(shipment.parcels, fragments, strict=True)
    return tuple(f"{parcel}#{fragment}" if fragment else parcel for parcel, fragment in pairs)


def _content(file: FileName, most: int = -1) -> bytes:
    with open_input(file) as stream:
        return stream.read(most)


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:32]
