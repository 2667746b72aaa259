"""From a file or standard input to bytes, text, or the cells of a workbook."""

import io
import os
import re
import sys
from pathlib import Path

from derive import limits
from derive.errors import InputError, limit
from derive.messages import excerpt

Row = tuple[int, list[str]]
"""A row's number in its file, and its cells."""
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_file(name: str | os.PathLike[str]) -> bool:
    """Whether there is something to read under this name, which may be no possible file name at all."""
    return os.path.exists(name) and not os.path.isdir(name)


def read_bytes(path: str | os.PathLike[str], most: int) -> bytes:
    try:
        if path == "-":
            content = sys.stdin.buffer.read(most + 1)
        else:
            limit("error.file_bytes", os.path.getsize(path), most)
            with Path(path).open("rb") as stream:
                content = stream.read(most + 1)
    except OSError as error:
        raise InputError("error.unreadable", reason=error.strerror or "") from None
    limit("error.file_bytes", len(content), most)
    return content


def decoded(content: bytes) -> str:
    from chardet import detect

    encoding = detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1)["encoding"]
    try:
        return content.decode(encoding or "").replace("\r\n", "\n").replace("\r", "\n")
    except (LookupError, UnicodeError):
        raise InputError("error.not_text") from None


def unfenced(text: str) -> str:
    """A table that was copied from Markdown with its code fence. The rows keep their numbers."""
    return re.sub(r"(?m)^```\w*\s*?$", "", text) if "```" in text else text


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOKS)


def workbook_rows(content: bytes) -> tuple[str, list[Row]]:
    """The name and the rows of the first sheet that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
        first = None
        for sheet in sheets:
            limit("error.cells", sheet.total_height * sheet.total_width, limits.CELLS)
            first = first or (sheet if sheet.height else None)
            if sheet.height > 1 and sheet.width > 1:
                first = sheet
                break
        cells = first.to_python(skip_empty_area=False) if first else []
    except CalamineError as error:
        raise InputError("error.workbook", reason=excerpt(error, 80)) from None
    return first.name if first else "", [(count, list(map(_cell_text, row))) for count, row in enumerate(cells, 1)]


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
