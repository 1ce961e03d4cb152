from importlib import import_module

from django.apps import AppConfig


class PostsConfig(AppConfig):
    name = "crowdsurvey.posts"

    def ready(self) -> None:
        import_module("crowdsurvey.posts.methods")  # Which registers them.
