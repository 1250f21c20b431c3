"""`ari review` for a folder of mappings."""

from collections.abc import Callable

from ari_cli.api.reviewing import ReviewFile
from ari_cli.artifacts.folders import mappings_in
from ari_cli.artifacts.mapping import Mapping
from ari_cli.review.answers import listed_fields
from ari_cli.review.carrying import AnswerCarrier
from ari_cli.review.narrowing import narrowed, refuse_unused
from ari_cli.review.script import Script
from ari_cli.support.errors import AriError, Warn


class ReviewFolder:
    def __init__(self, folder: str, open_file: Callable[[str], ReviewFile], warn: Warn) -> None:
        self.names = [str(file) for file in mappings_in(folder, needs_header=True)]
        if not self.names:
            raise AriError(f"{folder}: holds no mapping; `ari map -o FILE` writes one")
        self._folder, self.open, self._warn = folder, open_file, warn

    def answer(self, script: Script) -> list[tuple[ReviewFile, Mapping, dict[str, list[str]]]]:
        """Each option goes to the mappings that have its fields. If one of them refuses, none is saved.

        Returns each file, with its earlier mapping and what its typed rows make of the samples.
        """
        answered, scripts = [], []
        for file in map(self.open, self.names):
            before = file.mapping
            try:
                listed = listed_fields(before)
                own = narrowed(script, before, listed, file.fields() if script.changes_rows else listed)
                answered.append((file, before, file.answer(own) if own else {}))
            except AriError as error:
                raise AriError(f"{file.destination}: {error}") from None
            scripts.append(own)
        refuse_unused(script, scripts, self._folder)
        for file, before, _ in answered:
            if file.mapping.rows != before.rows:
                file.save(file.mapping)
        return answered

    def carry(self, answers: Mapping, given_in: str) -> dict[str, int]:
        """Returns how many rows were decided in each mapping. One that fails does not stop the others."""
        counts = {}
        for name in self.names if answers.rows else ():
            if name == given_in:
                continue
            try:
                file = self.open(name)
                mapping, count = AnswerCarrier(answers, file.mapping, file.start).carried()
                if count:
                    file.save(mapping)
                    counts[name] = count
            except AriError as error:
                self._warn(f"no answer was carried to {name}: {error}")
        return counts
