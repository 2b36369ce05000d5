"""The GameBots controller: the part of the server that steers, turns and aims for a bot.

A bot sends an Order about four times a second, such as "run to this place and shoot at that player". The controller
turns it into a Command for each step of the physics. Start with `obeying.py`.
"""
