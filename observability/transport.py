"""How requests reach the server: directly, or through a proxy that ends TLS."""

import ipaddress
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

from observability.env_file import variable


def public_address(url: str) -> SplitResult:
    try:
        address = urlsplit(url)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address
    except ValueError:
        pass
    raise ImproperlyConfigured("ONMISSION_PUBLIC_URL must be an address like https://onmission.example.com.")


def host_of(address: SplitResult) -> str:
    """The address's host name, in the form that ALLOWED_HOSTS takes."""
    name = str(address.hostname)
    return f"[{name}]" if ":" in name else name


def proxy_options(*, behind_tls: bool) -> dict[str, Any]:
    """Waitress's proxy options. It drops the X-Forwarded headers of all but the trusted proxy."""
    # A request counts as HTTPS unless the proxy says otherwise. So a proxy that says nothing, or is not
    # trusted, cannot set off an endless redirect.
    options: dict[str, Any] = {"url_scheme": "https"} if behind_tls else {}
    proxy = variable("ONMISSION_TRUSTED_PROXY") or ("127.0.0.1" if behind_tls else "")
    if not proxy:
        return options
    try:
        trusted = proxy if proxy == "*" else str(ipaddress.ip_address(proxy))
    except ValueError:
        raise ImproperlyConfigured("ONMISSION_TRUSTED_PROXY must be one IP address, or *.") from None
    count = variable("ONMISSION_PROXY_COUNT") or "1"
    if not count.isdecimal() or int(count) < 1:
        raise ImproperlyConfigured("ONMISSION_PROXY_COUNT must be a whole number, 1 or more.")
    return options | {
        "trusted_proxy": trusted,
        "trusted_proxy_count": int(count),
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
