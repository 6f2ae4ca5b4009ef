"""Settings for both ways of running. docs/admin/configuration.md lists the environment variables."""

import gc
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from platformdirs import user_data_path

from citesift import environment as env
from citesift.secret_key import kept_secret_key
from models_ml.catalog import DEFAULT_ENCODER

# By default Python looks for garbage at every 700th new object, which takes a tenth of an import's time.
gc.set_threshold(10_000)

CITESIFT_HOME = Path(env.text("CITESIFT_HOME") or user_data_path("citesift", appauthor=False))
CITESIFT_HOME = CITESIFT_HOME.expanduser().resolve()
CITESIFT_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
CITESIFT_UPLOADS = CITESIFT_HOME / "uploads"
CITESIFT_BACKUPS = CITESIFT_HOME / "backups"
CITESIFT_PRETRAINED = CITESIFT_HOME / "pretrained"
CITESIFT_DERIVED = CITESIFT_HOME / "derived"
CITESIFT_VECTOR_CACHE = CITESIFT_DERIVED / "encoders"
CITESIFT_SECRET_KEY_FILE = CITESIFT_HOME / "secret-key"
CITESIFT_ENCODER = env.text("CITESIFT_ENCODER", DEFAULT_ENCODER)
CITESIFT_JOB_LEASE_SECONDS = env.parsed("CITESIFT_JOB_LEASE_SECONDS", float, 30.0, "a number")
CITESIFT_CELERY_APP = "citesift.celery.app"

CITESIFT_LLM_URL = env.parsed("CITESIFT_LLM_URL", env.service_address, "", "like http://localhost:11434/v1")
CITESIFT_LLM_MODEL = env.text("CITESIFT_LLM_MODEL")
CITESIFT_LLM_KEY = env.parsed("CITESIFT_LLM_KEY", env.header_value, "", "one line of ASCII")
CITESIFT_LLM_TOKENS = env.parsed("CITESIFT_LLM_TOKENS", int, 20_000_000, "a whole number")
CITESIFT_LLM_TIMEOUT = env.parsed("CITESIFT_LLM_TIMEOUT", float, 180.0, "a number")
CITESIFT_LLM_OPTIONS = env.parsed(
    "CITESIFT_LLM_OPTIONS", env.json_object, {"temperature": 0}, "a JSON object"
)
if CITESIFT_LLM_URL and not CITESIFT_LLM_MODEL:
    raise ImproperlyConfigured("CITESIFT_LLM_URL needs CITESIFT_LLM_MODEL, the name of the model to ask.")

SECRET_KEY = kept_secret_key(CITESIFT_SECRET_KEY_FILE)
DEBUG = False

CITESIFT_URL = env.parsed("CITESIFT_URL", env.origin, "", "an address with no path, like https://example.org")
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
if CITESIFT_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(CITESIFT_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [CITESIFT_URL]
if CITESIFT_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(CITESIFT_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, bind other sites of the domain: its owner decides those.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "citesift",
    "common",
    "accounts",
    "jobs",
    "reviews",
    "screening",
    "lookups",
    "reports",
    "administration",
    "manual",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_guid",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django_guid.middleware.guid_middleware",
    "citesift.monitoring.requests.record_requests",
    "django.middleware.security.SecurityMiddleware",
    "citesift.uploads.refuse_large_bodies",
    "citesift.outages.OutageMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "accounts.sessions.AuthenticationMiddleware",
    "accounts.time_zones.in_own_zone",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "citesift.urls"
WSGI_APPLICATION = "citesift.wsgi.application"
# Each part of the screening app keeps its own templates and scripts, where Django does not look by itself.
_screening = Path(__file__).parent.parent / "screening"
STATICFILES_DIRS = sorted(_screening.glob("*/static"))
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": sorted(_screening.glob("*/templates")),
        "OPTIONS": {
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    ["common.loaders.FolderLoader", "common.loaders.AppLoader"],
                )
            ],
            "builtins": [
                "accounts.templatetags.form_keys",
                "common.templatetags.components",
                "common.templatetags.figures",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
            "libraries": {
                "assessments": "screening.assessing.reasons",
                "full_texts": "screening.full_text.tags",
                "menu": "screening.overview.menu",
            },
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

FILE_UPLOAD_TEMP_DIR = CITESIFT_HOME / "incoming"
FILE_UPLOAD_TEMP_DIR.mkdir(exist_ok=True)
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

_database: Any = env.parsed("DATABASE_URL", dj_database_url.parse, None, "like postgresql://USER@HOST/NAME")
_database = _database or {"ENGINE": "django.db.backends.sqlite3", "NAME": CITESIFT_HOME / "citesift.sqlite3"}
if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["CONN_MAX_AGE"] = None
    _database["OPTIONS"] = {
        # A deferred transaction that later writes fails at once as "locked"; this one waits its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    env.require_team_extra("DATABASE_URL", "psycopg")
    _database |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    _database["OPTIONS"] = {"connect_timeout": 10, "prepare_threshold": 2, **_database.get("OPTIONS", {})}
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env.text("REDIS_URL")
if REDIS_URL:
    env.require_team_extra("REDIS_URL", "celery", "redis")

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
SESSION_ENGINE = "accounts.sessions"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_SESSION_REMEMBER = True
# An address only receives reset links. Nobody is known by it, so it is neither verified nor unique.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_UNIQUE_EMAIL = False
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
# Limits go by account, never by network address: a whole campus may share one.
ACCOUNT_RATE_LIMITS = {
    "login_failed": "10/5m/key",
    "reset_password": "3/10m/key",
    **dict.fromkeys(["login", "signup", "reset_password_from_key"]),
}
# The limits are counted in the database, which all web processes share and which outlives Redis.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_throttle",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

CITESIFT_OIDC_URL = env.text("CITESIFT_OIDC_URL").rstrip("/")
CITESIFT_OIDC_NAME = env.text("CITESIFT_OIDC_NAME", "your institution")
CITESIFT_OIDC_SIGNUP = env.choice("CITESIFT_OIDC_SIGNUP", "invited", "anyone")
if CITESIFT_OIDC_URL:
    env.require_team_extra("CITESIFT_OIDC_URL", "cryptography", "jwt", "requests")
    INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_ADAPTER = "accounts.oidc.InstitutionAdapter"
    _provider = {
        "provider_id": "institution",
        "name": CITESIFT_OIDC_NAME,
        "client_id": env.text("CITESIFT_OIDC_CLIENT_ID"),
        "secret": env.text("CITESIFT_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": CITESIFT_OIDC_URL, "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

_services = ("pubmed", "europepmc", "openalex", "crossref", "unpaywall")
CITESIFT_LOOKUPS = env.some_of("CITESIFT_LOOKUPS", "all", *_services)
CITESIFT_LOOKUP_EMAIL = env.text("CITESIFT_LOOKUP_EMAIL")
CITESIFT_LOOKUP_KEYS = {
    "pubmed": env.text("CITESIFT_NCBI_KEY"),
    "openalex": env.text("CITESIFT_OPENALEX_KEY"),
}
CITESIFT_LOOKUP_ADDRESSES = {
    name: address for name in _services if (address := env.text(f"CITESIFT_{name.upper()}_URL"))
}

EMAIL_HOST = env.text("CITESIFT_MAIL_HOST")
EMAIL_PORT = env.parsed("CITESIFT_MAIL_PORT", int, 587, "a number")
EMAIL_HOST_USER = env.text("CITESIFT_MAIL_USER")
EMAIL_HOST_PASSWORD = env.text("CITESIFT_MAIL_PASSWORD")
_mail_security = env.choice("CITESIFT_MAIL_SECURITY", "starttls", "tls", "none")
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail_security == "starttls", _mail_security == "tls"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("CITESIFT_MAIL_FROM", f"citesift@{ALLOWED_HOSTS[-1]}")

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

STATIC_URL = "/static/"
# Served straight from the packages, so that no install needs a collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = r"\.woff2$"  # so that text never waits for its font to be checked
TIME_ZONE = env.parsed("CITESIFT_TIME_ZONE", lambda name: ZoneInfo(name).key, "UTC", "like Europe/Berlin")
USE_I18N = False

CITESIFT_METRICS_TOKEN = env.parsed("CITESIFT_METRICS_TOKEN", env.header_value, "", "one line of ASCII")
# Or each scrape would count the requests of whichever process happened to answer it.
if CITESIFT_METRICS_TOKEN and env.text("SERVER_SOFTWARE").startswith("gunicorn"):
    _counts = env.text("PROMETHEUS_MULTIPROC_DIR")
    if not (_counts and Path(_counts).is_dir()):
        raise ImproperlyConfigured(
            "With gunicorn, CITESIFT_METRICS_TOKEN needs PROMETHEUS_MULTIPROC_DIR: an empty folder, "
            "where its processes share their counts."
        )

DJANGO_GUID = {"GUID_HEADER_NAME": "X-Request-ID", "EXPOSE_HEADER": False}
_log_level = env.choice("CITESIFT_LOG_LEVEL", "warning", "info").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "citesift.monitoring.logs.LineFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": _log_level} for name in ("citesift", "jobs")},
        **{name: {"level": "ERROR"} for name in ("django.request", "django_guid", "waitress.queue")},
    },
}
