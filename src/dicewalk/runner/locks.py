"""A lock on a file's name, which the operating system drops however the process ends."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dicewalk.core.errors import InputError
from dicewalk.core.files import PathLike


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Keep other runs from `path`. Where the file system has no locks, go on without one."""
    # The file itself is replaced at each write, so the lock is on an empty one beside it.
    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name}.lock")
    try:
        descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError:
        descriptor = None
    if descriptor is None:
        yield
        return
    if not _acquire(descriptor, lock):
        os.close(descriptor)
        raise InputError(f"{path}: another run is using it. Wait for that, or name another file.")
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove an open file.
            lock.unlink()
        os.close(descriptor)


def _acquire(descriptor: int, lock: Path) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have removed this file since it was opened.
        return os.path.samestat(os.fstat(descriptor), lock.stat())
    except OSError as error:
        return error.errno not in (errno.EAGAIN, errno.EACCES, errno.ENOENT)
