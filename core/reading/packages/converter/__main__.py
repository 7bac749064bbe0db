import sys
import warnings
from contextlib import suppress

import pyarrow as pa

from . import TOO_LARGE
from .columns import Found, as_arrow

_MOST_MEMORY = 3_000_000_000


def tables_in(content: bytes, format: str, most_bytes: int, most_cells: int) -> Found:
    if format == "r":  # each library takes a while to import
        from .r_tables import with_rdata

        return with_rdata(content)
    from .readstat import with_readstat

    return with_readstat(content, format, most_bytes, most_cells)


def main(format: str, most_bytes: int, most_cells: int) -> None:
    warnings.simplefilter("ignore")
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash leaves no data on the disk
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    for each in tables_in(sys.stdin.buffer.read(), format, most_bytes, most_cells):
        table = as_arrow(*each)
        most_cells -= table.num_rows * table.num_columns
        if most_cells < 0:
            raise MemoryError
        with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
            stream.write(table)


if __name__ == "__main__":
    try:
        main(sys.argv[1], *map(int, sys.argv[2:]))
    except MemoryError:
        sys.exit(TOO_LARGE)
