# The three characters of the preset `duel`, evolved against each other, as Uman, Clowdus and Weeks propose.
#
# Each character has a population of its own, whose genomes fight the best genomes of the other two. See
# docs/explanation/published-bots.md.
preset: duel
roles:
  ogre: {motors: [{duelist: {character: ogre}}]}
  wizard: {motors: [{duelist: {character: wizard}}]}
  bird: {motors: [{duelist: {character: bird}}]}
session: {opponents: [], opponent_loadout: []}
