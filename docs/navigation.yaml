# The site's sidebar: each caption with its pages, in order. Every page but index.md must be here, or the build fails.
# A page that is followed by a list has those pages folded under it.
Getting started:
  - quick-start.md

Tutorials:
  - tutorials/evolve-a-bot.md
  - tutorials/write-a-bot.md
  - tutorials/write-a-team.md

How-to guides:
  # The three main uses come first.
  - how-to/train-for-a-server.md
  - how-to/test-in-ci.md
  - how-to/resume-and-branch.md
  # Train.
  - how-to/configure-training.md
  - how-to/refine-a-bot.md
  - how-to/train-a-humanlike-bot.md
  - how-to/train-a-team.md
  - how-to/play-capture-the-flag.md
  - how-to/imitate.md
  - how-to/use-a-cluster.md
  # Measure and publish.
  - how-to/evaluate-a-bot.md
  - how-to/watch-bots.md
  - how-to/run-experiments.md
  - how-to/run-a-blind-test.md
  - how-to/export.md
  # Play and teach.
  - how-to/play-against-bots.md
  - how-to/run-a-class.md
  - how-to/run-pogamut-bots.md
  # Program.
  - how-to/use-python.md
  - how-to/write-bots-in-python.md
  - how-to/add-your-own-parts.md
  - how-to/use-your-own-optimiser.md
  - how-to/reinforcement-learning.md
  - how-to/step-a-match.md
  - how-to/extend-neatbots.md
  # Use the real game and its levels.
  - how-to/set-up-a-server.md
  - how-to/import-a-level.md
  - how-to/draw-a-level.md

Explanations:
  - explanation/neat.md
  - explanation/simulator.md
  - explanation/architecture.md
  - explanation/performance.md
  - explanation/navigation.md
  - explanation/refinement.md
  - explanation/humanness.md
  - explanation/published-bots.md

Reference:
  - reference/commands.md
  - reference/api/index.md:
      - reference/api/neatbots.md
      - reference/api/gamebots_client.md
      - reference/api/gamebots_sim.md
      - reference/api/sensors.md
      - reference/api/motors.md
      - reference/api/evolution.md
      - reference/api/rl.md
  - reference/from-pogamut.md
  # Training.
  - reference/configuration.md
  - reference/presets.md
  - reference/sensors.md
  - reference/motors.md
  - reference/fitness-terms.md
  - reference/measures.md
  # The game.
  - reference/games.md
  - reference/weapons.md
  - reference/levels.md
  - reference/built-in-bots.md
  - reference/limits.md
  - reference/browser-game.md
  - reference/tournaments.md
  - reference/assumptions.md
  # Servers.
  - reference/servers.md
  - reference/mock-server.md
  # Files.
  - reference/run-folder.md
  - reference/formats.md
  - reference/provenance.md
  - reference/traces.md
  - reference/votes.md
  - reference/source-layout.md

Results:
  - results/index.md
  - results/champions.md
  - results/default.md
  - results/marathon.md
  - results/league.md
  - results/humanlike.md
  - results/teams.md
  - results/capture-the-flag.md
  - results/presets.md
  - results/published-bots.md
  - results/difficulty.md
  - results/tutorial-bots.md
  - results/imitation.md
  - results/speed.md
  - results/speed-of-tools.md
  - results/fidelity.md

Glossary and project:
  - glossary.md
  - ../CHANGELOG.md
  - ../CONTRIBUTING.md
