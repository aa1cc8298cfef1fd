"""Deception experiments: `lab` runs and judges them with no Django, and the rest keeps them as rows."""
