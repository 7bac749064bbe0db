"""What a user can overrule about reading a file, and the menus to choose from."""

from dataclasses import dataclass

from ..errors import InputError

# Each menu maps an option's value to its plain name.
SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Vertical bars", " ": "Spaces"}
DECIMAL_MARKS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
DATE_ORDERS = {
    "day": "Day first (31/12/2024)",
    "month": "Month first (12/31/2024)",
    "year": "Year first (24-12-31)",
}
CATEGORY_TYPES = {
    "category": "Category",
    "as_written": "Category, with no spellings merged",
    "merged": "Category, whatever the capitals",
    "ranges": "Category, where 5 March is 3-5",
}
COLUMN_TYPES = {
    "number": "Number",
    "date": "Date",
    **CATEGORY_TYPES,
    "unflagged": "Number, where 6.6 p is 6.6",
    "unsigned": "Number, where 40- is 40",
    "limit": "Number, where <0.5 is 0.5",
    "half_limit": "Number, where <0.5 is 0.25",
    "zero": "Number, where none is 0",
    "share": "Number, where 6/10 is 0.6",
}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-32": "Unicode (UTF-32)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows)",
}


@dataclass(frozen=True)
class ReadOptions:
    """These options say how to read a file. One that is None is settled from the file itself.

    Lines and sheet rows count from 1.
    """

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # 0 for no header
    date_order: str | None = None
    sheet: str | None = None
    keep_rows: tuple[int, ...] = ()
    column_types: tuple[tuple[str, str], ...] = ()
    missing: tuple[tuple[str, tuple[str, ...]], ...] = ()  # all that counts so in a column
    is_data: tuple[tuple[int, bool], ...] = ()  # of a line, or of the lines in doubt that it opens

    def __post_init__(self) -> None:
        # JSON gives lists back, which cannot be hashed.
        object.__setattr__(self, "keep_rows", tuple(self.keep_rows))
        object.__setattr__(self, "column_types", tuple(map(tuple, self.column_types)))
        missing = tuple((name, tuple(map(str, texts))) for name, texts in self.missing)
        object.__setattr__(self, "missing", missing)
        object.__setattr__(self, "is_data", tuple((int(at), bool(so)) for at, so in self.is_data))
        _check_choice("separator", self.separator, SEPARATORS)
        _check_choice("decimal mark", self.decimal, DECIMAL_MARKS)
        _check_choice("encoding", self.encoding, ENCODINGS)
        _check_choice("date order", self.date_order, DATE_ORDERS)
        for _, kind in self.column_types:
            _check_choice("column type", kind, COLUMN_TYPES)
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row counts from 1; choose 0 if there is no header.")


def _check_choice(what: str, value: str | None, menu: dict[str, str]) -> None:
    if value is not None and value not in menu:
        raise InputError(
            f"The {what} cannot be {value!r}. Choose from {', '.join(map(repr, menu))}."
        )
