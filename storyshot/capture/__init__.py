"""Browsers, pages, modes and settling: a planned shot in, an image out."""
