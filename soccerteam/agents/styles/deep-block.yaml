# A 5-4-1 close to its own goal, with little pressing, tight marking and counter-attacks.
play:
  formation:
    defence:
      back: {x: [-48, -45, -39, -33, -27, -22, -18], spacing: [4, 6, 7, 8, 8, 9, 9]}
      middle: {x: [-43, -39, -32, -24, -16, -8, -2], spacing: [6, 7, 8, 9, 9, 10, 10]}
      front: {x: [-20, -16, -10, -3, 3, 10, 14]}
    attack:
      back: {x: [-46, -42, -34, -26, -18, -12, -10]}
  defence: {chase_margin: 0, mark_range: 8, tackle_chance: 0.9}
  plans: {attack: 0, defence: 0}  # no plan or learned offsets
coach:
  rules:
    - {distribution: [5, 4, 1]}
