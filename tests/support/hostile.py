"""Text that tries to be a formula, markup, a link, a template, a new line and a terminal's command."""

NAME = "=cmd<evil>\"' evil=1 %{x}</script><b>b</b>\x1b[2J\u202e\r\n# Forged"
TEXT = (
    f"{NAME}\n\n<img src=x onerror=alert(1)> <a href='http://127.0.0.1:9/'>a</a> [b](javascript:alert(1))"
    " ![c](http://127.0.0.1:9/c.png) <http://127.0.0.1:9/> {{ 7|add:7 }} | \x9b2J\x07 ``` end"
)
