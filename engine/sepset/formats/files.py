"""Documents to bytes, and to and from paths, in any format."""

import io
import os
import warnings
from pathlib import Path
from typing import IO

from sepset import limits
from sepset.errors import FormatError
from sepset.formats.catalogue import NATIVE, format_to_write
from sepset.formats.cautions import FileWarning
from sepset.formats.dialects import Parent
from sepset.formats.reading import examine, read
from sepset.model import Document, Factor, Model
from sepset.model.document import plain_document


def write(document: Document, filename: str) -> bytes:
    """The bytes of a file in the format that its extension names, zipped if that ends in `.gz`."""
    data = format_to_write(filename).dumps(document).encode(errors="backslashreplace")
    limits.require_within(limits.MAX_FILE_BYTES, len(data), "The file", "bytes")
    if filename.lower().endswith(".gz"):
        import gzip

        return gzip.compress(data, compresslevel=6, mtime=0)
    return data


def load(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    fastest_parent: Parent | None = None,
) -> Model:
    """The model in a file of any readable format. Each remark about it is a `FileWarning`."""
    reading = examine(contents(path), _path(path), encoding=encoding, fastest_parent=fastest_parent)
    for sentence in reading.remarks:
        warnings.warn(f"{_path(path)}: {sentence}", FileWarning, stacklevel=2)
    return reading.document.model


def load_document(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    fastest_parent: Parent | None = None,
) -> Document:
    """The model in a file, with its name, notes and positions. Remarks are added to the notes."""
    return read(contents(path), _path(path), encoding=encoding, fastest_parent=fastest_parent)


def contents(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, up to the first one past the limit."""
    try:
        with open(_path(path), "rb") as file:
            return file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise _unreadable(path, error) from error


def opened_file(path: str | os.PathLike[str]) -> IO[bytes]:
    """A file of any length, which can be read twice. What comes through a pipe has to be held."""
    try:
        if os.path.isfile(_path(path)):
            return open(_path(path), "rb")
    except OSError as error:
        raise _unreadable(path, error) from error
    limits.require_within(limits.MAX_FILE_BYTES, len(piped := contents(path)), "The pipe", "bytes")
    return io.BytesIO(piped)


def _unreadable(path: str | os.PathLike[str], error: OSError) -> FormatError:
    return FormatError(f"Can't read {_path(path)}: {error.strerror}.")


def save(content: Model | Document, path: str | os.PathLike[str]) -> None:
    """Write a file atomically: whatever goes wrong, it is either as it was or complete."""
    document, path = plain_document(content), _path(path)
    if (target := format_to_write(path)).readable:
        _require_within_limits(document.model, shares=target is NATIVE)
    write_whole(path, write(document, path))


def write_whole(path: str | Path, data: bytes) -> None:
    """Whatever goes wrong, the file is either as it was or complete."""
    try:
        _replace_contents(Path(path).resolve(), data)
    except OSError as error:
        raise FormatError(f"Can't write {path}: {error.strerror}.") from error


def _path(given: str | os.PathLike[str]) -> str:
    if not isinstance(given, str | bytes | os.PathLike) or "\0" in (path := os.fsdecode(given)):
        raise FormatError(f"A file is given by its path, and {given!r:.60} is not one.")
    return path


def _require_within_limits(model: Model, *, shares: bool) -> None:
    """A file that would be refused when it is read is refused before it is written."""
    allowance = limits.Allowance()
    allowance.add_variables(len(model.variables), sum(model.sizes.values()))
    tables = [factor for factor in model.factors if isinstance(factor, Factor)]
    for factor in {(shares and table.shared) or table: table for table in tables}.values():
        allowance.add_table(factor.name, factor.values.shape)


def _replace_contents(path: Path, data: bytes) -> None:
    draft = path.with_name(f".sepset-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
