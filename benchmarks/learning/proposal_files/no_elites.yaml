# The whole population replaced, as in the thesis.
neat: {elites: 0}
