# A high press: all players move towards the ball, and intercept even when an opponent is much faster.
play:
  formation:
    defence:
      back: {x: [-47, -41, -28, -13, -2, 0, 2], pull: 0.4}
      middle: {x: [-42, -34, -18, -1, 16, 30, 37], pull: 0.55}
      front: {x: [-26, -18, -5, 10, 26, 39, 45], pull: 0.5}
  defence: {chase_margin: 10, mark_range: 6, power: 100}
  stamina: {rested: 0.5, tired: 0.35}
  plans: {attack: 0, defence: 0}  # no plan or learned offsets
