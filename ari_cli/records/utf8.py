"""Records as text. Bytes that are not UTF-8 are carried along, so that they spoil only their own record."""

import codecs
from collections.abc import Iterable, Iterator

NOT_UTF8 = "not UTF-8 text; name the file's encoding with --encoding, such as cp1252"
BYTE_ORDER_MARK = "\ufeff"
_CARRY = "surrogateescape"


def decoded(content: bytes) -> str:
    return content.decode(errors=_CARRY)


def decoded_pieces(pieces: Iterable[bytes]) -> Iterator[str]:
    """A piece may end inside a character."""
    return codecs.iterdecode(pieces, "utf-8", _CARRY)


def original_bytes(text: str) -> bytes:
    return text.encode(errors=_CARRY)


def is_damaged(text: str) -> bool:
    """Whether it carries such bytes."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def printable(text: str) -> str:
    r"""With such bytes written as \xe9."""
    return original_bytes(text).decode(errors="backslashreplace")
