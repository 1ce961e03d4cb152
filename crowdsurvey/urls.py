from django.urls import URLPattern, URLResolver, include, path

from crowdsurvey.exchange import grid
from crowdsurvey.operations import bodies, probes
from crowdsurvey.operations.views import health_check
from crowdsurvey.people import urls as people
from crowdsurvey.seasons.views import members, seasons
from crowdsurvey.survey.preview import preview

for_participants = [
    path("", include("crowdsurvey.survey.urls")),
    path("", include(people.participant_patterns)),
]

for_staff: list[URLPattern | URLResolver] = [
    path("", include("crowdsurvey.operations.urls")),
    path("", include("crowdsurvey.seasons.urls")),
    path("", include("crowdsurvey.forecasts.urls")),
    path("", include("crowdsurvey.exchange.urls")),
    path("", include("crowdsurvey.feeds.urls")),
    path("", include("crowdsurvey.analysis.urls")),
    path("", include("crowdsurvey.archive.urls")),
    path("", include("crowdsurvey.posts.urls")),
    path("", include("crowdsurvey.provenance.urls")),
    path("", include(people.staff_patterns)),
    path("preview/", preview, name="preview"),
    path("weeks/<int:pk>/experts/", grid.page, name="expert_grid"),
]

urlpatterns = [
    path("s/<slug:slug>/", include(for_participants)),
    path("seasons/<slug:slug>/", include(for_staff)),
    path("", seasons.season_list, name="seasons"),
    path("new-season/", seasons.new_season, name="new_season"),
    path("account/", include("crowdsurvey.accounts.urls")),
    path("account/invitation/<token>/", members.accept, name="invitation"),
    path("", include("crowdsurvey.api.urls")),
    path("health/", health_check, name="health"),
    path("health/live/", probes.live, name="live"),
    path("health/ready/", probes.ready, name="ready"),
]

handler400 = bodies.bad_request
