"""A whole review as one zip. docs/archive-format.md describes it."""
