"""Durable background jobs: a database row with a lease, progress and an error."""
