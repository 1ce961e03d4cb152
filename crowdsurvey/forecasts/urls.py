from django.urls import path

from crowdsurvey.forecasts.views import games, leaderboards

urlpatterns = [
    path("leaderboard/", leaderboards.page, name="leaderboard"),
    path("leaderboard/race.svg", leaderboards.race_chart, name="race_chart"),
    path("leaderboard/<int:pk>/", leaderboards.page, name="week_leaderboard"),
    path("games/<int:pk>/", games.page, name="game"),
    path("games/<int:pk>/<slug:crowd>/<slug:panel>.svg", games.chart, name="game_chart"),
]
