"""The algorithms, as plain functions: no files and no display."""
