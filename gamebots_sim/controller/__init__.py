"""The GameBots controller, which turns Orders into Commands: it steers, turns and aims for a bot."""
