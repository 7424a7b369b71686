# Eleven against eleven, from the kick-off to full time.
mode: kick_off
left_players:
  - {unum: 11, x: -0.7, y: 0}
  - {unum: 10, x: -2, y: 19}
  - {unum: 9, x: -2, y: -19}
  - {unum: 8, x: -12, y: 11}
  - {unum: 7, x: -12, y: -11}
  - {unum: 6, x: -16, y: 0}
  - {unum: 5, x: -24, y: 18}
  - {unum: 4, x: -24, y: -18}
  - {unum: 3, x: -26, y: 6}
  - {unum: 2, x: -26, y: -6}
  - {unum: 1, x: -50, y: 0}
right_players:
  - {unum: 11, x: 10, y: 0}
  - {unum: 10, x: 2, y: -19}
  - {unum: 9, x: 2, y: 19}
  - {unum: 8, x: 12, y: -11}
  - {unum: 7, x: 12, y: 11}
  - {unum: 6, x: 16, y: 0}
  - {unum: 5, x: 24, y: -18}
  - {unum: 4, x: 24, y: 18}
  - {unum: 3, x: 26, y: -6}
  - {unum: 2, x: 26, y: 6}
  - {unum: 1, x: 50, y: 0}
