# A high, flat back line that does not follow forward runs.
play:
  formation:
    defence:
      back: {x: [-44, -37, -23, -9, -1, 0, 0]}
      middle: {x: [-40, -32, -17, -2, 12, 25, 32]}
  defence: {line_give: 0, mark_range: 7}
  plans: {attack: 0, defence: 0}  # no plan or learned offsets
