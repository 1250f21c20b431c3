"""`ari` in a real pseudo-terminal, with the screen as a person sees it."""

import os
import sys
import time

import pexpect
import pyte

_PATIENCE = 60  # seconds
UP, DOWN, ENTER, ESCAPE = "\x1b[A", "\x1b[B", "\r", "\x1b"


class Terminal:
    def __init__(self, folder, *arguments, size=(30, 110)):
        self._screen = pyte.Screen(*size[::-1])
        self._stream, self.raw = pyte.Stream(self._screen), ""
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "ari_cli", *map(str, arguments)],
            cwd=folder,
            env=os.environ | {"TERM": "xterm"},
            dimensions=size,
            encoding="utf-8",
        )
        self.process.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display)

    def press(self, keys, *expected):
        self.process.send(keys)
        return self.see(*expected)

    def see(self, *expected):
        deadline = time.monotonic() + _PATIENCE
        while not all(text in self.text for text in expected):
            assert time.monotonic() < deadline and self._read(), f"no {expected} in\n{self.text}"
        return self.text

    def catch_up(self):
        """Take in what has been written so far."""
        seen = None
        while seen != len(self.raw):
            seen = len(self.raw)
            self._read()

    def finish(self, keys="q"):
        self.process.send(keys)
        deadline = time.monotonic() + _PATIENCE
        while self._read():
            assert time.monotonic() < deadline, self.text
        assert "Traceback" not in self.raw, self.raw
        return self.process.wait()

    def _read(self):
        try:
            chunk = self.process.read_nonblocking(1 << 16, timeout=0.1)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += chunk
        self._stream.feed(chunk)
        return True
