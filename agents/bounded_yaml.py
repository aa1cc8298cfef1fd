"""YAML whose aliases cannot make it huge."""

import yaml

from agents.limits import MAX_YAML_VALUES

# A long text counts as one value for each so many characters.
_CHARACTERS_A_VALUE = 100


class BoundedLoader(yaml.SafeLoader):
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
