from django.urls import path

from crowdsurvey.seasons.views import fixtures, seasons, weeks

urlpatterns = [
    path("settings/", seasons.settings, name="settings"),
    path("settings/log/", seasons.log, name="log"),
    path("delete/", seasons.delete, name="delete_season"),
    path("weeks/", weeks.week_list, name="weeks"),
    path("weeks/new/", weeks.edit, name="new_week"),
    path("weeks/<int:pk>/", weeks.results, name="week"),
    path("weeks/<int:pk>/edit/", weeks.edit, name="edit_week"),
    path("weeks/<int:pk>/delete/", weeks.delete, name="delete_week"),
    path("weeks/<int:pk>/add-game/", fixtures.add, name="new_fixture"),
    path("games/<int:pk>/edit/", fixtures.edit, name="edit_fixture"),
    path("games/<int:pk>/delete/", fixtures.delete, name="delete_fixture"),
]
