"""Keeping freed memory for reuse."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


def reuse_large_blocks() -> None:
    """Stop glibc from handing large blocks back to the system, for the rest of the process.

    Each batch frees and allocates the same few hundred megabytes, and would pay for every page
    again. This changes the whole process, so commands call it and the library never does.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
