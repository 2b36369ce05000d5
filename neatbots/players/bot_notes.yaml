# How each built-in bot plays, and how strong it is. A test holds each `strength` to the result of the benchmark
# `built-in-bots`, and `neatbots/api/bot_lists.py` says what it measures in each game.
league-champion:
  plays: The strongest. It fetches the best guns, and dodges all the time.
  strength: 3.09
  command: neatbots train --preset league-champion
humanlike-champion:
  plays: Runs as people do, and fights with a person's reactions and field of view.
  strength: 1.88
  command: neatbots train --preset humanlike-champion
default-champion:
  plays: Fetches a good gun and aims well, but never dodges.
  strength: 2.18
  command: neatbots train --preset default-champion
teams-champion:
  plays: A team that favours the Minigun, and jumps a lot.
  strength: 1.42
  command: neatbots train --preset teams-champion
ctf-champion:
  plays: A team that sprints for the flag, and fights on the run.
  strength: 1.00
  command: neatbots train --preset ctf-champion
gather-champion:
  plays: Four collectors and a protector, which evolved together.
  strength: 0.72
  command: neatbots train --preset gather-champion
ut2-champion:
  plays: "Our rebuild of UT^2, a BotPrize winner: a script that hands its fights to a network."
  strength: 1.86
duel-champion:
  plays: A script that finds its enemy, with a network that picks one of a few moves in a duel.
  strength: 2.37
dodge-champion:
  plays: A script that hunts, with an evolved table of rules for dodging.
  strength: 1.74
reflex-champion:
  plays: A small network that runs at whatever it sees. It cannot jump.
  strength: 1.73
hunter:
  plays: The usual yardstick. It collects items, chases you, and stands still to shoot when near.
  strength: 1.01
hunter1:
  plays: Hunter, at skill 1 of 7.
  strength: 0.37
hunter2:
  plays: Hunter, at skill 2 of 7.
  strength: 0.51
hunter3:
  plays: Hunter, at skill 3 of 7.
  strength: 0.59
hunter4:
  plays: Hunter, at skill 4 of 7.
  strength: 0.82
hunter5:
  plays: Hunter, at skill 5 of 7.
  strength: 1.01
hunter6:
  plays: Hunter, at skill 6 of 7.
  strength: 1.28
hunter7:
  plays: Hunter, at skill 7 of 7.
  strength: 1.84
native1:
  plays: Stands in for the game's own bots at skill 1. It hunts, but is slow and sees little.
  strength: 0.15
native2:
  plays: The same at skill 2, from which it circles its enemy.
  strength: 0.20
native3:
  plays: The same at skill 3, from which it also dodges.
  strength: 0.29
native4:
  plays: The same at skill 4.
  strength: 0.47
native5:
  plays: The same at skill 5.
  strength: 0.85
native6:
  plays: The same at skill 6.
  strength: 1.38
native7:
  plays: Stands in for the game's best bots. It circles you, dodges and seldom misses.
  strength: 1.90
coach:
  plays: Stands where it spawned, and fires rockets at the nearest enemy.
  strength: 0.44
random:
  plays: Runs, turns, jumps and fires at random.
  strength: 0.00
ctf-script:
  plays: A scripted team with attackers, a defender and escorts.
  strength: 0.45
ctf-script7:
  plays: The same team at skill 7.
  strength: 1.00
ctf-rush:
  plays: Every player runs for the flag, and nobody defends.
  strength: 0.00
ctf-fight:
  plays: Only fights, and touches a flag by chance.
  strength: 0.00
ctf-example:
  plays: Pogamut's example bot for capture the flag.
  strength: 0.00
ctf-idle:
  plays: Stands still, as a control.
  strength: 0.00
gather-script:
  plays: A scripted team that plays as the game's paper describes.
  strength: 0.66
gather-idle:
  plays: Stands still, as a control.
  strength: 0.00
