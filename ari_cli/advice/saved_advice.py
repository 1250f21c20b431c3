"""The advice file of a run. Until the run ends, the answers so far are kept in a hidden file beside it."""

from dataclasses import replace
from pathlib import Path

from ari_cli.artifacts.advice import Advice, read_advice, write_advice
from ari_cli.artifacts.folders import artifact_of
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName


class SavedAdvice:
    """A stream or a device as `output` holds no earlier advice, and keeps none."""

    def __init__(self, output: FileName | None) -> None:
        self._output = output
        self._unfinished: Path | None = None
        if output is None or output == STANDARD_STREAM:
            return
        file = Path(output)
        if file.is_dir() or (file.is_file() and file.stat().st_size and artifact_of(file) != "advice"):
            raise AriError(f"{output}: is no advice of `ari advise`; write to another file")
        if file.is_file() or not file.exists():
            self._unfinished = file.with_name(f".{file.name}.unfinished")

    def read(self, adviser: str | None) -> Advice:
        """Two advisers are weighed apart, so one file never holds both."""
        files = (file for file in (self._unfinished, self._output) if file and artifact_of(file) == "advice")
        file = next(files, None)
        advice = Advice() if file is None else read_advice(file)
        if adviser and advice.asked and advice.adviser not in (None, adviser):
            raise AriError(
                f"{file}: holds the advice of {advice.adviser}; remove it, or write to another file"
            )
        return replace(advice, adviser=adviser or advice.adviser)

    def check_writable(self) -> None:
        """Before any answer is paid for."""
        if self._unfinished and not self._unfinished.exists():
            write_advice(Advice(), self._unfinished)
            self._unfinished.unlink()

    def write_unfinished(self, advice: Advice) -> None:
        if self._unfinished:
            write_advice(advice, self._unfinished)

    def write(self, advice: Advice) -> None:
        if self._output is not None:
            write_advice(advice, self._output)
        if self._unfinished:
            self._unfinished.unlink(missing_ok=True)
