"""What users keep: run folders, generations and bot files."""
