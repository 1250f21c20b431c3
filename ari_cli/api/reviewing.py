"""`ari review`: a mapping under review, and the file that its answers are saved in."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from ari_cli.api.guard import OutputGuard
from ari_cli.api.mapping_file import WatchedFile
from ari_cli.api.saved_mapping import PlanOptions, SavedMapping
from ari_cli.artifacts.mapping import Mapping, read_mapping, write_mapping
from ari_cli.artifacts.mapping_rows import MappingRow
from ari_cli.mapping.edits import warn_of_replaced
from ari_cli.migration.plan.compile import plan_problems
from ari_cli.migration.plan.problems import Problem
from ari_cli.review.history import Review
from ari_cli.review.script import Script, run_script
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.progress import Progress

if TYPE_CHECKING:
    from ari_cli.api.rescoring import Rescorer
    from ari_cli.review.session import Session


class ReviewFile:
    def __init__(
        self,
        name: str,
        output: str | None,
        schemas: PlanOptions,
        model: str | None,
        warn: Warn,
        watching: Callable[[], AbstractContextManager[Progress]],
    ) -> None:
        """`watching` shows progress while the schemas are scored again, which not every review needs."""
        self._schemas, self._model, self._warn, self._watching = schemas, model, warn, watching
        self.destination, self.is_saved = output or name, False
        self._watched = WatchedFile(self.destination)
        self.mapping = read_mapping(name)
        self._outdated: Sequence[MappingRow] = ()
        if Path(self.destination).resolve() != Path(name).resolve():
            # Not `writes_mapping`: unlike `map`, a review does not take in the decisions that it finds there.
            guard = OutputGuard(output, reads=[model])
            guard.protect_header(self.mapping.header, schemas.source, schemas.target, schemas.ref_dirs)

    def answer(self, script: Script) -> None:
        """Either all answers are saved, or none."""

        def start(mapping: Mapping) -> Review:
            review = self._rescorer(mapping).review(mapping)
            self._outdated = review.outdated
            return review

        self.mapping = run_script(self.mapping, script, start, self._warn)
        self.save(self.mapping)

    def session(self) -> "Session":
        """Each of its answers is saved at once."""
        from ari_cli.review.session import Session

        rescorer = self._rescorer(self.mapping)
        review = rescorer.review(self.mapping, self.save)
        self._outdated = review.outdated
        return Session(review, rescorer.explainer)

    def warn_of_replaced_rows(self) -> None:
        """For the end of the review, when a terminal session no longer hides it."""
        if self.is_saved:
            warn_of_replaced(self.mapping, self._outdated, self._warn)

    def refusals(self) -> list[Problem]:
        """What `apply` would refuse. Accepting needs no schemas, so without them there is nothing to say."""
        saved = SavedMapping(self.mapping, self._schemas, warn=lambda message: None)
        try:
            return plan_problems(self.mapping, saved.source.fields, saved.target.fields)
        except AriError:
            return []

    def _rescorer(self, mapping: Mapping) -> "Rescorer":
        from ari_cli.api.rescoring import rescorer_for  # it loads the model

        with self._watching() as progress:
            return rescorer_for(mapping, self._schemas, self._model, self._warn, progress)

    def save(self, mapping: Mapping) -> None:
        with self._watched.locked():
            if self._watched.has_other_content():
                raise AriError(f"{self.destination}: was changed elsewhere; quit, and run `ari review` again")
            write_mapping(mapping, self.destination)
            self._watched, self.is_saved = WatchedFile(self.destination), True
