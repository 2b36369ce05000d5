"""Release 0.1.0 had `neatbots.evaluation` under this name."""
