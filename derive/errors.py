"""The two ways in which derive stops: it refuses an input, or it catches itself in a false line."""

from derive.messages import Message, say


class InputError(ValueError):
    """Bad input. It carries a catalogue key and its values, so that it can be worded in either language."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.message = say(key, **values)

    def __str__(self) -> str:
        return self.message.plain("en")

    def at(self, place: Message | str) -> "InputError":
        """This refusal, now with the place where it arose in front."""
        self.message = say("error.at", place=place, cause=self.message)
        return self


class LimitError(InputError):
    """Input that is past a stated limit."""


class CheckError(Exception):
    """A line or a solution failed its check. This is a fault in derive, never in the input."""


def limit(key: str, amount: float, most: int) -> None:
    """Refuse an amount that is past its stated limit."""
    if amount > most:
        raise LimitError("error.limit", what=say(key), most=f"{most:,}")
