from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from accounts.signup import invitation_checks
        from reviews.invitations import visitor_is_invited

        invitation_checks.append(visitor_is_invited)
