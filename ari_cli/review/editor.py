"""Typing a row's conversion or expression in the terminal session."""

from dataclasses import dataclass
from typing import Literal

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.lookup_tables import TableFolder
from ari_cli.artifacts.mapping_rows import Computed, Match, StatusRow
from ari_cli.review.answers import rows_about
from ari_cli.review.history import Review
from ari_cli.review.preview import Preview
from ari_cli.review.typed_rows import computed_row, input_name, with_conversion
from ari_cli.support.errors import AriError


@dataclass
class Edit:
    kind: Literal["Conversion", "Expression"]
    target: str
    match: Match | None  # the row to convert, or the one that the expression starts from
    text: str = ""
    row: Match | Computed | None = None  # None while the text is no valid one
    remarks: tuple[str, ...] = ()  # its results on the samples, or what is wrong with the text


class Editor:
    def __init__(self, review: Review, preview: Preview, folder: TableFolder) -> None:
        self._review, self._preview, self._folder = review, preview, folder

    def conversion(self, pair: PathPair) -> Edit:
        match = self._review.proposals(pair)[0]
        edit = Edit("Conversion", match.target, match)
        self.change(edit, match.convert.as_written() if match.convert else "")
        return edit

    def expression(self, target: str, pair: PathPair | None) -> Edit:
        """It starts as the target's present expression, or as the name of the pair's source."""
        edit = Edit("Expression", target, self._review.proposals(pair)[0] if pair else None)
        texts = [row.compute for row in self._earlier(edit) if isinstance(row, Computed)]
        if pair and (source := self._review.fields["source"].get(pair[0])):
            texts.append(input_name(source))
        self.change(edit, texts[0] if texts else "")
        return edit

    def change(self, edit: Edit, text: str) -> None:
        edit.text = text
        try:
            edit.row = self._row(edit)
            edit.remarks = tuple(self.results(edit.row))
        except AriError as error:
            edit.row, edit.remarks = None, (str(error),)

    def results(self, row: Match | Computed) -> list[str]:
        return self._preview.lines(self._review.mapping, row)

    def _row(self, edit: Edit) -> Match | Computed:
        if edit.match and edit.kind == "Conversion":
            return with_conversion(edit.match, edit.text, self._folder, edit.target)
        return computed_row(
            edit.target,
            edit.text,
            inputs={},
            tables={},
            earlier=self._earlier(edit),
            sources=self._review.fields["source"],
            folder=self._folder,
            place=edit.target,
        )

    def _earlier(self, edit: Edit) -> list[StatusRow]:
        rows = rows_about(self._review.mapping, ("target", edit.target))
        return [edit.match, *rows] if edit.match else rows
