"""The file that a review saves its answers in."""

from pathlib import Path

from ari_cli.api.guard import OutputGuard
from ari_cli.api.mapping_file import WatchedFile
from ari_cli.api.saved_mapping import PlanOptions
from ari_cli.artifacts.mapping import Mapping, read_mapping, write_mapping
from ari_cli.support.errors import AriError


class ReviewFile:
    def __init__(self, name: str, output: str | None, schemas: PlanOptions, model: str | None) -> None:
        self.destination, self.is_saved = output or name, False
        self._watched = WatchedFile(self.destination)
        self.mapping = read_mapping(name)
        if Path(self.destination).resolve() != Path(name).resolve():
            # Not `writes_mapping`: unlike `map`, a review does not take in the decisions that it finds there.
            guard = OutputGuard(output, reads=[model])
            guard.protect_header(self.mapping.header, schemas.source, schemas.target, schemas.ref_dirs)

    def save(self, mapping: Mapping) -> None:
        with self._watched.locked():
            if self._watched.has_other_content():
                raise AriError(f"{self.destination}: was changed elsewhere; quit, and run `ari review` again")
            write_mapping(mapping, self.destination)
            self._watched, self.is_saved = WatchedFile(self.destination), True
