"""The exceptions. Each message names the cause and the remedy."""

from typing import Self


class ExactBetaError(Exception):
    """The base of every error that exactbeta raises.

    >>> from exactbeta import Beta, ExactBetaError
    >>> try:
    ...     Beta(0, 1)
    ... except ExactBetaError as error:
    ...     print(error)
    shape a must be positive, but it is 0
    """

    _remedy_in_text = ""

    def or_in_text(self, remedy: str) -> Self:
        """This error, whose remedy is in Python's terms, with another for whoever typed QUESTION text or a command."""
        self._remedy_in_text = remedy
        return self

    def reword_for_text(self) -> None:
        if self._remedy_in_text:
            self.args = (f"{str(self).partition(';')[0]}; {self._remedy_in_text}",)


class InputError(ExactBetaError, ValueError):
    """A value that cannot be used."""


class LimitError(InputError):
    """A value past one of the limits in `exactbeta.limits`."""


class UsageError(InputError, TypeError):
    """An operation that has no meaning for these objects."""


class UndecidedError(InputError):
    """A comparison or a rounding that no affordable precision settles."""


class MissingExtraError(ExactBetaError, ImportError):
    """An optional dependency that is not installed."""

    def __init__(self, purpose: str, extra: str, package: str) -> None:
        super().__init__(
            f"{purpose} needs the {extra} extra: in the exactbeta folder run "
            f'pip install ".[{extra}]" (or, anywhere, pip install {package})'
        )


def quoted(value: object, width: int = 40) -> str:
    """A user's value, short and free of control characters, for a message."""
    try:
        text = repr(value) if isinstance(value, str) else str(value)
    except ValueError:  # Python refuses to print integers of more than 4,300 digits
        return "a number of thousands of digits"
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    return text if len(text) <= width else text[: width - 3] + "..."
