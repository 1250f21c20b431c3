"""Match the fields of two JSON Schemas and migrate records with the mapping."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ari_cli.api.advising import advise
    from ari_cli.api.apply_options import ApplyOptions
    from ari_cli.api.applying import apply_mapping
    from ari_cli.api.batching import run_batch
    from ari_cli.api.checking import check
    from ari_cli.api.compiled import CompiledMapping, compile_mapping
    from ari_cli.api.evaluating import evaluate
    from ari_cli.api.exporting import export_mapping
    from ari_cli.api.matching import map_schemas
    from ari_cli.api.saved_mapping import PlanOptions, write_mapping
    from ari_cli.api.training import synthesize, train_encoder, train_model
    from ari_cli.artifacts.mapping import Mapping, read_mapping
    from ari_cli.migration.run.rejects import RecordRejected
    from ari_cli.schema.reader import read_schema
    from ari_cli.support.errors import AriError
    from ari_cli.training.options import TrainOptions

__all__ = [
    "ApplyOptions",
    "AriError",
    "CompiledMapping",
    "Mapping",
    "PlanOptions",
    "RecordRejected",
    "TrainOptions",
    "advise",
    "apply_mapping",
    "check",
    "compile_mapping",
    "evaluate",
    "export_mapping",
    "map_schemas",
    "read_mapping",
    "read_schema",
    "run_batch",
    "synthesize",
    "train_encoder",
    "train_model",
    "write_mapping",
]
_HOMES = {
    "api.advising": ("advise",),
    "api.checking": ("check",),
    "api.compiled": ("CompiledMapping", "compile_mapping"),
    "migration.run.rejects": ("RecordRejected",),
    "api.evaluating": ("evaluate",),
    "api.matching": ("map_schemas",),
    "artifacts.mapping": ("Mapping", "read_mapping"),
    "api.batching": ("run_batch",),
    "support.errors": ("AriError",),
    "api.exporting": ("export_mapping",),
    "api.training": ("synthesize", "train_encoder", "train_model"),
    "api.apply_options": ("ApplyOptions",),
    "api.applying": ("apply_mapping",),
    "api.saved_mapping": ("PlanOptions", "write_mapping"),
    "schema.reader": ("read_schema",),
    "training.options": ("TrainOptions",),
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        """Each name loads on first use, since every command imports this package."""
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
