"""Calling functions inside an installation, in a process that has its settings."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import django


def _enter(environment):
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="crowdsurvey.settings")
    django.setup()


@contextmanager
def inside(site):
    """Gives `call(function, *arguments)`. The functions import the models when they run."""
    with ProcessPoolExecutor(1, get_context("spawn"), _enter, [site.environment]) as process:
        yield lambda function, *arguments: process.submit(function, *arguments).result()
