"""What is asked of a model, and what comes back."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    max_tokens: int = 1024

    def digest(self, model: str) -> str:
        """The same for the same input, in any process. Its 64 characters also fit a batch's key."""
        return hashlib.sha256(
            json.dumps([model, self.system, self.user, self.max_tokens]).encode()
        ).hexdigest()

    def as_record(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(**record)


@dataclass(frozen=True)
class Reply:
    text: str
    """As the model wrote it, with any think tags."""
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    cut_off: bool = False
    refused: bool = False
    """The model or its provider's filter declined. That is still paid for, so it is no ModelError."""
    reasoning: str = ""
    """What the provider sent beside the text."""

    def as_record(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(**record)


class ModelError(Exception):
    """No reply could be had. `cause` is fit to store and show: it never holds a key."""

    def __init__(
        self,
        cause: str,
        retryable: bool = False,
        *,
        account_wide: bool = False,
        too_long: bool = False,
        refused: bool = False,
        may_be_billed: bool = False,
    ) -> None:
        super().__init__(cause, retryable)
        self.cause = cause
        self.retryable = retryable
        """Whether the same call may succeed later with nothing changed."""
        self.account_wide = account_wide
        """Every other call would fail in the same way."""
        self.too_long = too_long
        """A shorter prompt might be taken."""
        self.refused = refused or too_long
        """This prompt was turned down, and another might be taken."""
        self.may_be_billed = may_be_billed
        """After a timeout, the provider may have done the work all the same."""

    @property
    def is_an_outage(self) -> bool:
        """The fault is the provider's or the account's, and not this prompt's."""
        return self.retryable or self.account_wide

    def __str__(self) -> str:
        return self.cause


Answer = Reply | ModelError
