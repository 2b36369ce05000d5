"""Bringing a real level in: importing, scanning, saving and drawing maps."""
