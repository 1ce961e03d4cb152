from django.urls import path

from crowdsurvey.forecasts.views import leaderboards

urlpatterns = [path("posts/", leaderboards.page, name="posts")]
