"""`ari check`, for one mapping or for folders of them."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ari_cli.api.guard import OutputGuard, UnsafeOutput
from ari_cli.api.saved_mapping import GivenMapping, GivenSchema, PlanOptions, SavedMapping, SchemaNotNamed
from ari_cli.artifacts.folders import mappings_in
from ari_cli.checking.check import Finding, check_examples, check_mapping
from ari_cli.support.errors import AriError, Warn, once_each
from ari_cli.support.files import FileName, display_name, file_names


def check(
    mapping: GivenMapping,
    *,
    source: GivenSchema | None = None,
    target: GivenSchema | None = None,
    ref_dirs: FileName | Sequence[FileName] = (),
    warn: Warn = warnings.warn,
) -> list[Finding]:
    """`ari check`, for one mapping."""
    return _findings(SavedMapping(mapping, PlanOptions(source, target, file_names(ref_dirs)), warn))


@dataclass(frozen=True)
class Checked:
    file: str
    findings: Sequence[Finding] = ()
    error: str | None = None  # why it could not be checked


def check_files(
    names: Sequence[FileName],
    output: FileName,
    render: Callable[[Sequence[Checked]], Iterable[str]],
    *,
    options: PlanOptions,
    warn: Warn = warnings.warn,
) -> list[Checked]:
    """Mappings, or folders of them. What `render` makes of the results is written to `output`."""
    guard = OutputGuard(output, reads=[*names, options.file("source"), options.file("target")])
    results = []
    warn = once_each(warn)  # many mappings may lead to one schema
    for name in dict.fromkeys(names):
        files: list[FileName] = [*mappings_in(name, needs_header=True)] if Path(name).is_dir() else [name]
        if not files:
            results.append(
                Checked(str(name), error=f"{name}: holds no mapping; `ari map -o FILE` writes one")
            )
        results += (_checked(file, options, warn, guard) for file in files)
    guard.write(output, render(results))
    return results


def _checked(file: FileName, options: PlanOptions, warn: Warn, guard: OutputGuard) -> Checked:
    """A mapping that cannot be checked does not hide the others."""
    name = display_name(file)
    try:
        saved = SavedMapping(file, options, warn, guard)
    except UnsafeOutput:
        raise
    except AriError as error:
        return Checked(name, error=str(error))
    try:
        return Checked(name, _findings(saved))
    except SchemaNotNamed as error:
        return Checked(name, error=str(error))
    except AriError as error:  # about a schema, so it does not say which mapping led there
        return Checked(name, error=f"{name}: {error}")


def _findings(saved: SavedMapping) -> list[Finding]:
    findings = check_mapping(saved.mapping, saved.source.fields, saved.target.fields)
    if saved.mapping.header.examples:
        findings += check_examples(saved.mapping, saved.source, saved.target, saved.warn)
    return findings
