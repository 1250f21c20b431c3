"""How long work reports where it stands, without knowing who watches."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]  # step, done, total


def no_progress(step: str, done: int, total: int | None) -> None:
    pass
