"""Speed, scale and load, on real servers on loopback. docs/performance.md gives the commands."""
