"""Samplers, optimizers and shrinking over domains. They know no claims."""
