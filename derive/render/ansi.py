"""Text with colour. The sixteen named colours follow the terminal's own theme."""

import itertools
from collections.abc import Iterator

from rich.style import Style

from derive.render.terminal import Terminal
from derive.render.view import View
from derive.transcript.model import Transcript

STYLES = {
    "title": "bold", "heading": "bold blue", "strong": "bold", "quiet": "dim", "frame": "green", "formula": "cyan",
    "code": "bold", "checked": "dim green", "cited": "dim",
    "correct": "green", "rounded": "yellow", "follows": "yellow", "wrong": "bold red", "unread": "magenta",
    "positive": "blue", "negative": "red", "special": "green", "margin": "dim", "slack": "yellow", "arrow": "green",
}  # fmt: skip


def pages(transcript: Transcript, view: View) -> Iterator[str]:
    for page in Terminal(view).pages(transcript):
        lines = []
        for row in page:
            while row and not row[-1][0].strip():
                row = row[:-1]
            runs = itertools.groupby(row, key=lambda span: span[1])
            lines.append(
                "".join(
                    Style.parse(STYLES.get(name, "none")).render("".join(text for text, _ in run)) for name, run in runs
                )
            )
        yield "\n".join(lines) + "\n"


def render(transcript: Transcript, view: View) -> str:
    return "".join(pages(transcript, view))
