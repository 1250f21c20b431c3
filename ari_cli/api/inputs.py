"""From the options of a command, or the keywords of a function, to `Inputs`."""

import os
from collections.abc import Sequence

from ari_cli.api.guard import OutputGuard
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.mapping import Mapping, read_mapping
from ari_cli.schema.paths import ROOT, canonical_path, child_path
from ari_cli.support.files import FileName, file_names


def inputs_of(
    source: FileName | None = None,
    target: FileName | None = None,
    *,
    source_samples: FileName | None = None,
    target_samples: FileName | None = None,
    hints: FileName | None = None,
    memory: FileName | Sequence[FileName] | None = None,
    encoder: FileName | None = None,
    ref_dirs: FileName | Sequence[FileName] | None = None,
    max_fields: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    nulls: Sequence[str] = (),
    examples: Sequence[FileName] | None = None,
    advice: FileName | Sequence[FileName] | None = None,
    each: str | None = None,
    group_by: str | Sequence[str] | None = None,
    into: str | None = None,
) -> Inputs:
    return Inputs(
        source_schema=_name(source),
        target_schema=_name(target),
        source_samples=_name(source_samples),
        target_samples=_name(target_samples),
        ref_dirs=file_names(ref_dirs or ()),
        max_fields=max_fields,
        delimiter=delimiter,
        encoding=encoding,
        decimal=decimal,
        nulls=_texts(nulls),
        hints=_name(hints),
        memory=file_names(memory or ()),
        encoder=_name(encoder),
        examples=file_names(examples or ()),
        advice=file_names(advice or ()),
        each=each and _path(each),
        group_by=tuple(map(_path, _texts(group_by))),
        into=into and _path(into),
    )


def kept_mapping(keep: FileName | None, guard: OutputGuard) -> Mapping | None:
    """The mapping of `--keep`, whose tables are inputs too."""
    if keep is None:
        return None
    kept = read_mapping(keep)
    guard.protect(*kept.header.tables)
    return kept


def _path(text: str) -> str:
    """A table's column may be given by its name."""
    return canonical_path(text) if text.startswith("$") else child_path(ROOT, text)


def _texts(given: str | Sequence[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


def _name(file: FileName | None) -> str | None:
    return None if file is None else os.fspath(file)
