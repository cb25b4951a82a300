"""The first five minutes: `init` and `doctor`."""
