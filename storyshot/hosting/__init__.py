"""Where a catalog comes from: a built folder, a URL, or a dev server started for the run."""
