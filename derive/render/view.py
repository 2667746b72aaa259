"""How a transcript is to be shown, and the part of it that this leaves."""

from typing import NamedTuple

from derive.errors import InputError
from derive.messages import LANGUAGES, excerpt
from derive.transcript.model import Transcript

DETAILS = ("answer", "normal", "full")
NARROWEST = 40


class View(NamedTuple):
    lang: str
    detail: str = "normal"
    section: str | None = None
    ascii: bool = False
    title: str | None = None
    fragment: bool = False
    width: int = 80

    def validated(self) -> "View":
        for option, value, choices in (("--lang", self.lang, LANGUAGES), ("--detail", self.detail, DETAILS)):
            if value not in choices:
                raise InputError("error.choice", option=excerpt(option), text=excerpt(value), choices=list(choices))
        if self.section is not None and self.detail == "answer":
            raise InputError("error.section_of_answer")
        return self._replace(width=max(self.width, NARROWEST))


def selected(transcript: Transcript, view: View) -> Transcript:
    """The transcript with the chosen title, sections and detail."""
    sections, answer = [] if view.detail == "answer" else list(transcript.sections), transcript.answer
    if view.section is not None:
        wanted = str(view.section).strip().rstrip(".")
        numbers = [section.number for section in sections if section.number]
        if wanted not in numbers:
            listed = numbers if len(numbers) < 30 else [*numbers[:3], "…", numbers[-1]]
            raise InputError("error.choice", option=excerpt("--section"), text=excerpt(wanted), choices=listed)
        sections, answer = [section for section in sections if f"{section.number}.".startswith(f"{wanted}.")], ()
    if view.detail != "full":
        sections = [s._replace(steps=[step for step in s.steps if step.role != "extra"]) for s in sections]
    return transcript._replace(
        title=transcript.title if view.title is None else str(view.title), sections=sections, answer=answer
    )
