"""Loading PyTorch and the served model in a thread, while the server already shows its page.

app.py, and all that it imports at the top of a file, must therefore leave ``capsule_core`` alone.
"""

import asyncio
import gc
import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module

from dashboard.models import FACTORY_VARIABLE, MODEL_VARIABLE

# Seconds for which the loading thread may keep the others waiting. At Python's usual 5 ms, each
# file of the first page would wait several times that long.
_SWITCH_INTERVAL = 0.0002


def serves_the_default_model() -> bool:
    return not (os.environ.get(MODEL_VARIABLE) or os.environ.get(FACTORY_VARIABLE))


@cache
def start() -> Future[None]:
    return ThreadPoolExecutor(1, "loading").submit(_load)


def is_done() -> bool:
    return start().done()


async def finished() -> None:
    if not is_done():
        await asyncio.shield(asyncio.wrap_future(start()))  # a visitor who leaves cancels nothing
    start().result()


def _load() -> None:
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        import torch

        from capsule_core.training.devices import usable_cores
        from dashboard.models.library import open_model

        # The lanes already run side by side, and a browser may share these cores.
        torch.set_num_threads(max(1, usable_cores() // 4))
        open_model(None)
        for module in ("answers", "pictures"):
            import_module(f"dashboard.hosts.streamlit.{module}")
    finally:
        sys.setswitchinterval(usual_interval)
    gc.freeze()  # or each full collection of garbage would search all of PyTorch
