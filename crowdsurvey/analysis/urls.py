from django.urls import path

from crowdsurvey.forecasts.views import leaderboards

urlpatterns = [path("analysis/", leaderboards.page, name="analysis")]
