from crowdsurvey.exchange.commands import ImportCommand


class Command(ImportCommand):
    help = "Import the teams' Elo ratings at the season's start."
    kind = "ratings"
