from crowdsurvey.seasons.models import Season

GAMES = """week,kickoff,home,away
1,2041-01-15 15:30,1. FC Köln,Bayern München
1,2041-01-15 15:30,Borussia Dortmund,Borussia Mönchengladbach
"""


def test_a_pick_needs_only_enough_of_a_name_to_tell_the_weeks_teams_apart(load, admin):
    load("fixtures", GAMES)
    url = f"{Season.objects.get().weeks.get().get_absolute_url()}experts/"
    layout = admin.get(url).context["layout"]
    refused = admin.post(url, {"layout": layout, "cell": ["Kicker", "1", "Borussia"]}).text
    assert "“1” is neither" in refused
    assert "“Borussia” is neither" in refused
    page = admin.post(url, {"layout": layout, "cell": ["Kicker", "gladbach", "Koln"]}, follow=True)
    assert page.context["grid"].stored() == [["Kicker", "1. FC Köln", "Borussia Mönchengladbach"]]
