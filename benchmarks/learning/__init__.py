"""How well the bots that neatbots trains can play."""
