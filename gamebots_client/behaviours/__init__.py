"""What scripted bots and sensors share: following paths, choosing goals and judging threats, from percepts alone."""
