# An archive of the best, to breed from and to play against.
neat: {archive_size: 10, archive_rate: 0.1}
session: {opponents: [hunter, hunter, archive]}
