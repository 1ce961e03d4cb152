from crowdsurvey.exchange.commands import ImportCommand


class Command(ImportCommand):
    help = "Import media experts' picks."
    kind = "experts"
