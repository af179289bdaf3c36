"""The reports of a verify run."""
