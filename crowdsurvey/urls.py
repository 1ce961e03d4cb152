from django.urls import include, path

from crowdsurvey.seasons.views import seasons

urlpatterns = [
    path("s/<slug:slug>/", include("crowdsurvey.survey.urls")),
    path("", seasons.season_list, name="seasons"),
    path("new-season/", seasons.new_season, name="new_season"),
    path("account/", include("crowdsurvey.accounts.urls")),
    path("seasons/<slug:slug>/", include("crowdsurvey.operations.urls")),
    path("seasons/<slug:slug>/", include("crowdsurvey.seasons.urls")),
    path("seasons/<slug:slug>/", include("crowdsurvey.forecasts.urls")),
    path("seasons/<slug:slug>/", include("crowdsurvey.exchange.urls")),
]
