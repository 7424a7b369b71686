// The page of a training run: goal difference against the number of plans, for each round.

function createStrengthChart(rounds) {
  const maxPlanCount = Math.max(10, ...rounds.map(({ plans }) => plans));
  const intervalBounds = rounds.flatMap(({ strength, margin }) => [strength - margin, strength + margin]);
  const yRange = [Math.min(-1, ...intervalBounds), Math.max(1, ...intervalBounds)];
  return createChart({ xRange: [-0.02 * maxPlanCount, 1.02 * maxPlanCount], yRange, title: "plans" }, (x, y) => [
    createSvgElement("polyline", {
      points: rounds.map((round) => `${x(round.plans)},${y(round.strength)}`).join(" "),
      fill: "none",
      stroke: "var(--faint)",
    }),
    ...rounds.flatMap(({ plans, strength, margin }, index) => [
      createSvgElement("line", {
        x1: x(plans),
        x2: x(plans),
        y1: y(strength - margin),
        y2: y(strength + margin),
        stroke: TEAM_COLOURS[0],
      }),
      createSvgElement("circle", { cx: x(plans), cy: y(strength), r: 4, fill: TEAM_COLOURS[0] }),
      createSvgElement("text", { x: x(plans) + 7, y: y(strength) - 7 }, index + 1),
    ]),
  ]);
}

function createRoundRow({ plans, strength, margin, uncovered, challenger, test, won }, index) {
  const meanGoalDifference = formatSigned(test.reduce((sum, value) => sum + value, 0) / test.length, 2);
  const strengthText = `${formatSigned(strength, 2)} ± ${margin.toFixed(2)}`;
  return [
    index + 1,
    plans,
    strengthText,
    (100 * uncovered).toFixed(0),
    challenger,
    `${meanGoalDifference} in ${test.length}`,
    won ? "won" : "lost",
  ];
}

const HEADINGS = [
  "Round",
  "Plans",
  "Goal difference",
  "No plan, %",
  "Challenger's plans",
  "Its lead in matches",
  "Test",
];
getElement("strength").append(createStrengthChart(data.rounds));
getElement("rounds").append(createTable(HEADINGS, data.rounds.map(createRoundRow)));
