import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crowdsurvey.settings")
application = get_wsgi_application()

# Load every view before the first request, and spare the collector from scanning them ever after.
get_resolver().check()
gc.freeze()
