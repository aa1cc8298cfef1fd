"""A reply such as "2" or "the first one", read against the options that the agent listed."""

import re

from agents.summary.prose import MAX_PROSE_LENGTH, sentences_in
from agents.summary.requests import Request

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_CHOICE = re.compile(
    rf"\W*+(?:the |option |number )?#?(\d{{1,2}}|[a-e]|{'|'.join(_ORDINALS)})"
    r"(?: one| option)?(?:,? please)?\W*+"
)
_OPTION = re.compile(r"^[ \t*(]*+(?:option )?(\d{1,2}|[a-e])[.):]\**+ (.+)", re.IGNORECASE | re.MULTILINE)


def chosen(request: Request, offered: str) -> Request:
    """The option that a request picks, or the request itself where it picks none."""
    choice = _CHOICE.fullmatch(request[0].lower()) if len(request) == 1 else None
    if choice is None:
        return request
    options = {label.lower(): text for label, text in _OPTION.findall(offered[:MAX_PROSE_LENGTH])}
    by_place = dict(zip(_ORDINALS, options.values(), strict=False))
    return sentences_in((options | by_place).get(choice[1], ""))[:1] or request
