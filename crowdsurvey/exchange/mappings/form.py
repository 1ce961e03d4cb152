"""Making a mapping by choosing among a file's own columns and codes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from crowdsurvey.exchange import cells, scales
from crowdsurvey.exchange.jobs import PERCENTAGES, PROPORTIONS
from crowdsurvey.exchange.mappings import definition, saved
from crowdsurvey.exchange.mappings.definition import PARTICIPANT_ROLES, QUALTRICS, Mapping
from crowdsurvey.exchange.mappings.guesses import guess
from crowdsurvey.exchange.mappings.outline import Column
from crowdsurvey.exchange.matching import SIDES
from crowdsurvey.exchange.models import Upload
from crowdsurvey.exchange.refusals import BadCell, Refusal, quoted
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.survey.models import share_fields

MAIN, SECOND = "columns", "participants_file"
LABELS = {
    "home": "Home team",
    "away": "Away team",
    "agreement": "Share expected to pick the same",
    "expect_home": "Share expected to pick the home team",
    "expect_draw": "Share expected to pick a draw",
    "expect_away": "Share expected to pick the away team",
}
_READERS: dict[str, Callable[[str], object]] = {
    "pick": cells.Words(SIDES, "a side"),
    "confidence": scales.confidence,
    "knowledge": scales.knowledge_label,
}


@dataclass
class Section:
    title: str
    advice: str
    fields: list[forms.BoundField] = field(default_factory=list)


class MappingForm(forms.Form):
    """Its fields for codes follow the chosen columns, so another choice asks afresh."""

    mapping: Mapping

    def __init__(self, upload: Upload, data: QueryDict | None) -> None:
        super().__init__(data)
        self._season, self._outline = upload.season, upload.outline
        self._layout = upload.outline["layout"]
        self._before = Mapping(**upload.options["mapping"])
        self._own_name = upload.options.get("mapping_name")
        self._chosen: dict[str, dict[str, Column]] = {MAIN: {}, SECOND: {}}
        self._code_fields: dict[str, tuple[str, str]] = {}
        self.sections: list[Section] = []
        self._ask_for_columns()
        chosen = self._chosen[MAIN] | self._chosen[SECOND]
        for role, meanings in definition.meanings(self._layout, self._season).items():
            if role in chosen:
                self._ask_for_codes(role, chosen[role], meanings)
        self.sections.append(Section("Save it", "Next week, choose this name beside the new file."))
        name = self._own_name or ("Qualtrics" if self._layout == QUALTRICS else "")
        self._add("name", forms.CharField(max_length=saved.LONGEST_NAME, initial=name))

    def _add(self, name: str, new: forms.Field) -> forms.BoundField:
        self.fields[name] = new
        self.sections[-1].fields.append(self[name])
        return self[name]

    def _ask_for_columns(self) -> None:
        outline, wide = self._outline, self._layout == QUALTRICS
        offered = {
            role: outline["questions" if wide and role not in PARTICIPANT_ROLES else MAIN]
            for role in definition.roles(self._layout, self._season)
            if role != "knowledge" or SECOND not in outline
        }
        advice = "Check the guesses. Columns that you do not choose are ignored."
        if wide:
            advice += " A question is found by its wording, whichever teams it names."
        self.sections.append(Section("Columns", advice))
        self._choose(MAIN, offered, definition.required_roles(self._layout))
        shares = [c for role, c in self._chosen[MAIN].items() if role in share_fields(self._season)]
        small = bool(shares) and all(column["small"] for column in shares)
        scale = forms.ChoiceField(
            label="Shares are written as",
            choices=[(PERCENTAGES, "Percentages, such as 62"), (PROPORTIONS, "Proportions: 0.62")],
            initial=self._before.shares or (PROPORTIONS if small else PERCENTAGES),
        )
        self._add("shares", scale)
        if SECOND in outline:
            advice = "With no week, a participant's knowledge holds for every week."
            self.sections.append(Section("Columns in the file of participants", advice))
            offered = dict.fromkeys(PARTICIPANT_ROLES, outline[SECOND])
            self._choose(SECOND, offered, ("participant", "knowledge"))

    def _choose(self, file: str, offered: dict[str, list[Column]], needed: tuple[str, ...]) -> None:
        before, guesses = getattr(self._before, file), guess(offered)
        for role, columns in offered.items():
            by_key = {column["key"]: column for column in columns}
            blank = "Choose one" if role in needed else "Not in the file"
            if (role, file, self._layout) == ("week", MAIN, QUALTRICS):
                blank = "None: find the week from the games"
            kept = before and (role not in before or before[role] in by_key)
            choice = forms.ChoiceField(
                label=LABELS.get(role, role.capitalize()),
                required=role in needed,
                choices=[("", blank), *((key, _described(c)) for key, c in by_key.items())],
                initial=(before if kept else guesses).get(role),
            )
            if column := by_key.get(self._add(f"{file}-{role}", choice).value()):
                self._chosen[file][role] = column

    def _ask_for_codes(self, role: str, column: Column, meanings: dict[str, str]) -> None:
        before = self._before.codes.get(role, {})
        codes = [(c, n) for c, n in column["codes"] or [] if c in before or _is_code(role, c)]
        if codes:
            advice = f"In {quoted(column['label'])}. Codes can run in any order: see your survey."
            self.sections.append(Section(f"Codes for {role}", advice))
        for code, count in codes:
            name = f"{role}:{column['key']}:{code}".replace(" ", "_")
            self._code_fields[name] = role, code
            choice = forms.ChoiceField(
                label=f"{quoted(code)}, in {counted(count, 'cell')}",
                choices=[("", "Choose its meaning"), *meanings.items()],
                initial=before.get(code),
                error_messages={"required": "Say what this code means."},
            )
            self._add(name, choice)

    def clean_name(self) -> str:
        try:
            name = saved.checked_name(self.cleaned_data["name"])
        except Refusal as refusal:
            raise ValidationError(str(refusal)) from None
        if name != self._own_name and self._season.mappings.filter(name=name).exists():
            raise ValidationError("The season already has a mapping of this name.")
        return name

    def clean(self) -> None:
        if self.errors:
            return
        # A code that nobody chose this week may be back next week.
        codes = {role: dict(listed) for role, listed in self._before.codes.items()}
        for name, (role, code) in self._code_fields.items():
            codes.setdefault(role, {})[code] = self.cleaned_data[name]
        data: dict[str, Any] = {"layout": self._layout, "codes": codes}
        for file, chosen in self._chosen.items():
            data[file] = {role: column["key"] for role, column in chosen.items()}
        # Percentages are left unsaid, so that a later file of proportions is still noticed.
        if self.cleaned_data["shares"] == PROPORTIONS:
            data["shares"] = PROPORTIONS
        try:
            self.mapping = Mapping.from_json(data, self._season)
        except Refusal as refusal:
            raise ValidationError(str(refusal)) from None


def _described(column: Column) -> str:
    return f"{column['label']} ({', '.join(column['examples']) or 'empty'})"


def _is_code(role: str, text: str) -> bool:
    try:
        _READERS[role](text)
    except BadCell:
        return True
    return cells.is_number(text)
