"""The advice file: what a language model answered, and which fields it was asked about."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ari_cli.artifacts.advice_rows import Advised, Opinion
from ari_cli.artifacts.jsonl import VERSIONS, Header, Row, check_header, json_lines, validate, write_rows
from ari_cli.schema.fields import Side
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName, display_name
from ari_cli.support.wording import counted


class AdviceHeader(Header, frozen=True):
    artifact: Literal["advice"]
    adviser: str | None = None  # the model's name, where it is known


class Asked(Row, frozen=True):
    """A field that the adviser has seen, and is not asked about again until it changes."""

    kind: Literal["asked"] = "asked"
    side: Side
    path: str
    digest: str  # of how the question described it
    tries: int = 0  # how often it was asked to reproduce this target in the examples
    failed: tuple[Advised, ...] = ()  # its last rows for the target, if they did not
    error: str | None = None  # why its last row for the target was not valid


ROW_KINDS: dict[str, type[Row]] = {"advised": Advised, "asked": Asked}


@dataclass(frozen=True)
class Advice:
    rows: tuple[Advised, ...] = ()
    asked: tuple[Asked, ...] = ()  # bare rows have none, and count as an answer about every field
    adviser: str | None = None

    def opinion(self, sources: FieldTree, targets: FieldTree) -> Opinion:
        """Without the rows that name unknown fields."""
        known = filter(None, (row.spelled_as_in(sources, targets) for row in self.rows))
        return Opinion(
            rows=tuple(row.model_copy(update={"reason": None}) for row in known),
            unasked_sources=self._unasked("source", sources),
            unasked_targets=self._unasked("target", targets),
        )

    def _unasked(self, side: Side, fields: FieldTree) -> tuple[str, ...]:
        asked = {row.path for row in self.asked if row.side == side}
        return tuple(field.path for field in fields if field.path not in asked) if self.asked else ()


def read_advice(file: FileName) -> Advice:
    rows, asked, adviser = [], [], None
    for place, written in json_lines(file):
        kind = written.pop("kind", None)
        if kind == "header":
            check_header(written | {"kind": kind}, "advice", place)
            adviser = validate(AdviceHeader, written, place).adviser
        elif kind == "asked":
            asked.append(validate(Asked, written, place))
        elif written.keys() & {"answer", "prompt"}:
            raise AriError(f"{place}: this is not advice yet; make some with `ari advise --answers FILE`")
        elif not says_no_counterpart(written):
            rows.append(validate(Advised, written, place))
    return Advice(tuple(rows), tuple(asked), adviser)


def says_no_counterpart(written: dict[str, object]) -> bool:
    """Such a row says no more than silence does."""
    fillers = [written.get(key) for key in ("source", "compute", "constant")]
    has_one_end = written.get("target") is None or all(filler is None for filler in fillers)
    return has_one_end and {"source", "target"} <= written.keys()


def read_opinions(
    files: Sequence[FileName], sources: FieldTree, targets: FieldTree, warn: Warn
) -> tuple[Opinion, ...]:
    opinions = []
    for file in dict.fromkeys(files):
        advice = read_advice(file)
        opinion = advice.opinion(sources, targets)
        if unknown := len(advice.rows) - len(opinion.rows):
            warn(
                f"{display_name(file)}: dropped {counted(unknown, 'row')} with an unknown path; "
                "if a schema has changed, run `ari advise` again"
            )
        opinions.append(opinion)
    return tuple(opinions)


def write_advice(advice: Advice, file: FileName | None) -> None:
    header = AdviceHeader(artifact="advice", version=VERSIONS["advice"], adviser=advice.adviser)
    write_rows([header, *advice.rows, *advice.asked], file)
