"""`ari batch`: from a manifest to its mappings."""

import warnings
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from os import fspath
from pathlib import Path

from ari_cli.api.guard import OutputGuard
from ari_cli.api.mapping_file import ATTEMPTS, WatchedFile, kept_changing
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.mapping import read_mapping
from ari_cli.batch.cluster import cluster_workers
from ari_cli.batch.dispatch import Workers, by_shared_schema, outcomes
from ari_cli.batch.jobs import PairOutcome, failure
from ari_cli.batch.journal import JOURNAL_NAME, Journal, open_journal
from ari_cli.batch.local import local_workers
from ari_cli.batch.manifest import Manifest, Request, read_manifest
from ari_cli.batch.packing import Packed, Packer
from ari_cli.batch.summary import PairSummary
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName
from ari_cli.support.progress import Progress, no_progress

_SETTLED_BY_THE_WORKER = ("encoding", "decimal", "nulls", "each", "group_by", "into")


def run_batch(
    manifest: FileName,
    out_dir: FileName,
    shared: Inputs | None = None,
    options: SolveOptions | None = None,
    *,
    output: FileName | None = None,
    model: FileName | None = None,
    top_k: int = TOP_K,
    jobs: int | None = None,
    scheduler: str | None = None,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> list[PairSummary]:
    """Write `out_dir`/ID.jsonl for each row of the manifest, and return a summary of each in that order.

    `shared`, `options`, `model` and `top_k` hold wherever a row does not say otherwise. A pair that
    fails says so in its summary; AriError means that the batch as a whole could not run.
    The summaries are also written to `output`, if given.
    """
    if jobs is not None and jobs < 1:
        raise AriError(f"{jobs} is no number of jobs; give 1 or more")
    request = Request(shared or Inputs(), options or SolveOptions(), fspath(model) if model else None, top_k)
    guard = OutputGuard(output, reads=[manifest, Path(out_dir, JOURNAL_NAME)])
    pairs, packer = read_manifest(manifest, request, warn), Packer(warn)
    requests = {name: row for name, row in pairs.items() if isinstance(row, Request)}
    if not requests:
        raise AriError(str(next(iter(pairs.values()))))
    for each in request, *requests.values():
        guard.protect(each.model, each.keep)
        guard.protect_named(each.inputs)
    packer.files(request)  # a fault in these would fail every pair
    pool: AbstractContextManager[Workers] = (
        local_workers(jobs) if scheduler is None else cluster_workers(scheduler, jobs)
    )
    with pool as workers, open_journal(Path(out_dir)) as journal:
        batch = _BatchRun(pairs, Path(out_dir), packer, journal, progress)
        batch.run(by_shared_schema(requests), workers)
    summaries = [batch.summaries[name] for name in pairs]
    guard.protect(*packer.schemas.files)
    guard.write(output, (summary.line() for summary in summaries))
    return summaries


@dataclass(frozen=True)
class _Started:
    request: Request
    fingerprint: str
    warnings: tuple[str, ...]
    output: WatchedFile


class _BatchRun:
    def __init__(
        self, pairs: Manifest, folder: Path, packer: Packer, journal: Journal, progress: Progress
    ) -> None:
        self._pairs, self._folder, self._packer, self._journal = pairs, folder, packer, journal
        self._progress = progress
        self._started: dict[str, _Started] = {}
        self.summaries: dict[str, PairSummary] = {}
        self._show_progress()
        for name, row in pairs.items():
            if isinstance(row, AriError):
                self._fail(name, failure(row))

    def run(self, names: list[str], workers: Workers) -> None:
        """A pair whose file was saved meanwhile is mapped again, with those decisions."""
        for _ in range(ATTEMPTS):
            for name, outcome in outcomes(names, self._prepare, workers):
                self._finish(name, outcome)
            names = [name for name in names if name not in self.summaries]
        for name in names:
            self._fail(name, failure(kept_changing(self._output(name))))

    def _prepare(self, name: str) -> Packed | None:
        try:
            return self._pack(name)
        except Exception as error:  # whatever it is, it costs this pair alone
            self._fail(name, failure(error))
            return None

    def _finish(self, name: str, outcome: PairOutcome) -> None:
        started = self._started.pop(name)
        outcome = replace(outcome, warnings=started.warnings + outcome.warnings)
        if outcome.mapping is None:
            self._fail(name, outcome)
            return
        # The worker knew the files by other names.
        named = {key: value for key, value in started.request.inputs if key not in _SETTLED_BY_THE_WORKER}
        header = outcome.mapping.header.model_copy(update=named)
        try:
            self._journal.record(name, "")  # in case the run is killed between the next two steps
            if not started.output.replace_unless_written(replace(outcome.mapping, header=header)):
                return  # unsettled, so `run` maps it again
            self._journal.record(name, started.fingerprint)
        except (AriError, OSError) as error:
            self._fail(name, failure(error))
        else:
            self._settle(PairSummary.of(name, "mapped", outcome.mapping, outcome.warnings))

    def _pack(self, name: str) -> Packed | None:
        request, output = self._pairs[name], self._output(name)
        assert isinstance(request, Request)
        packed = self._packer.pack(request, output)
        # Not the memory: a batch may well remember a mapping that is one of its pairs.
        guard = OutputGuard(output, reads=[request.model], writes_mapping=True)
        guard.protect_named(request.inputs.model_copy(update={"memory": ()}))
        watched = WatchedFile(output)
        if watched.content:
            try:
                mapping = read_mapping(output)
            except AriError as error:
                raise AriError(f"{error} (the file was left as it is; correct or remove it)") from None
            if self._journal.fingerprints.get(name) == packed.fingerprint:
                self._settle(PairSummary.of(name, "unchanged", mapping, packed.warnings))
                return None
            packed = packed.replacing(output, watched.content)
        self._started[name] = _Started(request, packed.fingerprint, packed.warnings, watched)
        return packed

    def _output(self, name: str) -> Path:
        output = self._folder / f"{name}.jsonl"
        if not output.resolve().is_relative_to(self._folder.resolve()):
            raise AriError(f"{output}: a link leads it outside {self._folder}; choose another id")
        return output

    def _fail(self, name: str, outcome: PairOutcome) -> None:
        self._settle(PairSummary(id=name, status="failed", error=outcome.error, warnings=outcome.warnings))

    def _settle(self, summary: PairSummary) -> None:
        self.summaries[summary.id] = summary
        self._show_progress()

    def _show_progress(self) -> None:
        done, total = len(self.summaries), len(self._pairs)
        self._progress(f"{done:,} of {total:,} pairs", done, total)
