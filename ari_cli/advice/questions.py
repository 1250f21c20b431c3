"""Which fields are still to be asked about, and the questions that do it."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from ari_cli.advice.listing import Listing
from ari_cli.advice.options import CHARACTERS_PER_TOKEN, MOST_FIELDS
from ari_cli.advice.prompts import prompt
from ari_cli.advice.splitting import by_subtree, candidate_ranks, evenly, likeliest
from ari_cli.artifacts.scores import Scores
from ari_cli.schema.fields import OTHER_SIDE, Side
from ari_cli.support.errors import AriError

_ASKED_SHARE = 0.35  # of the room for fields, unless the other side needs less than the rest


@dataclass(frozen=True)
class Question:
    id: str
    prompt: str
    side: Side
    paths: tuple[str, ...]  # the fields of that side which it asks about

    def __str__(self) -> str:
        others = f" and {len(self.paths) - 1:,} more" if len(self.paths) > 1 else ""
        return f"{self.id} ({self.paths[0]}{others})"


class Questioner:
    """`scores` is called only if a side does not fit the `budget`, which is in tokens."""

    def __init__(
        self,
        listings: Mapping[Side, Listing],
        budget: int,
        scores: Callable[[], Scores],
        shows_examples: bool,
    ) -> None:
        self._listings, self._budget, self._shows_examples = listings, budget, shows_examples
        self._ranks = cache(lambda side: candidate_ranks(scores(), side))

    def questions(
        self,
        side: Side,
        positions: Collection[int],
        most: int = MOST_FIELDS,
        failures: Mapping[str, str] = {},
    ) -> Iterator[Question]:
        """`failures` tell by path how the adviser's earlier rows failed."""
        own, other = self._listings[side].with_remarks(failures), self._listings[OTHER_SIDE[side]]
        everything = other.text(range(len(other.fields)))
        room = self._budget * CHARACTERS_PER_TOKEN - len(self._prompt(side, "", ""))
        own_room = max(round(room * _ASKED_SHARE), room - len(everything))
        most = evenly(sum(map(own.is_leaf, positions)), most)
        for part in by_subtree(own, set(positions), own_room, most):
            paths = tuple(own.fields[position].path for position in part)
            asked, shown = own.text(part), everything
            if not asked:
                continue
            if len(asked) + len(shown) > room:
                shown = other.text(likeliest(other, paths, self._ranks(side), room - len(asked)))
            if not shown:
                raise AriError(f"{self._budget:,} tokens are too few to ask about {paths[0]}; raise --budget")
            # Not of the whole prompt: an answer still counts if ari would now show other candidates.
            digest = hashlib.sha256(f"{asked}{everything}".encode()).hexdigest()[:12]
            yield Question(f"{side}-{digest}", self._prompt(side, asked, shown), side, paths)

    def _prompt(self, side: Side, asked: str, shown: str) -> str:
        return prompt(side, {side: asked, OTHER_SIDE[side]: shown}, shows_examples=self._shows_examples)
