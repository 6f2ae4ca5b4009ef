"""Commands that measure Citesift. Run one as `python -m benchmarks.NAME`."""
