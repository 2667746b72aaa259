"""What every result can do: show itself in any format, and save itself."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from derive.messages import locale_language
from derive.render import files, formats
from derive.render.view import View
from derive.transcript.model import Transcript


class Result:
    """The transcript is built when it is first asked for, and only as much of it as is asked for."""

    exit_status = 0
    """0 for done, 1 where the answer is no, 3 for undecided."""

    def __init__(self, output: Mapping[str, Any], inputs: Sequence[str] = ()) -> None:
        for keyword in output.keys() - set(View._fields):
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        self._view = View(**{"lang": locale_language(), **output}).validated()
        self._inputs = inputs
        self._transcripts: dict[bool, Transcript] = {}

    def _build(self, is_brief: bool) -> Transcript:
        """With `is_brief` the sections may be left out."""
        raise NotImplementedError

    def _transcript_for(self, view: View) -> Transcript:
        is_brief = view.detail == "answer"
        if is_brief not in self._transcripts:
            self._transcripts[is_brief] = self._build(is_brief)
        return self._transcripts[is_brief]

    @property
    def lang(self) -> str:
        return self._view.lang

    @property
    def transcript(self) -> Transcript:
        return self._transcript_for(self._view._replace(detail="full"))

    def render(self, format: str = "text", **output: Any) -> Any:
        """The text of a format, or the bytes of a PDF.

        The keywords are `lang`, `detail`, `section`, `ascii`, `title`, `fragment` and `width`.
        """
        view = self._view._replace(**output).validated()
        return formats.render(self._transcript_for(view), format, view)

    def pages(self, format: str = "text", **output: Any) -> Iterator[str]:
        """Text or ansi, one step at a time."""
        view = self._view._replace(**output).validated()
        return formats.pages(self._transcript_for(view), format, view)

    def save(self, path: str | os.PathLike[str], format: str | None = None, **output: Any) -> None:
        """Write a file, in the format that its extension implies."""
        target = Path(path)
        files.write(target, self.render(format or formats.format_of(target), **output), self._inputs)

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return self.render(detail="answer", section=None).rstrip("\n")

    def __rich_console__(self, console: Any, options: Any) -> Iterator[Any]:
        from rich.text import Text

        yield Text.from_ansi(self.render("ansi", width=min(options.max_width, 100)).rstrip("\n"), no_wrap=True)

    def _repr_html_(self) -> str:
        return self.render("html", fragment=True)
