from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from crowdsurvey.posts.matching import Matcher, extractor_for
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.forms.seasons import LocalTime
from crowdsurvey.seasons.models import Season, validate_year


class SentenceForm(forms.Form):
    text = forms.CharField(
        label="A post", max_length=1000, widget=forms.Textarea(attrs={"rows": 3})
    )
    at = forms.DateTimeField(
        label="Written at",
        required=False,
        widget=LocalTime,
        validators=[validate_year],
        help_text="This decides which game it is about. Empty means this moment.",
    )


@for_members
def try_one(request: StaffRequest, season: Season) -> HttpResponse:
    form = SentenceForm(request.GET or None)
    if game := season.fixtures.filter(kickoff__gt=timezone.now()).first() or season.fixtures.last():
        form.fields["text"].widget.attrs["placeholder"] = (
            f"I think {game.home} will beat {game.away}"
        )
    context = {"season": season, "form": form}
    if form.is_valid():
        text, at = form.cleaned_data["text"], form.cleaned_data["at"] or timezone.now()
        reading, matcher = extractor_for(season).read(text), Matcher(season)
        reading = reading._replace(predictions=tuple(matcher.settled(reading.predictions, at)))
        found = [(each, matcher.fixture_for(each, at)) for each in reading.predictions]
        context |= {"text": text, "reading": reading, "found": found}
    return render(request, "posts/try.html", context)
