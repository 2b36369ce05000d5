# How each built-in bot plays, and how strong it is. A test holds each `strength` to the result of the benchmark
# `built-in-bots`, and `neatbots/api/bot_lists.py` says what it measures in each game.
league-champion:
  plays: The strongest. It dodges, circles and keeps its aim on you.
  strength: 0
  command: neatbots train --preset league-champion
humanlike-champion:
  plays: Runs as people do, and fights with a person's reactions and field of view.
  strength: 0
  command: neatbots train --preset humanlike-champion
default-champion:
  plays: Fetches a gun and charges at you. It hardly ever dodges.
  strength: 0
  command: neatbots train --preset default-champion
teams-champion:
  plays: A team that fights as the default bot does, and calls to its teammates.
  strength: 0
  command: neatbots train --preset teams-champion
ctf-champion:
  plays: A team that sprints for the flag, and fights on the run.
  strength: 0
  command: neatbots train --preset ctf-champion
gather-champion:
  plays: Four collectors and a protector, which evolved together.
  strength: 0
  command: neatbots train --preset gather-champion
ut2-champion:
  plays: "Our rebuild of UT^2, a BotPrize winner: a script that hands its fights to a network."
  strength: 0
duel-champion:
  plays: A script that finds its enemy, with a network that picks one of a few moves in a duel.
  strength: 0
dodge-champion:
  plays: A script that hunts, with an evolved table of rules for dodging.
  strength: 0
reflex-champion:
  plays: A small network that runs at whatever it sees. It cannot jump.
  strength: 0
hunter:
  plays: The usual yardstick. It collects items, chases you, and stands still to shoot when near.
  strength: 0
hunter1:
  plays: Hunter, at skill 1 of 7.
  strength: 0
hunter2:
  plays: Hunter, at skill 2 of 7.
  strength: 0
hunter3:
  plays: Hunter, at skill 3 of 7.
  strength: 0
hunter4:
  plays: Hunter, at skill 4 of 7.
  strength: 0
hunter5:
  plays: Hunter, at skill 5 of 7.
  strength: 0
hunter6:
  plays: Hunter, at skill 6 of 7.
  strength: 0
hunter7:
  plays: Hunter, at skill 7 of 7.
  strength: 0
native1:
  plays: Stands in for the game's own bots at skill 1. It hunts, but is slow and sees little.
  strength: 0
native2:
  plays: The same at skill 2, from which it circles its enemy.
  strength: 0
native3:
  plays: The same at skill 3, from which it also dodges.
  strength: 0
native4:
  plays: The same at skill 4.
  strength: 0
native5:
  plays: The same at skill 5.
  strength: 0
native6:
  plays: The same at skill 6.
  strength: 0
native7:
  plays: Stands in for the game's best bots. It circles you, dodges and seldom misses.
  strength: 0
coach:
  plays: Stands where it spawned, and fires rockets at the nearest enemy.
  strength: 0
random:
  plays: Runs, turns, jumps and fires at random.
  strength: 0
ctf-script:
  plays: A scripted team with attackers, a defender and escorts.
  strength: 0
ctf-script7:
  plays: The same team at skill 7.
  strength: 0
ctf-rush:
  plays: Every player runs for the flag, and nobody defends.
  strength: 0
ctf-fight:
  plays: Only fights, and touches a flag by chance.
  strength: 0
ctf-example:
  plays: Pogamut's example bot for capture the flag.
  strength: 0
ctf-idle:
  plays: Stands still, as a control.
  strength: 0
gather-script:
  plays: A scripted team that plays as the game's paper describes.
  strength: 0
gather-idle:
  plays: Stands still, as a control.
  strength: 0
