"""What is kept of play: replays, demonstrations for imitation, and people's traces, clips and votes."""
