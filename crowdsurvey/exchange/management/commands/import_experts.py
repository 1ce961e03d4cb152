from crowdsurvey.exchange.commands import ImportCommand


class Command(ImportCommand):
    help = "Imports media experts' picks."
    kind = "experts"
