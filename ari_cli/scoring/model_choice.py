"""Which model scores, and whether it fits the features at hand."""

from functools import cache

from ari_cli.artifacts.features import Features, FeaturesHeader
from ari_cli.artifacts.model import Model, ModelHeader, PassRow, read_model
from ari_cli.language.lexicon import DATA
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName

BUNDLED_MODEL = DATA / "model.jsonl"


@cache
def bundled_model() -> Model:
    return read_model(BUNDLED_MODEL)


def load_model(file: FileName | None) -> Model:
    return bundled_model() if file is None else read_model(file)


def passes_for(features: Features, model: Model) -> tuple[PassRow, ...]:
    """A model that never learned to weigh advice does so as the bundled one does."""
    if not features.header.carried.advice or any(row.stage == "advice" for row in model.passes):
        return model.passes
    return *model.passes, *(row for row in bundled_model().passes if row.stage == "advice")


def refuse_unfit(features: FeaturesHeader, model: Model, model_name: str) -> None:
    refuse_other_encoder(features, model.header, model_name)
    read = {name for row in model.passes for name in row.columns}
    shared = read.intersection(features.columns)
    if 3 * len(shared) < min(len(read), len(features.columns)) or not shared:
        raise AriError(
            f"these features have next to no column that {model_name} reads; run `ari featurize` again"
        )


def refuse_other_encoder(
    features: FeaturesHeader, other: ModelHeader | FeaturesHeader, other_name: str
) -> None:
    """Columns may differ, since they are read by name. Cosines of two encoders cannot be compared."""
    if features.encoder != other.encoder:
        raise AriError(
            f"these features come from encoder {features.encoder}, and {other_name} from encoder "
            f"{other.encoder}; use the same --encoder for both, and a --model trained with it"
        )
