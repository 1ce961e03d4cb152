from importlib import import_module

from django.apps import AppConfig


class ForecastsConfig(AppConfig):
    name = "crowdsurvey.forecasts"

    def import_models(self) -> None:
        super().import_models()
        import_module("crowdsurvey.forecasts.picks")
