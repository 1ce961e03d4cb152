from typing import Any

from django import forms

from crowdsurvey.seasons.models import Team
from crowdsurvey.seasons.teams import TeamIndex, is_team_name, name_key


class Lines(forms.CharField):
    """A list, typed one item a line."""

    widget = forms.Textarea(attrs={"rows": 6})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = (line.strip() for line in super().clean(value).splitlines())
        return list(dict.fromkeys(filter(None, lines)))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(self.prepare_value(initial or []).splitlines() != (data or "").splitlines())


class TeamForm(forms.ModelForm):
    aliases = Lines(
        label="Other names",
        required=False,
        max_length=5000,
        help_text="One a line. Files and feeds may use any of them, in any letter case.",
    )

    class Meta:
        model = Team
        fields = ["name", "aliases"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.others = TeamIndex(self.instance.season.teams.exclude(pk=self.instance.pk))

    def _check(self, name: str) -> str:
        if not is_team_name(name):
            raise forms.ValidationError(f"“{name}” cannot be a team's name.")
        if other := self.others.find(name):
            raise forms.ValidationError(f"“{name}” already means {other}. To join them, merge.")
        return name

    def clean_name(self) -> str:
        return self._check(self.cleaned_data["name"])

    def clean_aliases(self) -> list[str]:
        aliases = [self._check(alias) for alias in self.cleaned_data["aliases"]]
        # Feeds go on using the old name, and would otherwise bring it back as a new team.
        old, names = self.instance.name, [self.cleaned_data.get("name", ""), *aliases]
        if name_key(old) not in map(name_key, names):
            aliases.append(old)
            self.changed_data.append("aliases")
        return aliases


class MergeForm(forms.Form):
    into: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="It is the same team as", empty_label="Choose a team"
    )

    def __init__(self, team: Team, data: Any) -> None:
        super().__init__(data)
        self.fields["into"].queryset = team.season.teams.exclude(pk=team.pk)  # type: ignore[attr-defined]
