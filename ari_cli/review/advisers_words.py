"""What the advisers said of a pair, for its explanation. Only the advice files hold their reasons."""

from collections import defaultdict
from collections.abc import Sequence

from ari_cli.artifacts.advice import read_advice
from ari_cli.artifacts.common import PathPair
from ari_cli.mapping.advised_pairs import declared_path
from ari_cli.schema.tree import FieldTree


class AdvisersWords:
    def __init__(self, files: Sequence[str], sources: FieldTree, targets: FieldTree) -> None:
        self._sources, self._targets = sources, targets
        self._words: dict[PathPair, list[str]] = defaultdict(list)
        for advice in map(read_advice, dict.fromkeys(files)):
            for row in filter(None, (row.spelled_as_in(sources, targets) for row in advice.rows)):
                words = (
                    f"{advice.adviser or 'the adviser'} names this pair, with confidence {row.confidence:g}"
                )
                for pair in row.pairs:
                    self._words[self._declared(pair)].append(
                        f"{words}: {row.reason!r}" if row.reason else words
                    )
        self._target_for = dict(self._words.keys())
        self._source_for = {target: source for source, target in self._words}

    def on(self, pair: PathPair) -> str:
        pair = self._declared(pair)
        source, target = pair
        if pair in self._words:
            return "; ".join(dict.fromkeys(self._words[pair]))
        if source in self._target_for:
            return f"the advice puts {source} in {self._target_for[source]}"
        if target in self._source_for:
            return f"the advice takes {target} from {self._source_for[target]}"
        return "the advice names neither field"

    def _declared(self, pair: PathPair) -> PathPair:
        return declared_path(self._sources, pair[0]), declared_path(self._targets, pair[1])
