"""Finds claims, and runs each check in a process that can be killed, here or on a cluster."""
