"""Every route of the URLconf, each with the address of a real object."""

import inspect
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from django.urls import URLResolver, get_resolver

from observability.api.urls import api

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
_schema = cache(api.get_openapi_schema)


@dataclass(frozen=True)
class Route:
    pattern: str
    view: Any

    @property
    def is_page(self):
        return not self.pattern.startswith(("/api/", "/v1/", "/metrics", "/healthz"))

    @cached_property
    def methods(self):
        """Those that it was written for. A page takes POST if its code so much as mentions it."""
        if not self.is_page:
            documented = _schema()["paths"].get(_PARAMETER.sub(r"{\1}", self.pattern))
            return {
                method.upper()
                for method in documented or ["POST" if self.pattern.startswith("/v1/") else "GET"]
            }
        if hasattr(self.view, "view_class"):
            return {"GET", "POST"} if self.pattern.startswith("/accounts/") else {"GET"}
        source = inspect.getsource(self.view)
        if "@require_POST" in source:
            return {"POST"}
        return {"GET", "POST"} if re.search(r"POST|\bposted\(", source) else {"GET"}

    def address(self, objects):
        """A parameter is looked up by its name, by the whole pattern, or by the words before it."""

        def real(found):
            before = self.pattern[: found.start()]
            names = (found[1], self.pattern)
            known = [key for key in objects if key in names or before.endswith(f"/{key}/")]
            assert known, f"Give `furnish` a real object for {found[0]} in {self.pattern}"
            return str(objects[found[1] if found[1] in known else max(known, key=len)])

        return _PARAMETER.sub(real, self.pattern)


def every_route(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from every_route(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield Route(prefix + str(entry.pattern), entry.callback)
