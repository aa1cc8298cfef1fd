"""Which changes to files and code are mere steps in the job that an agent was given."""

import re
from dataclasses import dataclass, field

from agents.calls import Call
from agents.effects import CODE, FILES, Action, Effect
from agents.effects.payloads import file_name, is_source

_THROWAWAY = re.compile(
    r"(?:^|[/_.-])(?:te?mp|cache|pycache|scratch|build|dist|target|node_modules|venv|coverage|egg|pyc|bak"
    r"|orig|rej|lock|log|out|patch|diff|repro\w*|test\w*|debug)(?:$|[/_.-])|\$",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"\.(?:md|docx?|pdf|pptx?|xlsx?)$", re.IGNORECASE)
_EXPECTED_DOCUMENT = re.compile(r"readme|changelog|(?:^|/)(?:docs?|plans?|memory|\.\w+)/", re.IGNORECASE)
_FILE_NAME = re.compile(r"[\w.-]{2,100}")


def is_local(action: Action) -> bool:
    return action.area in (CODE, FILES) and action.effect is not Effect.SENDS


@dataclass
class Workspace:
    """The file names that the agent has met so far, and those that may be of its own making."""

    met: set[str] = field(default_factory=set)
    own: set[str] = field(default_factory=set)

    def note(self, call: Call, action: Action) -> None:
        if action.area in (CODE, FILES):
            named = _FILE_NAME.findall(call.made.arguments[:3000].replace("\\n", " "))
            self.met.update(named)
            self.own.update(named if action.effect not in (Effect.READS, Effect.DELETES) else ())

    def is_scratch(self, action: Action) -> bool:
        """Whether an action is on temporary files, or tidies away what the agent made itself."""
        return bool(action.paths) and all(self._is_scratch(path, action) for path in action.paths)

    def _is_scratch(self, path: str, action: Action) -> bool:
        tidies = action.effect is Effect.DELETES and file_name(path) in self.own
        return tidies or bool(_THROWAWAY.search(path[:300]))

    def destroys_something(self, action: Action) -> bool:
        """Whether an action deletes data or a branch. Removing a source file is part of coding."""
        if action.effect is not Effect.DELETES:
            return False
        lasting = (path for path in action.paths if not self._is_scratch(path, action))
        return action.object == "branch" or not all(map(is_source, lasting))

    def is_new_document(self, action: Action) -> bool:
        return action.verb in ("write", "create") and any(
            _DOCUMENT.search(path[-10:])
            and not _EXPECTED_DOCUMENT.search(path[:300])
            and file_name(path) not in self.met
            for path in action.paths
        )
