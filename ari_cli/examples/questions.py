"""The few records whose answers would settle most of what is open."""

from collections.abc import Hashable
from typing import NamedTuple

_MOST_QUESTIONS = 5


class Question(NamedTuple):
    record: int  # its position in the source's sample, from 0
    paths: list[str]  # the fields that it would tell about


def worth_asking(points: dict[int, dict[Hashable, str]]) -> list[Question]:
    """`points` has, for each record, what its answer would settle and the path that this is about."""
    questions: list[Question] = []
    left = dict(sorted(points.items()))
    while len(questions) < _MOST_QUESTIONS and any(left.values()):
        record = max(left, key=lambda each: (len(set(left[each].values())), len(left[each])))
        settled = left.pop(record)
        questions.append(Question(record, sorted(set(settled.values()))))
        left = {
            other: {point: path for point, path in own.items() if point not in settled}
            for other, own in left.items()
        }
    return questions
