"""`ari review`: a mapping under review, and the file that its answers are saved in."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from ari_cli.api.guard import OutputGuard
from ari_cli.api.mapping_file import WatchedFile
from ari_cli.api.saved_mapping import PlanOptions, SavedMapping
from ari_cli.artifacts.mapping import Mapping, read_mapping, write_mapping
from ari_cli.migration.plan.compile import plan_problems
from ari_cli.migration.plan.problems import Problem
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
        if Path(self.destination).resolve() != Path(name).resolve():
            # Not `writes_mapping`: unlike `map`, a review does not take in the decisions that it finds there.
            guard = OutputGuard(output, reads=[model])
            guard.protect_header(self.mapping.header, schemas.source, schemas.target, schemas.ref_dirs)

    def answer(self, script: Script) -> None:
        """Either all answers are saved, or none."""
        self.mapping = run_script(
            self.mapping, script, lambda saved: self._rescorer(saved).review(saved), self._warn
        )
        self.save(self.mapping)

    def session(self) -> "Session":
        """Each of its answers is saved at once."""
        from ari_cli.review.session import Session

        rescorer = self._rescorer(self.mapping)
        return Session(rescorer.review(self.mapping, self.save), rescorer.explainer)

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
