"""The file that a review saves its answers in."""

from pathlib import Path

from ari_cli.artifacts.folders import refuse_replacing_mapping
from ari_cli.artifacts.mapping import Mapping, read_mapping, write_mapping
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, refuse_overwriting


class ReviewFile:
    """`inputs` are further files that the review reads."""

    def __init__(self, name: str, output: str | None, *inputs: str | None) -> None:
        self.destination, self.is_saved = output or name, False
        self._seen = self._content()
        self.mapping = read_mapping(name)
        if Path(self.destination).resolve() != Path(name).resolve():
            header = self.mapping.header
            named = *inputs, header.source_schema, header.target_schema
            files = (each.partition("#")[0] for each in named if each)
            refuse_overwriting(output, *files, header.hints, header.source_samples, header.target_samples)
            refuse_replacing_mapping(output)

    def save(self, mapping: Mapping) -> None:
        if self._content() != self._seen:
            raise AriError(f"{self.destination}: was changed elsewhere; quit, and run `ari review` again")
        write_mapping(mapping, self.destination)
        self._seen, self.is_saved = self._content(), True

    def _content(self) -> bytes | None:
        file = Path(self.destination)
        return file.read_bytes() if self.destination != STANDARD_STREAM and file.is_file() else None
