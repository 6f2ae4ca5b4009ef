"""Features, rankers, recall statistics and simulation. Imports no Django."""
