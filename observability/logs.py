"""Log lines that text from outside can neither forge nor use to drive a terminal."""

import logging
import re

from agents.redaction.redactor import without_secrets

# Control characters, Unicode's line separators, and its overrides of the direction of writing.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class InertFormatter(logging.Formatter):
    """Masks secrets, escapes control characters, and indents every line of a record but the first."""

    def format(self, record: logging.LogRecord) -> str:
        text = without_secrets(super().format(record))  # An error may quote what an agent sent.
        text = CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
        return text.replace("\n", "\n    ")
