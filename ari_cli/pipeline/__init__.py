"""The stages in a row. `map`, `batch`, `review`, `explain` and the Python API all come through here."""

from ari_cli.pipeline.reopened import Reopened, reopen
from ari_cli.pipeline.schemas import SchemaReader, read_schemas
from ari_cli.pipeline.stages import featurize, map_schemas, score, solve

__all__ = ["Reopened", "SchemaReader", "featurize", "map_schemas", "read_schemas", "reopen", "score", "solve"]
