"""From takes to a status."""
