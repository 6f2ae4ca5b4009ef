"""Fit the recall forecast and measure the four recall statements."""
