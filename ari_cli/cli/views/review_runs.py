"""One run of `ari review`, on a mapping or on a folder: by options, or on the terminal."""

import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from ari_cli.api.reviewing import ReviewFile
from ari_cli.artifacts.mapping import Mapping
from ari_cli.cli.terminal import say, warn
from ari_cli.cli.views import review_lists
from ari_cli.review.answers import open_rows
from ari_cli.review.priorities import needs_answer
from ari_cli.review.script import Script
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM
from ari_cli.support.wording import counted, listing

if TYPE_CHECKING:
    from ari_cli.api.reviewing_folder import ReviewFolder

WantedList = Literal["rows", "drops"] | None


def review_file(file: ReviewFile, script: Script, answers: str | None, wanted: WantedList) -> bool:
    """Returns whether every answer of the page was taken."""
    is_scripted = bool(script or answers)
    if wanted and is_scripted and file.destination == STANDARD_STREAM:
        raise AriError("the mapping and the list cannot both go to standard output; add -o FILE")
    taken = file.take_answers(answers) if answers else None
    before = file.mapping
    previews = file.answer(script) if script else {}
    if is_scripted:
        file.save(file.mapping)
    elif not wanted:
        _require_terminal(file.destination)
        _in_terminal(file, file.destination)
    if taken:
        review_lists.say_taken(taken)
    review_lists.say_previews(previews)
    if script.accept_drops:
        review_lists.say_accepted_drops(before, file.mapping)
    file.warn_of_replaced_rows()
    _show(file, wanted)
    review_lists.sum_up(file)
    return not (taken and taken.refused)


def review_folder(
    name: str, open_file: Callable[[str], ReviewFile], script: Script, wanted: WantedList
) -> bool:
    """Returns whether every mapping could be reviewed."""
    from ari_cli.api.reviewing_folder import ReviewFolder

    folder = ReviewFolder(name, open_file, warn)
    if not script and not wanted:
        _require_terminal(name)
        return _folder_in_terminal(folder)
    for file, before, previews in folder.answer(script):
        review_lists.say_previews(previews)
        if script.accept_drops:
            review_lists.say_accepted_drops(before, file.mapping)
        file.warn_of_replaced_rows()
        _show(file, wanted, file.destination)
        review_lists.sum_up(file, is_one_of_many=True)
    return True


def _folder_in_terminal(folder: "ReviewFolder") -> bool:
    is_whole = True
    for number, name in enumerate(folder.names, 1):
        try:
            file = folder.open(name)
            if not any(map(needs_answer, open_rows(file.mapping))):
                continue
            title = f"{name} ({number} of {len(folder.names)})"
            answered, goes_on = _in_terminal(file, title, has_next=number < len(folder.names))
        except AriError as error:
            warn(f"{name} was passed over: {error}")
            is_whole = False
            continue
        file.warn_of_replaced_rows()
        review_lists.sum_up(file, is_one_of_many=True)
        if counts := folder.carry(answered, name):
            others = [f"{other}: {counted(count, 'row')}" for other, count in counts.items()]
            say(f"Its answers were carried to:{listing(others, most=len(others))}")
        if not goes_on:
            return is_whole
    say("No further mapping has a row to review.")
    return is_whole


def _show(file: ReviewFile, wanted: WantedList, name: str | None = None) -> None:
    if wanted == "rows":
        review_lists.show_open_rows(file.mapping, name)
    elif wanted == "drops":
        review_lists.show_drops(file.mapping, name)


def _require_terminal(destination: str) -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) or destination == STANDARD_STREAM:
        raise AriError(
            "a review needs a terminal and a file to save in; "
            "in a script, give answers as options, such as --accept-confident, or see them with --list"
        )


def _in_terminal(file: ReviewFile, title: str, has_next: bool = False) -> tuple[Mapping, bool]:
    """Returns the rows that were decided, and whether the reviewer wants the next mapping."""
    from ari_cli.cli.views.review_screen import run_session

    session = file.session()
    gc.freeze()  # or the collector would walk the schemas and the model during answers
    goes_on = session.question is None or run_session(session, title, has_next)
    gc.unfreeze()
    file.mapping = session.review.mapping
    return session.review.answered(), goes_on
