# A small bot that is quick to train, with 18 signals and no jumping.
#
# In each generation 240 genomes play matches of 45 s, three at a time with three Hunters, on DM-Foundry. Its champion
# reacts to what it sees, and does little else. This preset sets no key, because its values are the ones that every key
# has by default.
