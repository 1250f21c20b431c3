"""An adviser that is a shell command: the prompt on its standard input, and the answer on its output."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

from ari_cli.advice.answers import Unusable
from ari_cli.advice.asking import Adviser, Reply
from ari_cli.support.errors import AriError

_CANNOT_RUN = 126, 127  # the shell's statuses for a command that it cannot find or start


def command_adviser(command: str, timeout: float) -> Adviser:
    """The command may hold a key, so no message repeats it. Its standard error is the user's."""

    def ask(prompt: str) -> Reply:
        pipe = subprocess.PIPE
        # In a group of its own, so that all that it has started can be ended with it.
        with subprocess.Popen(
            command, shell=True, stdin=pipe, stdout=pipe, start_new_session=True
        ) as process:
            try:
                output, _ = process.communicate(prompt.encode(), timeout)
            except subprocess.TimeoutExpired:
                raise Unusable(f"no answer came in {timeout:g} seconds (--timeout)") from None
            finally:
                if process.returncode is None:
                    _end(process)
        if process.returncode in _CANNOT_RUN:
            raise AriError("the shell cannot run --llm-command; check its name, and that it is installed")
        if process.returncode:
            raise Unusable(f"the command ended with status {process.returncode}")
        return Reply(output.decode(errors="replace"))

    return ask


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
