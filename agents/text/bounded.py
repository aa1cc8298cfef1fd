"""YAML and regular expressions from users, parsed so that neither can exhaust memory or time."""

from functools import lru_cache
from typing import Any

import re2
import yaml

from agents.text.limits import MAX_YAML_VALUES

# A long text counts as one value per this many characters.
_CHARACTERS_A_VALUE = 100


class _BoundedLoader(yaml.SafeLoader):
    """A safe loader that limits alias expansion: nine nested lines can stand for 400 million values."""

    def get_single_node(self) -> yaml.Node | None:
        root = super().get_single_node()
        ahead, values = [root] if root else [], 0
        while ahead:
            node = ahead.pop()
            if isinstance(node, yaml.ScalarNode):
                values += len(node.value) // _CHARACTERS_A_VALUE
            else:
                values += len(node.value)
                is_mapping = isinstance(node, yaml.MappingNode)
                ahead += [part for pair in node.value for part in pair] if is_mapping else node.value
            if values > MAX_YAML_VALUES:
                problem = f"with its aliases written out, it is over the limit of {MAX_YAML_VALUES:,} values"
                raise yaml.MarkedYAMLError(problem=problem)
        return root

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Refuse a repeated key. PyYAML keeps the last, so a second `rules:` would drop the first."""
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"“{key.value}” is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> Any:
    """Compile a pattern with RE2, so that it cannot take long. Raises ValueError with the cause."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(
            f"the pattern cannot be used ({cause}). Look-arounds and back-references are not supported."
        ) from None


def read_yaml(text: str) -> Any:
    """Parse YAML. Raises ValueError, whose message starts with “not valid YAML”."""
    try:
        return _BoundedLoader(text).get_single_data()
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Put that text in single quotes." if "escape" in str(error.problem) else ""
        raise ValueError(f"not valid YAML{line}: {error.problem}.{hint}") from None
    except (yaml.YAMLError, RecursionError, ValueError):
        raise ValueError("not valid YAML.") from None
