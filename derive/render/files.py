"""Writing files whole or not at all, and never over an input."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from derive.errors import InputError
from derive.messages import excerpt

Content = str | bytes


def encoded(content: Content) -> bytes:
    return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A name beside the target. What is written there takes the target's place if all goes well."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".derive-{os.urandom(6).hex()}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
            if target.is_dir() and draft.is_dir():
                target.rmdir()
        draft.replace(target)
    except OSError as error:
        raise InputError("error.unwritable", path=excerpt(path, 200), reason=error.strerror or "") from None
    finally:
        if os.path.isdir(draft):
            shutil.rmtree(draft)
        elif os.path.exists(draft):
            draft.unlink()


def require_not_input(path: Path, inputs: Iterable[str]) -> None:
    if os.path.exists(path):
        target = path.stat()
        sources = (
            os.fstat(0) if name == "-" else os.stat(name) for name in inputs if name == "-" or os.path.exists(name)
        )
        if stat.S_ISREG(target.st_mode) and any(os.path.samestat(target, source) for source in sources):
            raise InputError("error.over_input", path=excerpt(path, 200))


def write(path: Path, content: Content, inputs: Iterable[str] = ()) -> None:
    require_not_input(path, inputs)
    if os.path.exists(path) and (path.is_char_device() or path.is_fifo()):
        path.write_bytes(encoded(content))
        return
    with _draft(path) as draft:
        draft.write_bytes(encoded(content))


def require_new_folder(path: Path) -> None:
    if os.path.exists(path) and (not path.is_dir() or any(path.iterdir())):
        raise InputError("error.folder_in_use", path=excerpt(path, 200))


def write_folder(path: Path, contents: Mapping[str, Content]) -> None:
    """A new folder with these files in it. An empty folder will do too."""
    require_new_folder(path)
    with _draft(path) as draft:
        draft.mkdir(parents=True)
        for name, content in contents.items():
            (draft / name).write_bytes(encoded(content))
