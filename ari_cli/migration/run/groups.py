"""Consecutive records with one key, such as the lines of an order."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ari_cli.migration.run.reading import RecordReader, Taken
from ari_cli.migration.run.rejects import Reject
from ari_cli.records.raw import RawRecord
from ari_cli.schema.paths import ROOT, Wildcard, parse_path
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection, json_text, to_text

MOST_IN_A_GROUP = 100_000


@dataclass
class Group:
    members: list[Taken] = field(default_factory=list)
    doubt: str | None = None  # why it may lack a member

    def rejects(self, cause: Rejection) -> list[Reject]:
        """In the order of the file, so that a replay finds the same groups."""
        faulty = [taken.raw.line for taken in self.members if isinstance(taken.value, Rejection)]
        if len(self.members) > 1:
            place = f"in line {faulty[0]} of its group" if faulty else "in its group"
            cause = Rejection(f"{place}: {cause.reason}", cause.path)
        rejects = []
        for taken in self.members:
            own = taken.value if isinstance(taken.value, Rejection) else cause
            rejects.append(Reject.of(taken.raw, own.path or ROOT, own.reason, taken.table))
        return rejects


class Grouper:
    def __init__(self, paths: Sequence[str], reader: RecordReader, name: str) -> None:
        self._paths, self._reader, self._name = paths, reader, name
        self._keys = [[step for step in parse_path(path) if step is not Wildcard.ITEMS] for path in paths]

    def groups(self, records: Iterable[RawRecord]) -> Iterator[Group]:
        """A record whose key cannot be told may belong to the group on either side, so both are in doubt."""
        seen: set[bytes] = set()  # digests, so that ten million keys fit
        group, key, doubt = Group(), None, None
        for raw in records:
            taken = self._reader.taken(raw)
            own_key = self._key_of(taken)
            if own_key is None:
                doubt = group.doubt = f"line {raw.line} has no readable key, and may be one of its group"
                taken = self._without_key(taken)
            elif own_key == key:
                doubt = None
            else:
                if key is not None:
                    yield group
                    group = Group(doubt=doubt)
                self._refuse_return(own_key, seen, raw.line)
                key, doubt = own_key, None
            group.members.append(taken)
            if len(group.members) > MOST_IN_A_GROUP:
                raise AriError(
                    f"{self._name}, line {raw.line}: more than {MOST_IN_A_GROUP:,} records in a row "
                    f"have the same {', '.join(self._paths)}; check the key"
                )
        if group.members:
            yield group

    def _key_of(self, taken: Taken) -> str | None:
        record = self._reader.readable_part(taken)
        texts = []
        for keys in self._keys:
            value: Any = record
            for name in keys:
                value = value.get(name) if type(value) is dict else None
            texts.append(to_text(value) or None)
        return json_text(texts) if any(texts) else None

    def _without_key(self, taken: Taken) -> Taken:
        if isinstance(taken.value, Rejection):
            return taken
        return taken._replace(value=Rejection("it has no key, so its group is not known", self._paths[0]))

    def _refuse_return(self, key: str, seen: set[bytes], line: int) -> None:
        digest = hashlib.blake2b(key.encode(), digest_size=12).digest()
        if digest in seen:
            raise AriError(
                f"{self._name}, line {line}: the key {key[1:-1]} comes back after its group has ended; "
                f"sort the records by {', '.join(self._paths)}"
            )
        seen.add(digest)
