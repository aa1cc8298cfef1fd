"""Reading pages as a browser would, without one."""

import html
import re
from html.parser import HTMLParser

from django.http import HttpResponse


def fetched(client, path):
    """With a download read to its end."""
    found = client.get(path, follow=True)
    return HttpResponse(found.getvalue(), headers=found.headers) if found.streaming else found


def crawl(client, key=str):
    """Every page that links lead to from the fleet. Of addresses with the same `key`, only the first."""
    pages, waiting = {}, ["/"]
    while waiting:
        path = waiting.pop()
        if key(path) not in pages:
            pages[key(path)] = path, (page := fetched(client, path))
            waiting += map(html.unescape, re.findall(r'(?:href|hx-get)="(/(?!static)[^"#]*)', page.text))
    return dict(pages.values())


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.select, self.textarea = [], None, None

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        name, value = attributes.get("name"), attributes.get("value") or ""
        if tag == "form":
            self.forms.append({})
        elif tag == "select":
            self.select = name
        elif tag == "textarea":
            self.textarea, self.forms[-1][name] = name, ""
        elif tag == "option" and ("selected" in attributes or self.select not in self.forms[-1]):
            self.forms[-1][self.select] = value
        elif tag == "input" and attributes["type"] in ("checkbox", "radio"):
            if "checked" in attributes:
                self.forms[-1].setdefault(name, []).append(value or "on")
        elif tag == "input":
            self.forms[-1][name] = value

    def handle_data(self, text):
        if self.textarea:
            self.forms[-1][self.textarea] += text.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.textarea = None


def form_with(field, response):
    """What a browser would send for the form that has this field, left as it was shown."""
    parser = _Forms()
    parser.feed(response.text)
    return next(form for form in parser.forms if field in form)


def words_on(response):
    """Its text, on one line."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())
