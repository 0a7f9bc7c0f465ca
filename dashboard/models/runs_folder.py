"""The temporary folder of the Train page's runs, which does not outlive its server for long."""

import atexit
import shutil
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "capsule-lab-runs-"
_LOCK = "server.lock"


def claim_folder() -> Path:
    """A new folder, locked for as long as this process lives. Those of killed servers go."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError):  # its server is alive, or is someone else's
            with FileLock(lock, blocking=False):
                pass
            shutil.rmtree(lock.parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    held = FileLock(folder / _LOCK, thread_local=False)
    held.acquire()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(held.release)  # runs first, since Windows removes no open file
    return folder


def stop_in_order_on_hangup() -> None:
    """Closing the terminal would otherwise end the server at once. Under nohup it still goes on."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
