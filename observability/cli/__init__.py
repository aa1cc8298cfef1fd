"""The `onmission` command."""
