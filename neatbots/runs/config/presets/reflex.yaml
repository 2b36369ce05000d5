# A small bot: 18 signals, no jumping, and one level. It is quick, and its champion is a plain reflex.
# These are the values that every key has unless a preset says otherwise, so this file needs none.
