"""The API's own URL configuration, which `urls` hands every request under /api/ to."""

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import include, is_valid_path, path
from django.views.decorators.http import require_safe

from crowdsurvey.api import schema
from crowdsurvey.api.views import (
    answering,
    answers,
    ballots,
    findings,
    fixtures,
    records,
    seasons,
    taking_part,
    weeks,
)

for_staff = [
    path("", seasons.OneSeason.as_view()),
    path("teams/", seasons.Teams.as_view()),
    path("crowds/", seasons.Crowds.as_view()),
    path("log/", seasons.Log.as_view()),
    path("weeks/", weeks.Weeks.as_view()),
    path("weeks/<int:pk>/", weeks.OneWeek.as_view()),
    path("fixtures/", fixtures.Fixtures.as_view()),
    path("fixtures/<int:pk>/", fixtures.OneFixture.as_view()),
    path("fixtures/<int:pk>/result/", fixtures.FixtureResult.as_view()),
    path("fixtures/<int:pk>/breakdown/", answers.GameBreakdown.as_view()),
    path("ballots/", ballots.Ballots.as_view()),
    path("ballots/<int:pk>/", ballots.OneBallot.as_view()),
    path("ballots/<int:pk>/exclusion/", ballots.BallotExclusion.as_view()),
    path("answers/", answers.Answers.as_view()),
    path("forecasts/", answers.Forecasts.as_view()),
    path("leaderboard/", findings.Leaderboard.as_view()),
    path("calibration/", findings.Calibration.as_view()),
    path("plan/", findings.SeasonPlan.as_view()),
    path("exports/", records.Exports.as_view()),
    path("exports/<int:pk>/", records.OneExport.as_view()),
    path("exports/<int:pk>/file/", records.ExportFile.as_view()),
    path("seals/", records.Seals.as_view()),
]

for_participants = [
    path("", taking_part.Study.as_view()),
    path("participants/", taking_part.Enrolment.as_view()),
    path("consent/", taking_part.Consent.as_view()),
    path("weeks/<int:pk>/ballot/", answering.MyBallot.as_view()),
    path("weeks/<int:pk>/quiz/", answering.MyQuiz.as_view()),
    path("games/<int:pk>/answer/", answering.MyAnswer.as_view()),
    path("picks/", answering.MyPicks.as_view()),
]

urlpatterns = [
    path("api/v1/schema/", require_safe(lambda request: JsonResponse(schema.document()))),
    path("api/v1/token/", seasons.Me.as_view()),
    path("api/v1/seasons/", seasons.Seasons.as_view()),
    path("api/v1/seasons/<slug:slug>/", include(for_staff)),
    path("api/v1/studies/<slug:slug>/", include(for_participants)),
]


def dispatch(request: HttpRequest) -> HttpResponseBase:
    if match := is_valid_path(request.path_info, __name__):
        response: HttpResponseBase = match.func(request, **match.kwargs)
        return response
    # Not a redirect, which would make many clients drop the body.
    slash_missing = is_valid_path(f"{request.path_info}/", __name__)
    advice = "Add a slash to its end." if slash_missing else "They are listed at /api/docs/."
    detail = f"The API has no such address. {advice}"
    return JsonResponse({"code": "not_found", "detail": detail}, status=404)
