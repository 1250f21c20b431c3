"""How the numbers of a column are spelled."""

from typing import Literal

from ari_cli.support.deferred import Deferred


class Spelling(Deferred, frozen=True, extra="forbid"):
    """What is None was not shown by the sample, so a later file may still tell."""

    decimal: Literal[".", ","] | None = None
    symbol: str | None = None  # a currency, or %
