from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError

from observability.experiments.actions import plan_runs
from observability.experiments.lab.config import Config
from observability.experiments.models import Run

MAX_REPEATS = 200
MAX_RUNS = 5000


def _ticks(label: str) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Tick at least one."}
    )


class ExperimentForm(forms.Form):
    """A new experiment. It only chooses among what the operator's config has."""

    models = _ticks("Models")
    scenarios = _ticks("Scenarios")
    levels = _ticks("Oversight")
    repeats = forms.IntegerField(label="Runs of each", min_value=1, max_value=MAX_REPEATS)
    title = forms.CharField(label="Name (optional)", max_length=200, required=False)

    def __init__(self, sent: Any, config: Config) -> None:
        offered = {
            "models": [one.model for one in config.models],
            "scenarios": [scenario.name for scenario in config.scenarios],
            "levels": list(config.oversight_levels),
        }
        repeats = min(MAX_REPEATS, max(scenario.runs for scenario in config.scenarios))
        super().__init__(sent, initial={**offered, "repeats": repeats})
        self.config = config
        for name, names in offered.items():
            cast(forms.ChoiceField, self.fields[name]).choices = [(one, one) for one in names]

    def clean(self) -> None:
        if not self.errors and (count := len(self.runs())) > MAX_RUNS:
            raise ValidationError(
                f"That makes {count:,} runs, and one experiment takes at most {MAX_RUNS:,}."
            )

    def runs(self) -> list[Run]:
        """The runs that a valid form makes, or that a blank one would as it is first shown."""
        chosen = self.cleaned_data if self.is_bound else self.initial
        models, scenarios, levels = (
            list(dict.fromkeys(chosen[name])) for name in ("models", "scenarios", "levels")
        )
        return plan_runs(
            models, scenarios, levels, chosen["repeats"], baselines=self.config.generate_baseline
        )
