"""Regular expressions that people type in, run by RE2 so that none can take long."""

from functools import lru_cache
from typing import Any

import re2


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> Any:
    """Compile a pattern with RE2, so that it cannot take long. Raises ValueError with the cause."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(
            f"the pattern cannot be used ({cause}). Look-arounds and back-references are not supported."
        ) from None
