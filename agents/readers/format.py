"""The interface that every file format implements."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from agents.text.values import Json


@dataclass(frozen=True)
class Format:
    """How to recognise one JSON format and read it into native session records."""

    recognises: Callable[[Json], bool]
    """Whether one JSON object, a line or a whole document, is of this format."""
    read: Callable[[Iterable[Json]], Iterable[Json]]
    """Converts JSON objects that belong together (by default, one at a time) to native session records."""
    goes_on_with: Callable[[Json], bool] = lambda _: False
    """For a log: whether the next object in the file is still part of it, and so read with it."""
    ties: Callable[[Json], Iterable[str]] | None = None
    """For sessions that span files: an object's grouping keys. Objects that share a key are read together.

    An object with no key is passed over, and the empty key stands for the object's own file.
    """
    name_as_id: Callable[[Json], str] | None = None
    """The name that stands in for an object's id, if any. Different sessions may have the same."""
    told_apart_by: Callable[[Json], object] = lambda value: value
    """The part of an object that differs where two of one name are different sessions."""
