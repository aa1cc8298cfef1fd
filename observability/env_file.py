"""Environment variables, and the `.env` file in the current folder. This imports no Django."""

import os

from dotenv import load_dotenv


def read_env_file() -> None:
    """Load `.env`, without overriding real environment variables. Raises ValueError."""
    # django-environ's own reader prints each line that it cannot read, such as those of a private key.
    try:
        load_dotenv(".env", encoding="utf-8-sig", interpolate=False)
    except OSError as error:
        raise ValueError(f"Cannot read .env in this folder: {error.strerror}.") from None
    except ValueError:
        raise ValueError(".env in this folder is not UTF-8 text. Save it again as UTF-8.") from None


def variable(name: str) -> str:
    """Read a variable literally. django-environ would take a leading `$` for another variable's name."""
    return os.environ.get(name, "").strip()
