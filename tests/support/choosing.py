"""Which tests a bare `pytest` runs, and on how many processes."""

import pytest

_SLOW_FIXTURES = {"onmission", "postgres_url", "page"}
_SLOW_FOLDERS = {"processes", "sdk"}
_DATABASE_FIXTURES = {"db", "transactional_db"}


def _is_whole_suite(config):
    return config.args_source != pytest.Config.ArgsSource.ARGS


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if _SLOW_FIXTURES & set(item.fixturenames) or item.path.parent.name in _SLOW_FOLDERS:
            item.add_marker("slow")
        if _DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")
    if _is_whole_suite(config) and not config.option.markexpr:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
