"""The backups that Onmission makes unasked, in the data folder."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from agents.text import counted
from observability.accounts.activity import SYSTEM, log_activity

# Long enough to find that an upgrade went wrong. After that it only holds text that should be gone.
UPGRADE_COPY_DAYS = 30

_STAMP = "%Y%m%d-%H%M%S-%f"
_BEFORE_UPGRADE = f"before-upgrade-{_STAMP}.backup"


def new_upgrade_copy() -> Path:
    return _new(_BEFORE_UPGRADE)


def new_replaced_copy(suffix: str) -> Path:
    """A path for an installation that a restore replaces. Never pruned: it may be the only copy."""
    return _new(f"replaced-{_STAMP}{suffix}")


def upgrade_copies() -> dict[Path, datetime]:
    """The backups made before upgrades, oldest first, with their times.

    Renamed ones are left out, as the operator's own.
    """
    found = {}
    for path in sorted(_folder().glob("*.backup")):
        with suppress(ValueError):
            found[path] = datetime.strptime(path.name, _BEFORE_UPGRADE).replace(tzinfo=UTC)
    return found


def delete_old_upgrade_copies() -> None:
    for path, made_at in upgrade_copies().items():
        if timezone.now() - made_at > timedelta(days=UPGRADE_COPY_DAYS):
            path.unlink(missing_ok=True)
            log_activity(SYSTEM, f"deleted {path}, {counted(UPGRADE_COPY_DAYS, 'day')} after that upgrade")


def _folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def _new(pattern: str) -> Path:
    _folder().mkdir(mode=0o700, exist_ok=True)
    return _folder() / timezone.now().strftime(pattern)
