"""A week's ballots, without their answers: for judging their quality."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from crowdsurvey.people.exclusions import set_exclusion
from crowdsurvey.people.weeks import choose_week
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Answer, Ballot

FILTERS = {"flagged": Q(speeder=True) | Q(straight_liner=True), "excluded": ~Q(exclusion="")}


class ExclusionForm(forms.Form):
    ballots: forms.ModelMultipleChoiceField = forms.ModelMultipleChoiceField(
        Ballot.objects.all(), error_messages={"required": "Tick at least one ballot."}
    )
    reason = forms.CharField(max_length=200, error_messages={"required": "Give a reason."})


@for_members
def ballot_list(request: StaffRequest, season: Season) -> HttpResponse:
    if request.method == "POST":
        _exclude_or_restore(request, season)
        return redirect(request.get_full_path())
    week, weeks = choose_week(season, request.GET.get("week"))
    ballots = Ballot.objects.filter(week=week)
    counts = ballots.aggregate(
        all=Count("pk"), **{k: Count("pk", filter=q) for k, q in FILTERS.items()}
    )
    show = request.GET.get("show", "")
    answers = Answer.objects.filter(ballot=OuterRef("pk")).values("ballot").annotate(n=Count("pk"))
    listed = ballots.filter(FILTERS.get(show, Q())).select_related("participant").order_by("pk")
    listed = listed.annotate(answered=Subquery(answers.values("n")))
    context = {
        "season": season,
        "weeks": weeks,
        "week": week,
        "counts": counts,
        "show": show if show in FILTERS else "",
        "page": Paginator(listed, 100).get_page(request.GET.get("page")),
    }
    return render(request, "people/ballots.html", context)


def _exclude_or_restore(request: StaffRequest, season: Season) -> None:
    form, restoring = ExclusionForm(request.POST), "restore" in request.POST
    form.fields["reason"].required = not restoring
    if not form.is_valid():
        messages.error(request, " ".join(str(e[0]) for e in form.errors.values()))
        return
    reason = "" if restoring else form.cleaned_data["reason"]
    count = set_exclusion(season, form.cleaned_data["ballots"], reason, request.user.email)
    done = "Restored" if restoring else "Excluded"
    messages.success(request, f"{done} {count} ballot{pluralize(count)}. Scores follow in seconds.")
