"""The command line. Each module imports the heavy parts only when its command runs."""
