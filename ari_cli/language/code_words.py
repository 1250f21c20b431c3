"""How likely two enum values are to mean the same, from their lower-case words alone."""

from collections.abc import Sequence

MIN_LIKENESS = 0.8
_MAX_ABBREVIATION = 5
_NEGATIONS = ("un", "in", "non", "not", "no", "dis", "de")
# Word vectors put a value as close to its opposite as to its synonym, so the common ones are listed.
_SYNONYMS = (
    "active enabled live on",
    "inactive disabled deactivated off",
    "suspended paused onhold held frozen",
    "pending waiting awaiting queued",
    "new created initial",
    "inprogress processing running started ongoing",
    "complete completed done finished closed resolved",
    "success successful succeeded ok passed",
    "failed failure error",
    "cancelled canceled void voided aborted",
    "approved accepted confirmed",
    "rejected declined denied refused",
    "deleted removed",
    "paid settled captured",
    "refunded returned reversed",
    "shipped dispatched sent fulfilled",
    "inbound incoming in",
    "outbound outgoing out",
    "low minor",
    "medium moderate normal",
    "high major",
    "critical urgent severe",
    "home residential personal private",
    "work business office company organization organisation",
    "mobile cell cellular",
    "person individual",
    "unknown unspecified undefined",
    "debit dr",
)
_GROUPS = {word: number for number, group in enumerate(_SYNONYMS) for word in group.split()}


def likenesses(sources: Sequence[str], targets: Sequence[str]) -> list[list[float]]:
    from rapidfuzz import fuzz

    return [[max(_kinship(one, other), fuzz.ratio(one, other) / 100) for other in targets] for one in sources]


def _kinship(first: str, second: str) -> float:
    short, long = sorted((first, second), key=len)
    if not short:
        return 0
    if short == "".join(word[0] for word in long.split()):
        return 0.9
    if _GROUPS.get(short.replace(" ", ""), -1) == _GROUPS.get(long.replace(" ", "")):
        return 0.87
    if long.startswith(short) or f" {short} " in f" {long} ":
        return 0.85
    letters = iter(long)
    abbreviates = (
        len(short) <= _MAX_ABBREVIATION and short[0] == long[0] and all(letter in letters for letter in short)
    )
    return MIN_LIKENESS * abbreviates


def opposed(first: str, second: str) -> bool:
    """Both spelling and word vectors put `active` close to `inactive`."""
    short, long = sorted((first.replace(" ", ""), second.replace(" ", "")), key=len)
    return any(long == negation + short for negation in _NEGATIONS)
