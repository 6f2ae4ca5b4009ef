from django.conf import settings


def mail_is_configured() -> bool:
    return bool(settings.EMAIL_HOST)
