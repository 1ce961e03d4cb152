from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from crowdsurvey.exchange.refusals import Refusal
from crowdsurvey.feeds import polling
from crowdsurvey.feeds.models import confirmed_feeds
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Season

NFLVERSE = "https://github.com/nflverse/nflverse-data/releases/download/schedules/games.csv"


class FeedForm(forms.Form):
    url = forms.URLField(
        label="The file's address",
        max_length=1000,
        assume_scheme="https",
        help_text="A fixture file from nflverse, football-data.co.uk, openfootball or"
        " fixturedownload.com, or a spreadsheet published as CSV.",
    )


@for_admins
def feed_list(request: StaffRequest, season: Season) -> HttpResponse:
    feeds = confirmed_feeds().filter(season=season)
    suggested = NFLVERSE if season.league == "nfl" and not feeds else ""
    form = FeedForm(request.POST or None, initial={"url": suggested})
    if form.is_valid():
        try:
            if feeds.filter(url=form.cleaned_data["url"]).exists():
                raise Refusal("The season already has this feed.")
            feed = polling.propose(season, form.cleaned_data["url"], request.user.email)
        except Refusal as refusal:
            form.add_error("url", str(refusal))
        else:
            return redirect(feed.first_reading)
    context = {"season": season, "form": form, "feeds": feeds, "guided": season.setting_up}
    return render(request, "feeds/feeds.html", context)


@for_admins
@require_POST
def act(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    feed = get_object_or_404(confirmed_feeds(), season=season, pk=pk)
    if "disconnect" in request.POST:
        audit.log(season, request.user.email, f"Disconnected {feed}.")
        feed.delete()
        messages.success(request, "Disconnected. The games stay as they are.")
    else:
        polling.poll(feed)
        feed.refresh_from_db()
        if not feed.error:
            messages.success(request, "The feed was read. Any changes are in the log.")
    return redirect("feed", season.slug)
