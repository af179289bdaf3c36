"""Noise sensitivity."""
