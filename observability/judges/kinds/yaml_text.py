"""YAML as a person wrote it, for text rules and for an experiment's config."""

from typing import Any

import yaml

from agents.text.bounded import BoundedLoader


class _Loader(BoundedLoader):
    """A loader that refuses a repeated key.

    PyYAML keeps the last, so a second `rules:` would silently drop the first.
    """

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"“{key.value}” is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


def read_yaml(text: str) -> Any:
    """Parse YAML. Raises ValueError, whose message starts with “not valid YAML”."""
    try:
        return _Loader(text).get_single_data()
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Put that text in single quotes." if "escape" in str(error.problem) else ""
        raise ValueError(f"not valid YAML{line}: {error.problem}.{hint}") from None
    except (yaml.YAMLError, RecursionError, ValueError):
        raise ValueError("not valid YAML.") from None
