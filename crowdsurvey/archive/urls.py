from django.urls import path

from crowdsurvey.forecasts.views import leaderboards

urlpatterns = [path("data/", leaderboards.page, name="exports")]
