"""Benchmarks. Each module at this level is a command: `python -m benchmarks.NAME --help`."""
