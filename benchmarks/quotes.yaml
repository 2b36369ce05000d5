# The figures that the manual quotes in sentences, by page and then by benchmark. Each phrase is filled in from that
# benchmark's stored figures by Python's str.format, and `python -m benchmarks docs` fails unless the page has it.
docs/results/champions.md:
  champions:
    - "has {crowds[league-champion][native7][0]:.2f} times the score of `native7`"
    - "has {crowds[humanlike-champion][native7][0]:.2f} times `native7`'s score"
    - "from people's {humanness[humanlike-champion][foundry][told_apart]:.0%} of the time"
docs/results/default.md:
  default:
    - "it gets {frag_ratio[median]:.2f} times"
    - "with {hunter7_score_ratio[median]:.2f} times the score"
    - "Then {seeds_that_cope} of the 10 seeds"
docs/results/marathon.md:
  marathon:
    - "gets {native7_score_ratio[median]:.2f} times the score of `native7`"
    - "wins {native7_duels_won[median]:.0%} of its duels"
    - "only {hunter7_score_ratio[median]:.2f} of the score"
docs/results/league.md:
  league:
    - "has {native7_score_ratio[median]:.2f} times the score of `native7`"
    - "only {hunter7_score_ratio[median]:.2f} times the score"
    - "wins {native7_duels_won[median]:.0%} of them"
  audit:
    - "strafes {habits[league][strafing]:.0%} of the time, where the default bot does so {habits[default][strafing]:.0%}"
    - "{habits[league][dodges]:.0f} times a match"
docs/results/teams.md:
  teams:
    - "It wins {bots[teams][hunter][win_rate][0]:.0%} of its matches"
docs/results/capture-the-flag.md:
  ctf:
    - "it trains in {cpu_minutes:.0f} minutes of one core, and wins {won[script]:.0%} of its matches"
    - "it wins {won[unseen]:.0%}."
    - "it wins {won[misled]:.0%} of its matches against a copy"
    - "and loses {lost[misled]:.0%}"
docs/results/humanlike.md:
  humanlike:
    - "the bot is told apart {bots[seed_0][foundry][told_apart]:.0%} of the time"
    - "catches it {bots[seed_0][foundry][by_other_classifier]:.0%} of the time"
    - "it is told apart {bots[seed_0][asbestos][told_apart]:.0%} of the time"
  humanness-floor:
    - "told apart {replayed[median]:.0%} of the time"
docs/results/speed.md:
  vizdoom:
    - "On DM-Asbestos neatbots is {asbestos[ratio][median]:.0f} times as fast"
    - "on DM-TrainingDay it is {training_day[ratio][median]:.1f} times as fast"
    - "**ViZDoom** {vizdoom_version} plays"
    - "would take about {asbestos[thesis_trial_minutes]:.0f} minutes"
docs/results/fidelity.md:
  maps:
    - "a mean balanced accuracy of {navmesh_mean[balanced_accuracy]:.0%}"
  scanning:
    - "a balanced accuracy of {scan[balanced_accuracy]:.0%}"
    - "the mock server gets {protocol_accuracy:.0%} right"
  faults:
    - "none of the {spoiling_faults} spoiled matches"
docs/results/published-bots.md:
  gather:
    - "our evolved team wins {teams[seed_0][win_rate][0]:.0%}"
  dodge:
    - "rises from {first_mean_life:.0f} s to {last_mean_life:.0f} s"
    - "lives for {last_best_life:.0f} s"
README.md:
  ctf:
    - "**{won[script]:.0%}** of its matches against our scripted team, and {won[misled]:.0%} against a copy"
    - "from the game it wins {won[unseen]:.0%}"
  default:
    - "**{frag_ratio[median]:.2f} times** Hunter's kills"
    - "it has {hunter7_score_ratio[median]:.2f} times the score"
  marathon:
    - "It has **{native7_score_ratio[median]:.2f} times** the score of `native7`"
    - "at equal skill it has {hunter7_score_ratio[median]:.2f}"
  start:
    - "**{first_run[seconds]:.0f} seconds** on a 2.6 GHz Xeon"
  vizdoom:
    - "**{asbestos[ratio][median]:.0f} times** as fast"
    - "It is {training_day[ratio][median]:.1f} times as fast"
  champions:
    - "**{crowds[league-champion][native7][0]:.2f} times** the score"
    - "at equal skill it is {crowds[league-champion][hunter7][0]:.2f}"
    - "the ratio is at least {unseen[DM-Asbestos][0]:.2f}"
  humanlike:
    - "from people's **{bots[seed_0][foundry][told_apart]:.0%}** of the time"
    - "catches it {bots[seed_0][foundry][by_other_classifier]:.0%} of the time"
    - "it is caught {bots[seed_0][asbestos][told_apart]:.0%} of the time"
