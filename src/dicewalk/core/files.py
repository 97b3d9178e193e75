"""Reading files as people save them, and writing files atomically."""

import codecs
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli  # The standard library's parser, but compiled: large boards load in half the time.

from dicewalk.core.errors import InputError, blame, suggest

PathLike = str | os.PathLike[str]

MEGABYTE = 2**20
CHECKPOINT_START = b'{"format": "dicewalk checkpoint"'
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORD_PROCESSOR_MARKS = str.maketrans(
    "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}\N{NO-BREAK SPACE}", '"" '
)


def read_text(path: PathLike, limit: int = MEGABYTE) -> str:
    """The text of a file, or of standard input for "-", in any usual encoding and line ending."""
    try:
        if os.fspath(path) == "-":
            raw = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                raw = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.") from None
    if len(raw) > limit:
        raise InputError(f"the file is over the limit of {limit // MEGABYTE} MB.")
    text = _decode(raw)
    if "\0" in text:
        raise InputError("this is not a text file. Save it as plain text.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str:
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if raw.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in raw[:2]:
        encoding = "utf-16-be" if raw[0] == 0 else "utf-16-le"
    for attempt in (encoding, "cp1252"):
        try:
            return raw.decode(attempt)
        except UnicodeDecodeError:
            continue
    raise InputError("the text is in an unknown encoding. Save it as UTF-8.")


def parse_toml(text: str) -> dict[str, Any]:
    """TOML text as a dict, forgiving the curly quotes and hard spaces of a word processor."""
    try:
        try:
            return tomli.loads(text)
        except tomli.TOMLDecodeError:
            return tomli.loads(text.translate(_WORD_PROCESSOR_MARKS))
    except tomli.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}.") from None
    except (ValueError, RecursionError):
        raise InputError("a number is far too long, or lists nest far too deep.") from None


def read_toml(path: PathLike) -> dict[str, Any]:
    """A TOML file as a dict. Errors name the file."""
    with blame(str(path)):
        return parse_toml(read_text(path))


def built_ins(folder: Path) -> dict[str, Path]:
    """The data files that ship in `folder`, by name."""
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def locate(source: PathLike, known: Mapping[str, Path], what: str) -> PathLike:
    """The file that `source` means: a built-in `what` of that name, else the user's own."""
    name = os.fspath(source)
    if isinstance(source, str) and name in known:
        return known[name]
    if name == "-" or os.path.lexists(name):
        return source
    if (spelled := name.lower().replace("_", "-")) in known:
        return known[spelled]
    raise InputError(f"'{name}' is neither a file nor a built-in {what}. {suggest(name, known)}")


def check_writable(path: PathLike) -> None:
    """Refuse an output path now, rather than after the long work that would fill it."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        raise InputError(f"cannot write {path}: it is a folder. Name a file.")
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise InputError(f"cannot write {path}: its folder does not exist.")
    needed: Sequence[PathLike]
    try:  # A file is replaced through a draft in its folder.
        needed = [target, target.parent] if stat.S_ISREG(Path(path).stat().st_mode) else [path]
    except FileNotFoundError:
        needed = [target.parent]
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None
    if not all(os.access(place, os.W_OK) for place in needed):
        raise InputError(f"cannot write {path}: permission denied.")
    _spare_checkpoint(path)


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace a file whole, or leave it as it was."""
    data = content.encode() if isinstance(content, str) else content
    if not data.startswith(CHECKPOINT_START):
        _spare_checkpoint(path)
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # A pipe or device must be fed, not replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


def _spare_checkpoint(path: PathLike) -> None:
    """A checkpoint may hold days of play, so only another checkpoint replaces it."""
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                if file.read(len(CHECKPOINT_START)) == CHECKPOINT_START:
                    raise InputError(f"cannot write {path}: it is a checkpoint. Name another file.")


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".dicewalk-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
