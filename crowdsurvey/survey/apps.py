from django.apps import AppConfig
from django.db.models.signals import post_save


class SurveyConfig(AppConfig):
    name = "crowdsurvey.survey"

    def ready(self) -> None:
        from crowdsurvey.survey.crowds import add_standard_crowds

        post_save.connect(add_standard_crowds, sender="seasons.Season")
