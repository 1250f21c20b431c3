"""`ari explain`."""

import warnings
from collections.abc import Callable

from ari_cli.api.guard import OutputGuard
from ari_cli.api.rescoring import rescorer_for
from ari_cli.api.saved_mapping import PlanOptions, SavedMapping
from ari_cli.review.accounts import Explanation
from ari_cli.review.answers import find_subject
from ari_cli.schema.fields import Side
from ari_cli.support.errors import Warn
from ari_cli.support.files import FileName
from ari_cli.support.progress import Progress, no_progress


def explain_field(
    file: FileName,
    path: str,
    output: FileName | None = None,
    *,
    side: Side | None = None,
    options: PlanOptions,
    model: FileName | None = None,
    render: Callable[[Explanation], str] = Explanation.line,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Explanation:
    """Why a field got its match, or none. What `render` makes of it is written to `output`, if given."""
    guard = OutputGuard(output, reads=[model])
    mapping = SavedMapping(file, options, warn, guard).mapping
    rescorer = rescorer_for(mapping, options, model, warn, progress, guard.schemas.read)
    explainer = rescorer.explainer(mapping)
    explanation = explainer.in_full(find_subject(explainer.fields, path, side, "PATH"))
    guard.write(output, [render(explanation)])
    return explanation
