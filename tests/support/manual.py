"""The manual's pages, as a Markdown reader sees them."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[2]
README = CHECKOUT / "README.md"
PAGES = [README, CHECKOUT / "CHANGELOG.md", CHECKOUT / "sdk/README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def _blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def _spans(page):
    return [span for block in _blocks(page) for span in block.children or []]


def snippets_in(page):
    return [block.content for block in _blocks(page) if block.type in ("fence", "code_block")]


def code_in(page):
    return [span.content for span in _spans(page) if span.type == "code_inline"]


def links_in(page):
    return [target for span in _spans(page) if (target := span.attrGet("href") or span.attrGet("src"))]


def anchors_in(page):
    """As GitHub makes them."""
    blocks = _blocks(page)
    headings = [blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
