"""Regular expressions that find a piece of a text, from what stands before it, in it and after it.

They are written in the part of the syntax that Python and RE2 share.
"""

import re
from collections.abc import Iterator
from itertools import product, takewhile
from string import digits
from typing import NamedTuple

from ari_cli.examples.operations.known_pieces import HOUSE_NUMBER, KNOWN_PIECES, UNIT

_TOKEN = re.compile(r"[0-9]+|[^\W0-9_]+|\s+|.", re.DOTALL)
_LETTERS = r"[^\x00-@\[-`{-\x7f]"  # as Python must spell RE2's \pL
_MOST_TOKENS, _MOST_TRIED, _MOST_FOUND = 8, 250, 6
_LONGEST = 600  # characters that Python's own engine is given

_Option = tuple[str, float]  # a part of a pattern, and its cost


class Cut(NamedTuple):
    left: str
    piece: str
    right: str


def patterns(cuts: list[Cut], without: list[str], others: list[str]) -> list[_Option]:
    """`without` are texts that have no such piece. Of `others` nothing is known, but most will have one."""
    cuts = [
        Cut(cut.left[-_LONGEST:], cut.piece, cut.right[:_LONGEST])
        for cut in cuts
        if len(cut.piece) < _LONGEST
    ]
    if not cuts:
        return []
    cases = [("".join(cut), cut.piece) for cut in cuts] + [(text[:_LONGEST], "") for text in without]
    learned = sorted(dict.fromkeys(_combined(cuts)), key=lambda option: option[1])[:_MOST_TRIED]
    found: list[tuple[float, _Option]] = []
    exact = 0
    for pattern, cost in (*KNOWN_PIECES, *learned):
        search = re.compile(pattern.replace(r"\pL", _LETTERS), re.ASCII).search
        errors = sum(_piece(search(text)) != piece for text, piece in cases)
        if 2 * errors < len(cases):
            lacking = sum(not _piece(search(text[:_LONGEST])) for text in others) / (len(others) or 1)
            found.append((cost + 10 * errors + (0 if without else 4 * lacking), (pattern, cost)))
            exact += not errors
        if exact >= 2 * _MOST_FOUND:
            break
    return [option for _, option in sorted(found)[:_MOST_FOUND]]


def _combined(cuts: list[Cut]) -> Iterator[_Option]:
    least = 1.5 + 5 / len(set(cuts))  # any pattern fits one text
    options = product(_before(cuts), _inside(cuts), _after(cuts))
    for (before, cost_before), (inside, cost_inside), (after, cost_after) in options:
        has_start, has_end = before or not inside.startswith("."), after or not inside.endswith("?")
        if has_start and has_end:
            yield f"{before}({inside}){after}", least + cost_before + cost_inside + cost_after


def common_start(lists: list[list[str]]) -> list[str]:
    return [each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*lists, strict=False))]


def _piece(found: re.Match[str] | None) -> str:
    return (found[1] or "") if found else ""


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", text)


def _classes(text: str) -> list[str]:
    """Each token as the class of its characters."""
    return list(map(_class_of, _TOKEN.findall(text)))


def _class_of(token: str) -> str:
    if token[0] in digits:
        return r"\d+"
    if token.isalpha():
        return r"\pL+"
    return r"\s+" if token.isspace() else _escaped(token)


def _words(text: str) -> list[str]:
    """More coarsely: all between two spaces is one token."""
    return [r"\s+" if token.isspace() else r"\S+" for token in re.findall(r"\s+|\S+", text)]


def _runs(text: str) -> list[str]:
    """All signs and spaces that stand together are one token."""
    tokens = re.findall(r"[0-9]+|[^\W0-9]+|\W+", text)
    return [_classes(token)[0] if token[0].isalnum() else r"\W+" for token in tokens]


def _literals(text: str) -> list[str]:
    return [r"\d+" if token[0] in digits else _escaped(token) for token in _TOKEN.findall(text)]


def _shared(texts: list[str], *, from_the_end: bool) -> Iterator[tuple[str, float, bool]]:
    """Runs of tokens that all texts start or end with; each with its cost, and whether it is all of them."""
    step = -1 if from_the_end else 1
    # Words that three different texts share are labels, and no one's data.
    ways = [_classes, _words, _runs, *([_literals] if len(texts) > 2 else [])]
    for tokenize in ways:
        tokens = [tokenize(text)[::step] for text in texts]
        common = common_start(tokens)[:_MOST_TOKENS]
        for count in range(1, len(common) + 1):
            is_whole = all(len(each) == count for each in tokens)
            if count <= 3 or is_whole:
                yield "".join(common[:count][::step]), 1 + 0.5 * count + 0.2 * ways.index(tokenize), is_whole


def _before(cuts: list[Cut]) -> list[_Option]:
    lefts = [cut.left for cut in cuts if cut.left]
    if not lefts:
        return [("^", 0), ("", 0.5)]
    options: list[_Option] = [("", 0.5), (r"\b", 1)]
    if all(re.fullmatch(rf"{HOUSE_NUMBER}\s+", left) for left in lefts):
        options.append((rf"^(?:{HOUSE_NUMBER}\s+)?", 1))
    for run, cost, is_whole in _shared(lefts, from_the_end=True):
        if len(lefts) == len(cuts):
            if is_whole:
                options.append((f"^{run}", cost - 0.5))
            options += [(run, cost), (f".*{run}", cost + 0.5)]
        else:
            if is_whole:
                options.append((f"^(?:{run})?", cost + 0.5))
            options.append((f"^(?:.*{run})?", cost + 1.5))
    return options


def _after(cuts: list[Cut]) -> list[_Option]:
    rights = [cut.right for cut in cuts if cut.right.strip()]
    end = r"\s*$" if any(cut.right.isspace() for cut in cuts) else "$"
    if not rights:
        return [(end, 0), ("", 0.5)]
    options: list[_Option] = [("", 0.5), (r"\b", 1)]
    for run, cost, is_whole in _shared(rights, from_the_end=False):
        if len(rights) == len(cuts):
            if is_whole:
                options.append((f"{run}$", cost - 0.5))
            options.append((run, cost))
        else:
            if is_whole:
                options.append((f"(?:{run})?{end}", cost + 0.5))
            options.append((f"(?:{run}|{end})", cost + 1))
    # Each text may have another kind of addition, such as a remark in brackets.
    starts = {_start_of_addition(right) for right in rights}
    if "" not in starts and len(starts) <= 3:
        options.append((rf"\s*(?:{'|'.join(sorted(starts))}|$)", 0.5 + 0.7 * len(starts)))
    return options


def _start_of_addition(right: str) -> str:
    if re.match(rf",?\s+{UNIT}", right):
        return rf",?\s{UNIT}"
    sign = right.lstrip()[0]
    return "" if sign.isalnum() else _escaped(sign)


def _inside(cuts: list[Cut]) -> list[_Option]:
    pieces = [cut.piece for cut in cuts]
    options: list[_Option] = [(".+?", 1), (".+", 1.2)]
    if not any(" " in piece for piece in pieces):
        options.append((r"\S+", 1.1))
    shapes = list(map(_classes, pieces))
    start = common_start(shapes)[:_MOST_TOKENS]
    if all(shape == start for shape in shapes):
        options.append(("".join(start), 0.5 + 0.4 * len(start)))
        is_one_run, sizes = len(start) == 1 and start[0].endswith("+"), set(map(len, pieces))
        if is_one_run and len(set(pieces)) > 2 and len(sizes) == 1:
            kind = "[A-Z]" if all(piece.isascii() and piece.isupper() for piece in pieces) else start[0][:-1]
            options.append((f"{kind}{{{min(sizes)}}}", 1.5))
    elif start:
        options += [("".join(start[:2]) + rest, 2) for rest in (r"\S*", ".*?", ".*")]
    if all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", piece) for piece in pieces):
        options.append((r"-?\d+(?:\.\d+)?", 1.3))
    return options
