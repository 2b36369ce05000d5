# The duel's three characters, evolved against each other's best, as Uman proposes.
preset: duel
roles:
  ogre: {motors: [{duelist: {character: ogre}}]}
  wizard: {motors: [{duelist: {character: wizard}}]}
  bird: {motors: [{duelist: {character: bird}}]}
session: {opponents: [], opponent_loadout: []}
