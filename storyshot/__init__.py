"""Visual tests for Storybook, Ladle and Histoire."""
