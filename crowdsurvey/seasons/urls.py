from django.urls import path

from crowdsurvey.seasons.forms.seasons import ConsentForm, ProtocolForm, SeasonForm, WayInForm
from crowdsurvey.seasons.views import fixtures, members, seasons, settings, teams, weeks

WAY_IN = {"form_class": WayInForm, "title": "Who takes part", "then": "protocol"}
PROTOCOL = {"form_class": ProtocolForm, "title": "Protocol", "then": "consent"}
CONSENT = {"form_class": ConsentForm, "title": "Consent", "then": "share"}

urlpatterns = [
    path("settings/", settings.section, {"form_class": SeasonForm, "title": "Season"}, "settings"),
    path("settings/way-in/", settings.section, WAY_IN, "way_in"),
    path("settings/protocol/", settings.section, PROTOCOL, "protocol"),
    path("settings/consent/", settings.section, CONSENT, "consent"),
    path("settings/teams/", teams.team_list, name="teams"),
    path("settings/teams/<int:pk>/", teams.edit, name="edit_team"),
    path("settings/teams/<int:pk>/merge/", teams.merge, name="merge_team"),
    path("settings/staff/", members.member_list, name="members"),
    path("settings/staff/<int:pk>/", members.change_role, name="change_role"),
    path("settings/staff/invitations/<int:pk>/", members.withdraw, name="withdraw_invitation"),
    path("settings/log/", settings.log, name="log"),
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
