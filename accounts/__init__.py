"""Users, first-run set-up and API tokens."""
