"""Searches for certificates. Nothing here is trusted."""
