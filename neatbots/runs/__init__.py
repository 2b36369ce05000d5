"""A run's configuration and folder: its generations, champion, inputs and provenance."""
