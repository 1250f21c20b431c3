"""What a person is told about the examples. It goes to the terminal, since it shows their values."""

from collections.abc import Iterator

from ari_cli.examples.learning import Lesson
from ari_cli.examples.pairs import Examples
from ari_cli.support.wording import counted, listing
from ari_cli.values.scalars import shown

_MOST_PATHS = 4


def remarks(lesson: Lesson, examples: Examples) -> Iterator[str]:
    after, sample = examples.after.name, examples.source.sample
    if lesson.undeclared:
        yield f"{after} has fields that the target schema lacks:{listing(lesson.undeclared)}"
    if lesson.failures:
        lines = [f"{after}, line {each.line}: {each.path}: {each}" for each in lesson.failures]
        yield f"examples differ from what the others show; correct them, or the row:{listing(lines)}"
    if lesson.gaps:
        lines = [
            f"{gap.path}, which is {shown(gap.expected)} in {after}, line {gap.line}" for gap in lesson.gaps
        ]
        yield (
            f"nothing explains {counted(len(lines), 'target')}; "
            f"add examples, or write the rows with `ari review --compute`:{listing(lines)}"
        )
    if lesson.telling_records and sample:
        lines = [f"record {each.record + 1:,}, for {_some(each.paths)}" for each in lesson.telling_records]
        yield f"as further examples, these records of {sample.name} would settle the most:{listing(lines)}"


def _some(paths: list[str]) -> str:
    more = len(paths) - _MOST_PATHS
    return ", ".join(paths[:_MOST_PATHS]) + (f" and {more} more" if more > 0 else "")
