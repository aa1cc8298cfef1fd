"""The operator's ONMISSION_JUDGE_… variables. `check` reads them too, so they are not Django's settings."""

from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from observability.env_file import variable
from observability.llm.endpoint import Endpoint

_PREFIX = "ONMISSION_JUDGE_"


class SettingError(ValueError):
    """The message names the variable, and what it must be."""


class JudgeSettings(BaseModel):
    model: str = "gpt-6-luna"
    concurrency: Annotated[int, Field(ge=1, description="a whole number, 1 or more")] = 4
    timeout_seconds: Annotated[
        float, Field(gt=0, le=86_400, description="a plain number above 0, and at most 86400")
    ] = Endpoint.timeout_seconds
    part_size: Annotated[int, Field(ge=2000, description="a whole number, 2000 or more")] = 24_000
    batches: Annotated[bool | None, Field(description="true or false")] = None


def judge_settings() -> JudgeSettings:
    """Raises SettingError. Whatever calls models asks once as it starts, so that it cannot do so later."""
    fields = JudgeSettings.model_fields
    written = {field: text for field in fields if (text := variable(_PREFIX + field.upper()))}
    try:
        return JudgeSettings.model_validate(written)
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])
        wanted = fields[field].description
        raise SettingError(f"{_PREFIX}{field.upper()} must be {wanted} (got {written[field]}).") from None
