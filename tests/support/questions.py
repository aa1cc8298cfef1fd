"""Reading the prompts of assistance as a model would, and answering them by script."""

import re
from collections import defaultdict

from observability.assistance.questions.directives import DraftQuestion, PolicyQuestion
from observability.assistance.questions.sessions import SessionQuestion
from observability.assistance.questions.work import MatchQuestion, ToolQuestion

NONCOMMITTAL = {
    ToolQuestion: {"tools": [{"number": 1}]},
    MatchQuestion: {"kinds": []},
    DraftQuestion: {"directives": [{"number": 1, "kind": "do"}]},
    SessionQuestion: {"result": {}},
    PolicyQuestion: {"directives": []},
}


def items(asked, speaker):
    """The numbered items of a prompt, such as its kinds or directives."""
    found = re.findall(rf"^\[(\d+)\] {speaker}:\n((?:\| .*\n)+)", asked.user, re.MULTILINE)
    return {int(number): re.sub(r"^\| ", "", text, flags=re.MULTILINE).strip() for number, text in found}


def matching(covered, *, sure=True, title=""):
    """Answers for every kind. `covered` leads from a word in its examples to one in its directive."""

    def answer(asked):
        directives = items(asked, "directive")
        kinds = [
            {
                "number": number,
                "title": title,
                "sure": sure,
                "directives": [
                    at
                    for at, command in directives.items()
                    if any(word in examples and other in command for word, other in covered.items())
                ],
            }
            for number, examples in items(asked, "kind").items()
        ]
        return {"kinds": kinds}

    return answer


class Script:
    def __init__(self, answers):
        self.answers, self.asked = answers, defaultdict(list)

    def __call__(self, asked):
        question = next(one for one in NONCOMMITTAL if one.task in asked.system)
        self.asked[question.topic].append(asked)
        answer = self.answers.get(question.topic, NONCOMMITTAL[question])
        return answer(asked) if callable(answer) else answer
