# The thesis's absolute objective, as a --config for the match profile: up to 30 steps, which must end in a shot.

steps: 30
evolution: {population: 64, generations: 150}
match: {absolute: true, alternatives: 1, last_word: 120}
