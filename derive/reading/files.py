"""From a file or standard input to bytes, text, or the cells of a workbook."""

import contextlib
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

    _require_small_sheets(content)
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


def _require_small_sheets(content: bytes) -> None:
    """A small xlsx file can unpack to a huge sheet, or have one far cell, for which a whole table would be made."""
    import zipfile
    import zlib

    with (
        contextlib.suppress(zipfile.BadZipFile, zlib.error, RuntimeError),
        zipfile.ZipFile(io.BytesIO(content)) as book,
    ):
        limit("error.file_bytes", sum(part.file_size for part in book.infolist()), limits.FILE_BYTES)
        for name in filter(re.compile("xl/worksheets/.*xml").fullmatch, book.namelist()):
            if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', book.open(name).read(4096)):
                width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                limit("error.cells", width * int(corner[2]), limits.CELLS)


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
