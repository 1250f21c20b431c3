"""One pair as a worker gets it: every input by content, since a worker may share no files with the client."""

import hashlib
import pickle
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ari_cli.artifacts.earlier_mappings import read_kept, read_replaced
from ari_cli.artifacts.mapping import Mapping
from ari_cli.batch.manifest import Request
from ari_cli.support.errors import AriError

# Schemas and the model come parsed and pickled. Other parcels become files in a scratch folder.
Parcels = dict[str, bytes]
SCHEMAS = "source.schema", "target.schema"


@dataclass(frozen=True)
class PairJob:
    request: Request  # its file names are those of parcels
    replacing: str | None
    originals: dict[str, str]  # what the user calls each parcel
    installation: str


@dataclass(frozen=True)
class PairOutcome:
    mapping: Mapping | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()


def failure(error: Exception) -> PairOutcome:
    if isinstance(error, AriError):
        return PairOutcome(error=str(error))
    if isinstance(error, OSError):
        return PairOutcome(
            error=f"{error.filename or 'a file'}: {error.strerror}; check its name and permissions"
        )
    return PairOutcome(error=f"{type(error).__name__}: {error}; run `ari map` on this pair to see more")


@cache
def installation() -> str:
    """This ari with its bundled model: two that agree here give the same mappings."""
    digest = hashlib.sha256()
    for file in sorted((Path(__file__).parents[1] / "data").glob("[!.]*.*")):
        digest.update(file.read_bytes())
    return f"{version('ari-schema-mapper')} with data {digest.hexdigest()[:12]}"


def run_job(job: PairJob, parcels: Parcels) -> PairOutcome:
    """What every worker runs, local or not."""
    if job.installation != installation():
        return PairOutcome(
            error=f"a worker has ari {installation()}, not {job.installation}; install the same"
        )
    with TemporaryDirectory(prefix="ari-") as name:
        folder, warnings = Path(name), list[str]()
        try:
            outcome = PairOutcome(_map(job, parcels, folder, warnings))
        except Exception as error:  # whatever it is, it costs this pair alone
            outcome = failure(error)

    def in_users_names(message: str) -> str:
        for parcel, original in job.originals.items():
            message = message.replace(str(folder / parcel), original)
        return message

    error_text = outcome.error and in_users_names(outcome.error)
    return replace(outcome, error=error_text, warnings=tuple(map(in_users_names, warnings)))


def _map(job: PairJob, parcels: Parcels, folder: Path, warnings: list[str]) -> Mapping:
    from ari_cli.pipeline import map_schemas  # the client never needs it

    def path(parcel: str | None) -> str | None:
        return parcel and str(folder / parcel)

    request, inputs = job.request, job.request.inputs
    for parcel in parcels.keys() - {*SCHEMAS, request.model}:
        (folder / parcel).parent.mkdir(parents=True, exist_ok=True)
        (folder / parcel).write_bytes(parcels[parcel])
    files = {
        key: path(parcel) for key, parcel in inputs if isinstance(parcel, str) and parcel in job.originals
    }
    listed = {key: tuple(map(path, getattr(inputs, key))) for key in ("memory", "examples", "advice")}
    return map_schemas(
        inputs.model_copy(update=files | listed),
        request.options,
        model=_parsed(parcels[request.model]) if request.model else None,
        top_k=request.top_k,
        keep=read_kept(path(request.keep)),
        replacing=read_replaced(path(job.replacing), path(request.keep)),
        read=lambda file, **_: _parsed(parcels[Path(file).name]),
        warn=warnings.append,
    )


@lru_cache(64)
def _parsed(parcel: bytes) -> Any:
    """The same object each time, so that what was worked out about it is found again."""
    return pickle.loads(parcel)
