"""Settings for both sizes of installation. docs/deployment.md lists the environment variables."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from crowdsurvey import home

env = environ.Env()
PACKAGE = Path(__file__).parent

DEMO: bool = env.bool("CROWDSURVEY_DEMO", False)
HOME = home.prepare(Path(env.str("CROWDSURVEY_HOME", "") or user_data_path("crowdsurvey")))
if DEMO:
    HOME = home.prepare(HOME / "demo")


def real(name: str) -> str:
    """A variable that belongs to the real installation, and that the demo must never use."""
    # Not `env`, which takes a secret that starts with $ for another variable's name.
    return "" if DEMO else os.environ.get(name, "")


def service(name: str) -> str:
    """An address that may hold a password. Misread, that would be quoted in errors as the host."""
    url = real(name)
    try:
        server = urlsplit(url).netloc
        if server and "@" in url and "@" not in server:
            raise ValueError
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} cannot be read. In its password, write / ? # [ ] as %2F %3F %23 %5B %5D."
        ) from None
    return url


SECRET_KEY = real("CROWDSURVEY_SECRET_KEY") or home.secret_key(HOME)
DEBUG = False
ALLOW_PRIVATE_FEEDS: bool = env.bool("CROWDSURVEY_ALLOW_PRIVATE_FEEDS", False)

# The public address

CONFIGURED_URL = real("CROWDSURVEY_URL").rstrip("/")
# `serve` tells its processes where it listens.
PUBLIC_URL: str = CONFIGURED_URL or env.str("CROWDSURVEY_LOCAL_URL", "http://127.0.0.1:8000")
_public = urlsplit(PUBLIC_URL)
if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
    raise ImproperlyConfigured(
        f"CROWDSURVEY_URL must look like https://picks.example.org, with no path, not {PUBLIC_URL}"
    )
ALLOWED_HOSTS = [_public.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
HTTPS = _public.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^health/"]  # Probes do not come through the proxy.
# These ask for HSTS on every name below ours, and for its entry in browsers' preload list. Both
# bind other sites of the operator's, and take months to undo, so they are not ours to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
_proxies = real("CROWDSURVEY_PROXIES") or ("127.0.0.1,::1" if HTTPS else "")
try:
    PROXIES = [ip_network(each) for each in _proxies.replace(",", " ").split()]
except ValueError as error:
    raise ImproperlyConfigured(
        f"CROWDSURVEY_PROXIES must list addresses or networks, as in 10.0.0.0/8: {error}."
    ) from None
# Cookies ignore ports, so the demo would otherwise sign a local installation's admin out.
COOKIE_PREFIX = "demo_" if DEMO else ""
SESSION_COOKIE_NAME = f"{COOKIE_PREFIX}sessionid"

# Django

INSTALLED_APPS = [
    "crowdsurvey.mail",
    "crowdsurvey.accounts",
    "crowdsurvey.seasons",
    "crowdsurvey.survey",
    "crowdsurvey.forecasts",
    "crowdsurvey.exchange",
    "crowdsurvey.feeds",
    "crowdsurvey.people",
    "crowdsurvey.provenance",
    "crowdsurvey.posts",
    "crowdsurvey.analysis",
    "crowdsurvey.archive",
    "crowdsurvey.api",
    "crowdsurvey.operations",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "crowdsurvey.middleware.content_security_policy",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "crowdsurvey.outages.CalmPage",
]
ROOT_URLCONF = "crowdsurvey.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "crowdsurvey.rendering.FormRenderer"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # The experts' grid has a field for each pick.
FILE_UPLOAD_HANDLERS = [
    "crowdsurvey.operations.bodies.UploadLimit",
    *global_settings.FILE_UPLOAD_HANDLERS,
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
# Served straight from the package, so an installation has no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = env.str("CROWDSURVEY_LANGUAGE", "en")
LOCALE_PATHS = [HOME / home.LOCALE]

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "seasons"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "crowdsurvey.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["crowdsurvey.api.authentication.BearerToken"],
    "DEFAULT_PARSER_CLASSES": ["crowdsurvey.api.parsing.ShallowJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "crowdsurvey.api.schema.Schema",
    "EXCEPTION_HANDLER": "crowdsurvey.api.errors.handle",
    "NON_FIELD_ERRORS_KEY": "__all__",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "crowdsurvey",
    "VERSION": "1",
    "POSTPROCESSING_HOOKS": [],
}

# Database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = {
    "ENGINE": "crowdsurvey.sqlite",
    "NAME": home.private_file(HOME / "crowdsurvey.sqlite3"),
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
if service("DATABASE_URL"):
    _database = env.db_url("DATABASE_URL")
    if _database.get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://, or be unset.")
    # Prepared statements spare the server from planning the form's few queries again and again.
    _prepared = {"server_side_binding": True, "prepare_threshold": 5}
    _database["ENGINE"] = "crowdsurvey.postgresql"
    _database["OPTIONS"] = _prepared | _database.get("OPTIONS", {})
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

# Mail

MAIL_IS_SET_UP = bool(service("EMAIL_URL"))
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = home.prepare(HOME / "outbox")
EMAIL_TIMEOUT = 20
if MAIL_IS_SET_UP:
    _mail = env.email_url("EMAIL_URL")
    if "smtp" not in _mail.get("EMAIL_BACKEND", ""):
        raise ImproperlyConfigured("EMAIL_URL must start with smtp://, smtp+tls:// or smtp+ssl://.")
    globals().update(_mail)
DEFAULT_FROM_EMAIL = real("EMAIL_FROM") or f"crowdsurvey@{_public.hostname}"
PASSWORD_RESET_TIMEOUT = 2 * 3600

# Celery

SWEEP_SECONDS = 3
CELERY_BROKER_URL = service("REDIS_URL") or "filesystem://localhost"
if not real("REDIS_URL"):
    _queue = str(home.prepare(HOME / "queue"))
    CELERY_BROKER_TRANSPORT = "crowdsurvey.file_queue:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": _queue,
        "data_folder_out": _queue,
        "control_folder": _queue,
        "polling_interval": 0.25,
    }
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# The one schedule is fixed, so beat needs no file that a crash could corrupt.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "crowdsurvey.operations.tasks.sweep",
        "schedule": SWEEP_SECONDS,
        "options": {"expires": 60},
    }
}
