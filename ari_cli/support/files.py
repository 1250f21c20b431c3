"""Reading inputs, and writing outputs that appear whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from ari_cli.support.errors import AriError
from ari_cli.support.partials import replacing

STANDARD_STREAM = "-"
FileName = str | os.PathLike[str]

_pipes: ContextVar[dict[str, bytes | None]] = ContextVar("pipes")  # None until a pipe has been read


def display_name(file: FileName) -> str:
    return "standard input" if file == STANDARD_STREAM else os.fspath(file)


def file_names(files: FileName | Sequence[FileName]) -> tuple[str, ...]:
    if isinstance(files, str | os.PathLike):
        return (os.fspath(files),)
    return tuple(os.fspath(file) for file in files)


def split_argument(argument: FileName) -> tuple[str, str]:
    """The file and the fragment. A file's own name may hold a #."""
    text = os.fspath(argument)
    cuts = [len(text), *(index for index, character in enumerate(text) if character == "#")]
    cut = next((cut for cut in cuts if os.path.lexists(text[:cut])), min(cuts))
    return text[:cut], text[cut + 1 :]


def relative_name(file: FileName, folder: FileName = os.curdir) -> str:
    """The way from `folder` to `file`. On Windows none leads to another drive, so that name is absolute."""
    try:
        return os.path.relpath(file or os.curdir, folder)
    except ValueError:
        return os.path.abspath(file)  # noqa: PTH100 - links stay as they are, as in relpath


@contextmanager
def remembering_pipes(*files: FileName | None) -> Iterator[None]:
    """Within the block, those of `files` that are pipes can be read again. Each is held whole in memory."""
    names = (os.fspath(file) for file in files if file is not None)
    pipes = (name for name in names if name == STANDARD_STREAM or not os.path.isfile(name))  # noqa: PTH113
    earlier = _pipes.set(dict.fromkeys(pipes))
    try:
        yield
    finally:
        _pipes.reset(earlier)


@contextmanager
def open_input(file: FileName) -> Iterator[BinaryIO]:
    pipes, name = _pipes.get({}), os.fspath(file)
    if name not in pipes:
        with _opened(file) as stream:
            yield stream
        return
    if (content := pipes[name]) is None:
        with _opened(file) as stream:
            content = pipes[name] = stream.read()
    yield io.BytesIO(content)


@contextmanager
def _opened(file: FileName) -> Iterator[BinaryIO]:
    if file == STANDARD_STREAM:
        if sys.stdin is None or sys.stdin.isatty():
            raise AriError("no input: name a file, or pipe one in")
        yield sys.stdin.buffer
        return
    try:
        stream = Path(file).open("rb")  # noqa: SIM115 - the caller's own OSErrors are not ours to word
    except OSError as error:
        raise AriError(f"{file}: cannot be read ({error.strerror}); check the file name") from None
    with stream:
        yield stream


def not_utf8(name: str, line: int) -> AriError:
    return AriError(f"{name}, line {line}: not UTF-8 text; save the file as UTF-8")


def refuse_binary(head: bytes, name: str) -> None:
    if b"\0" in head[:16]:
        raise AriError(
            f"{name}: not UTF-8 text; unpack an archive, export a workbook as CSV, or save the file as UTF-8"
        )


def decode(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(name, error.object.count(b"\n", 0, error.start) + 1) from None


def ascii_of(content: bytes) -> str:
    """For a search for ASCII words in text of any encoding. All else is left out, UTF-16's zeros too."""
    return content.replace(b"\0", b"").decode("ascii", "ignore")


def read_text(file: FileName) -> str:
    with open_input(file) as stream:
        return decode(stream.read(), display_name(file))


def numbered_lines(file: FileName) -> Iterator[tuple[int, str]]:
    """Decoded one at a time. A line ends at CR or LF, and not at U+2028, which a JSON string may hold."""
    with open_input(file) as stream:
        content = stream.read()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    for number, line in enumerate(io.BytesIO(content), 1):
        try:
            yield number, line.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError:
            raise not_utf8(display_name(file), number) from None


@contextmanager
def open_output(file: FileName | None) -> Iterator[BinaryIO]:
    """Write beside `file`, then rename over it. None or `-` is standard output."""
    if file is None or file == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if Path(file).exists() and not Path(file).is_file():  # /dev/null or a named pipe
            with Path(file).open("wb") as stream:
                yield stream
        else:
            with replacing(Path(file).resolve()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise AriError(f"{file}: cannot be written ({error.strerror}); choose another place") from None


def refuse_sharing_stdin(*inputs: object) -> None:
    if inputs.count(STANDARD_STREAM) > 1:
        raise AriError("only one input can come from standard input; name files for the others")
