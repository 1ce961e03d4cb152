from django.urls import path

from crowdsurvey.people.views import ballots, bonuses, contacts, crowds, personal, public

participant_patterns = [
    path("me/", personal.my_picks, name="my_picks"),
    path("me/settings/", personal.my_data, name="my_data"),
    path("me/data.json", personal.download, name="download_my_data"),
    path("me/erase/", personal.erase, name="erase_me"),
    path("unsubscribe/<token>/", public.unsubscribe, name="unsubscribe"),
    path("standings/", public.standings, name="standings"),
    path("deadlines.ics", public.calendar, name="calendar"),
]

staff_patterns = [
    path("people/", ballots.ballot_list, name="ballots"),
    path("people/crowds/", crowds.crowd_list, name="crowds"),
    path("people/crowds/<int:pk>/delete/", crowds.delete, name="delete_crowd"),
    path("people/contacts/", contacts.contact_list, name="contacts"),
    path("people/contacts/<int:pk>/erase/", contacts.erase, name="erase_participant"),
    path("people/contacts/<int:pk>/nickname/", contacts.clear_nickname, name="clear_nickname"),
    path("people/bonuses/", bonuses.bonus_file, name="bonuses"),
]
