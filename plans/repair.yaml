# Plan repair: overrides of match.yaml with which a player runs one generation per cycle during a match.

evolution: {population: 12, mutation: 0.3, tournament: 3, generations: 12}
ranges: {focus_ball: 0}   # teammates cannot be instructed, so their genes use this strategy and keep their home positions
match: {past_champions: 0, last_word: 0, options: 0}
