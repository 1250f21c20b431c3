"""The advice file of a run. Until the run ends, the answers so far are kept in a hidden file beside it."""

import os
from dataclasses import replace
from pathlib import Path

from ari_cli.artifacts.advice import Advice, read_advice, write_advice
from ari_cli.artifacts.folders import artifact_of
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName


class SavedAdvice:
    def __init__(self, output: FileName | None) -> None:
        self._output = output
        self._file = self._unfinished = None
        if (
            output is not None
            and output != STANDARD_STREAM
            and (Path(output).is_file() or not Path(output).exists())
        ):
            self._file = Path(output)
            self._unfinished = self._file.with_name(f".{self._file.name}.unfinished")

    def read(self, adviser: str | None) -> Advice:
        """Two advisers are weighed apart, so one file never holds both."""
        if (
            self._file
            and self._file.exists()
            and self._file.stat().st_size
            and artifact_of(self._file) != "advice"
        ):
            raise AriError(f"{self._file}: is no advice of `ari advise`; write to another file")
        found = (file for file in (self._unfinished, self._file) if file and artifact_of(file) == "advice")
        file = next(found, None)
        advice = Advice() if file is None else read_advice(file)
        if adviser and advice.asked and advice.adviser not in (None, adviser):
            raise AriError(
                f"{file}: holds the advice of {advice.adviser}; remove it, or write to another file"
            )
        return replace(advice, adviser=adviser or advice.adviser)

    def check_writable(self) -> None:
        """Before any answer is paid for."""
        output = self._output
        if self._file and not os.access(self._file.parent, os.W_OK):
            raise AriError(f"{output}: cannot be written (its folder is missing or read-only); choose another place")

    def write_unfinished(self, advice: Advice) -> None:
        if self._unfinished:
            write_advice(advice, self._unfinished)

    def write(self, advice: Advice) -> None:
        if self._output is not None:
            write_advice(advice, self._output)
        if self._unfinished:
            self._unfinished.unlink(missing_ok=True)
