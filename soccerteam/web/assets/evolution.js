// The page of `soccerteam evolve`: each stage's statistics by generation, and the survivors.

function createColumnChart(values) {
  const yRange = [Math.min(0, ...values), Math.max(1, ...values)];
  return createChart({ xRange: [1, Math.max(2, values.length)], yRange, title: "generation" }, (x, y) => [
    createSvgElement("polyline", {
      points: values.map((value, index) => `${x(index + 1)},${y(value)}`).join(" "),
      fill: "none",
      stroke: TEAM_COLOURS[0],
    }),
  ]);
}

const getColumnNames = (generation) => Object.keys(generation.mean);

for (const stage of new Set(data.history.map(({ stage }) => stage))) {
  const generations = data.history.filter((generation) => generation.stage === stage);
  for (const column of getColumnNames(generations[0]).reverse()) {
    const title = createElement("h2", {}, `${stage}: ${column}, as the survivors' mean`);
    const chart = createColumnChart(generations.map(({ mean }) => mean[column]));
    getElement("survivors").before(createElement("section", { className: "card" }, title, chart));
  }
}

const objectives = getColumnNames(data.history.at(-1)).slice(0, data.best[0].scores.length);
const createSurvivorRow = ({ trees, scores, tests }) => [
  ...scores.map((score) => score.toFixed(2)),
  tests,
  trees.join(" "),
];
getElement("survivors").append(createTable([...objectives, "tests", "trees"], data.best.map(createSurvivorRow)));
