"""Reading a Parquet file, or the folder of parts that Spark writes in place of one."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from steward.files.reading.limits import check_columns, check_size
from steward.files.reading.typed import from_float32, typed_table
from steward.files.table import Table, UnreadableError
from steward.support.extras import importing_extra
from steward.support.progress import Progress

_SIGNATURE = b"PAR1"
_ROWS_AT_ONCE = 5000


def is_parquet(path: Path) -> bool:
    """Return whether a path is a Parquet file, or a folder of its parts."""
    try:
        if path.is_dir():
            return any(path.glob("*.parquet")) and (path.suffix == ".parquet" or (path / "_SUCCESS").exists())
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(len(_SIGNATURE) + 1)
    except OSError:
        return False  # the reader of other files says why
    return start.startswith(_SIGNATURE) and not start.decode("latin-1").isprintable()


def whole_table(path: Path) -> Path:
    """Return the folder for one of the parts that Spark wrote, else the path. A file dialog can choose only a part."""
    is_part = path.name.startswith("part-") and path.suffix == ".parquet"
    return path.parent if is_part and is_parquet(path.parent) else path


def read_parquet(path: Path, keep: Callable[[list[str]], list[str]], progress: Progress) -> Table:
    """Return the table, or raise `UnreadableError`. `keep` is given the column names, and returns those to read."""
    with importing_extra("parquet", "Reading Parquet"):
        import pyarrow
        import pyarrow.parquet

    def rows(parts: list[Path], names: list[str], kept: list[str]) -> Iterator[tuple[object, ...]]:
        done = 0
        for part in parts:
            with opened(part) as file:
                if file.schema_arrow.names != names:
                    raise UnreadableError(f"its parts {parts[0].name} and {part.name} have different columns")
                for batch in file.iter_batches(_ROWS_AT_ONCE, columns=None if kept == names else kept):
                    progress(f"Reading {path.name}", done / count)
                    done += batch.num_rows
                    yield from zip(*map(values, batch.columns), strict=True)

    def opened(part: Path) -> Any:
        # In nanoseconds, Spark's timestamps would wrap round outside the years 1677 to 2262.
        return pyarrow.parquet.ParquetFile(part, coerce_int96_timestamp_unit="us")

    def values(column: Any) -> Any:
        if column.type == pyarrow.float32():
            return list(map(from_float32, column.to_pylist()))
        return column.to_pylist()

    parts = _parts(path)
    try:
        count = 0
        for part in reversed(parts):
            with opened(part) as file:
                names = file.schema_arrow.names
                count += file.metadata.num_rows
        check_columns(len(names))
        kept = keep(names)
        check_size(count, len(kept))
        return typed_table(path, kept, rows(parts, names, kept))
    except OverflowError as error:
        raise UnreadableError("it has a date outside the years 1 to 9999") from error
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise UnreadableError("it is a damaged or encrypted Parquet file") from error


def _parts(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    entries = sorted(each for each in path.iterdir() if not each.name.startswith(("_", ".")))
    if not entries or any(each.is_dir() for each in entries):
        raise UnreadableError("its parts are not all at the top of the folder. Write it without partitions")
    return entries
