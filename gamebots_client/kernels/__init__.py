"""What all compiled code shares: the decorators, records, vectors and random numbers."""
