"""`ari review`: a mapping under review, and the file that its answers are saved in."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from ari_cli.api.guard import OutputGuard
from ari_cli.api.mapping_file import WatchedFile
from ari_cli.api.saved_mapping import PlanOptions, SavedMapping
from ari_cli.artifacts.lookup_tables import TableFolder
from ari_cli.artifacts.mapping import Mapping, folder_of, read_mapping, write_mapping
from ari_cli.artifacts.mapping_rows import MappingRow
from ari_cli.mapping.decisions import paths_in_words
from ari_cli.mapping.edits import warn_of_replaced
from ari_cli.migration.plan.compile import plan_problems
from ari_cli.migration.plan.problems import Problem
from ari_cli.review.history import Review, Save, unsaved
from ari_cli.review.script import Script, run_script
from ari_cli.schema.tree import Trees
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.progress import Progress

if TYPE_CHECKING:
    from ari_cli.api.rescoring import Rescorer
    from ari_cli.review.page_answers import TakenAnswers
    from ari_cli.review.preview import Preview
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
        samples: str | None = None,
        answers: str | None = None,
    ) -> None:
        """`watching` shows progress while the schemas are scored again, which not every review needs."""
        self._schemas, self._model, self._warn, self._watching = schemas, model, warn, watching
        self.destination, self.is_saved = output or name, False
        self._watched = WatchedFile(self.destination)
        self.mapping = read_mapping(name)
        self._samples, self._folder = samples, TableFolder(folder_of(name))
        self._outdated: Sequence[MappingRow] = ()
        if Path(self.destination).resolve() != Path(name).resolve():
            # Not `writes_mapping`: unlike `map`, a review does not take in the decisions that it finds there.
            guard = OutputGuard(output, reads=[model, samples, answers])
            guard.protect_header(
                self.mapping.header, schemas.file("source"), schemas.file("target"), schemas.ref_dirs
            )

    def start(self, mapping: Mapping) -> Review:
        """A review that saves nothing. It scores the schemas again."""
        return self._review(self._rescorer(mapping), mapping)

    def take_answers(self, file: str) -> "TakenAnswers":
        """Those that the HTML page has downloaded. They are not saved yet."""
        from ari_cli.review.page_answers import take_answers

        taken = take_answers(self.mapping, file, self.start, self._warn)
        self.mapping = taken.mapping
        return taken

    def answer(self, script: Script) -> dict[str, list[str]]:
        """They are not saved yet. Returns what each typed row makes of the samples."""
        previews: list[Preview] = []

        def start(mapping: Mapping) -> Review:
            rescorer = self._rescorer(mapping)
            if script.convert or script.compute:
                previews.append(self._preview(rescorer))
            return self._review(rescorer, mapping)

        self.mapping, typed = run_script(self.mapping, script, start, self._folder, self._warn)
        return {
            paths_in_words(row): preview.lines(self.mapping, row) for preview in previews for row in typed
        }

    def fields(self) -> Trees:
        saved = SavedMapping(self.mapping, self._schemas, warn=lambda message: None)
        return {"source": saved.source.fields, "target": saved.target.fields}

    def session(self) -> "Session":
        """Each of its answers is saved at once."""
        from ari_cli.review.editor import Editor
        from ari_cli.review.session import Session

        rescorer = self._rescorer(self.mapping)
        review = self._review(rescorer, self.mapping, self.save)
        return Session(review, rescorer.explainer, Editor(review, self._preview(rescorer), self._folder))

    def warn_of_replaced_rows(self) -> None:
        """For the end of the review, when a terminal session no longer hides it."""
        if self.is_saved:
            warn_of_replaced(self.mapping, self._outdated, self._warn)

    def refusals(self) -> list[Problem]:
        """What `apply` would refuse. Accepting needs no schemas, so without them there is nothing to say."""
        try:
            fields = self.fields()
            return plan_problems(self.mapping, fields["source"], fields["target"])
        except AriError:
            return []

    def _review(self, rescorer: "Rescorer", mapping: Mapping, save: Save = unsaved) -> Review:
        review = rescorer.review(mapping, save)
        self._outdated = review.outdated
        return review

    def _preview(self, rescorer: "Rescorer") -> "Preview":
        from ari_cli.review.preview import Preview

        source = rescorer.reopened.source
        if self._samples is not None:
            source = SavedMapping(self.mapping, self._schemas, self._warn).source_sampled_from(self._samples)
        return Preview(source, rescorer.reopened.target.fields)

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
