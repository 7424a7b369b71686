// The page of one plan. Position k is the constellation after step k, with that step's arrows.

const { constellations, steps, run, cluster } = data;
const CURVE_COLOURS = ["#ff9de2", TEAM_COLOURS[0], "#6fdc9a", TEAM_COLOURS[1], "#fff"]; // the four populations, then their mean

function drawArrows(before, after) {
  for (const player of range(PLAYER_COUNT)) {
    const isReceiver = player === after.holder && player !== before.holder;
    const style = {
      stroke: TEAM_COLOURS[getTeamIndex(player)],
      ...(isReceiver ? { width: 0.35, dash: [1, 0.6] } : { opacity: 0.6 }),
    };
    pitch.drawCircle(before.players[player], 0.35, { fill: style.stroke, opacity: 0.6 });
    pitch.drawArrow(before.players[player], after.players[player], style, PLAYER_RADIUS);
  }
  pitch.drawArrow(before.ball, after.ball, { stroke: "#fff", width: 0.4 }, PLAYER_RADIUS);
}

/** Return the points of the 22 players and then the ball, at `fraction` of `step`. */
function getPoints(step, fraction) {
  const previous = Math.max(step - 1, 0);
  if (cluster) {
    const [start, end] = [cluster.boundaries[previous], cluster.boundaries[step]];
    return cluster.frames[Math.round(start + fraction * (end - start))];
  }
  const [before, after] = [previous, step].map((k) => [...constellations[k].players, constellations[k].ball]);
  return before.map((point, index) => interpolate(point, after[index], fraction));
}

/** Draw the region in which a cluster plan is selected, the ball's real path, and the planned target of `step`. */
function drawClusterPlan(step) {
  pitch.drawCircle(cluster.ball, cluster.radius, { stroke: "#fff", dash: [0.3, 0.9], opacity: 0.35 });
  const path = cluster.frames.map((points) => points[PLAYER_COUNT]);
  pitch.drawLine(path, { stroke: "#fff", dash: [0.3, 0.6], opacity: 0.7 });
  const settings = cluster.settings[step - 1];
  if (settings?.bonus) pitch.drawCircle(settings.target, 3, { stroke: TEAM_COLOURS[0], dash: [1, 0.6] });
}

function render(position) {
  const step = Math.ceil(position);
  const [before, after] = [constellations[Math.max(step - 1, 0)], constellations[step]];
  const fraction = step ? position - step + 1 : 1;
  const positions = getPoints(step, fraction);
  const ball = positions[PLAYER_COUNT];
  const ballPath = constellations.map(({ ball }) => ball);
  pitch.clear();
  if (cluster) drawClusterPlan(step);
  else pitch.drawLine(ballPath, { stroke: "#fff", dash: [0.3, 0.6], opacity: 0.5 });
  if (step) drawArrows(before, after);
  const backToFront = [...range(PLAYER_COUNT).reverse(), after.holder].filter((player) => player >= 0);
  for (const player of backToFront) pitch.drawPlayer(positions[player], player, { goalie: getUnum(player) === 1 });
  const isBallHeld = after.holder >= 0 && distance(positions[after.holder], ball) < PLAYER_RADIUS;
  if (isBallHeld) pitch.drawCircle(positions[after.holder], PLAYER_RADIUS + 1, { stroke: "#fff" });
  pitch.drawBall(isBallHeld ? offsetPolar(ball, 0, PLAYER_RADIUS + 0.3) : ball); // offset, so that it does not hide the unum
  [...getElement("steps").children].forEach((button, index) => (button.ariaPressed = index === step));
}

function describeClusterStep(step) {
  const { target, bonus, delay } = cluster.settings[step - 1];
  const isSetUp = step === 1 && data.mode !== "play_on";
  let text = cluster.team ? "mark from the shifted positions" : "runs, and a pass of the holder's choice";
  if (bonus) text = `runs, and a pass to (${Math.round(target.x)}, ${Math.round(target.y)})`;
  if (isSetUp) text = cluster.team ? "take up positions" : `take up positions for ${delay} cycles`;
  return cluster.boundaries[step] > cluster.boundaries[step - 1] ? text : `${text} (not reached)`;
}

/** Return the card's content for a cluster plan: what it gained in validation, and how the shown trial ended. */
function describeClusterPlan() {
  const formatGoals = (goals) => `${goals < 0 ? "−" : "+"}${Math.abs(goals).toFixed(3)}`;
  const { margin, dropCause, settings } = cluster;
  const lines = [
    `The pitch shows the real agents, in the one of ten trials that got farthest. ${dropCause ? `The plan ended early: ${dropCause}.` : ""}`,
    `Runs have ${settings[0].extra_power} extra dash power${cluster.team ? `, and marks ${settings[0].extra_mark_range} m of extra range` : ""}.`,
  ];
  if (margin)
    lines.unshift(
      `Over playing on without it: ${formatGoals(margin.gain)} ± ${margin.interval.toFixed(3)} goals a use (95%, ${margin.uses} uses).`,
      `Own chances ${formatGoals(margin.scoring)}, the opponents' ${formatGoals(margin.risk)}.`,
    );
  return lines.map((line) => createElement("p", {}, line));
}

function createHistoryChart(history) {
  const yRange = [Math.min(0, ...history) - 0.01, Math.max(0, ...history) + 0.01];
  return createChart({ xRange: [1, Math.max(2, history.length)], yRange, title: "generation" }, (x, y) => [
    createSvgElement("polyline", {
      points: history.map((gain, generation) => `${x(generation + 1)},${y(gain)}`).join(" "),
      stroke: TEAM_COLOURS[cluster.team],
      fill: "none",
      "stroke-width": 2,
    }),
  ]);
}

/** Return a description of the ball holder's action in `step`. */
function describeStep(step) {
  if (!step) return `Start: ${getUnum(constellations[0].holder)} has the ball`;
  if (cluster) return `Step ${step}: ${describeClusterStep(step)}`;
  const { holder } = constellations[step - 1];
  if (holder < 0) return `Step ${step}`;
  const { strategy, subject } = steps[step - 1][holder];
  const actions = { pass: `passes to ${getUnum(subject)}`, shoot_goal: "shoots", carry_ball: "carries the ball" };
  const metres = Math.round(distance(constellations[step - 1].ball, constellations[step].ball));
  return `Step ${step}: ${getUnum(holder)} ${actions[strategy] ?? "runs with the ball"}, ${metres} m`;
}

function createStrategyTable(team) {
  const createCell = ({ strategy, offset, subject }) => {
    const subjectSuffix = subject >= 0 && ["pass", "cover_closest"].includes(strategy) ? ` ${getUnum(subject)}` : "";
    if (strategy === "move" && !offset.x && !offset.y) return createSpan("faint", "–");
    return createSpan("", strategy + subjectSuffix, " ", createSpan("faint", `(${offset.x},\u00a0${offset.y})`));
  };
  const rows = range(TEAM_SIZE).map((i) => [i + 1, ...steps.map((moves) => createCell(moves[team * TEAM_SIZE + i]))]);
  return createTable(["", ...steps.map((_, step) => `Step ${step + 1}`)], rows);
}

function createCriteriaTable(population) {
  const formatScore = (score) =>
    score === null ? createSpan("faint", "–") : createSpan(score >= 1 ? "good" : "bad", score.toFixed(2));
  const rows = run.scores
    .filter(([scorePopulation]) => scorePopulation === population)
    .map(([, name, score]) => [name, formatScore(score)]);
  return rows.length ? createTable([toWords(population), ""], rows) : "";
}

function createConvergenceChart() {
  const history = run.history.map((row) => [...row, sum(row) / row.length]);
  const minFitness = Math.min(0.9, Math.floor(10 * history.reduce((low, row) => Math.min(low, ...row), 1)) / 10);
  const curves = createChart(
    { xRange: [1, Math.max(2, history.length)], yRange: [minFitness, 1], title: "generation" },
    (x, y) =>
      CURVE_COLOURS.map((stroke, curve) => {
        const points = history.map((row, generation) => `${x(generation + 1)},${y(row[curve])}`);
        const style = { stroke, fill: "none", "stroke-width": 2, "stroke-linecap": "round" };
        const dashes = curve === run.populations.length ? "4 5" : "none";
        return createSvgElement("polyline", {
          points: [points[0], ...points].join(" "),
          "stroke-dasharray": dashes,
          ...style,
        });
      }),
  );
  const names = [...run.populations.map(toWords), "mean"];
  const legendItems = names.map((name, curve) =>
    createElement("span", { style: `color: ${CURVE_COLOURS[curve]}` }, `━ ${name}`),
  );
  return [createElement("p", { className: "legend" }, ...legendItems), curves];
}

const pitch = new Pitch(getElement("pitch"), () => render(playback.position));
const playback = new Playback(getElement("controls"), { lastStep: steps.length, rate: 0.4, render });
const seekStep = (step) => {
  playback.pause();
  playback.seek(step);
};
setChildren("title", `Plan ${data.number}`);
const distribution = sum(data.distribution) ? `distribution ${data.distribution.join("-")}` : "any distribution";
setChildren(
  "subtitle",
  [toWords(data.mode), distribution, ...(run ? [`${run.history.length} generations`] : [])].join(" · "),
);
setChildren(
  "steps",
  ...constellations.map((_, step) => createElement("button", { onclick: () => seekStep(step) }, describeStep(step))),
);
for (const team of [0, 1]) getElement(`strategies${team}`).append(createStrategyTable(team));
getElement("convergence").hidden = !run;
if (run) getElement("convergence").append(...createConvergenceChart());
const noRunNotice = createSpan(
  "faint",
  "No scores or curves: the planner cannot make this plan again from the seed and settings in its file.",
  data.hasUserCriteria ? " Repeat the --criterion flags that made it; `soccerteam plans info` lists them." : "",
);
if (cluster) {
  setChildren("criteria", createElement("h2", {}, cluster.team ? "Defending plan" : "Attacking plan"), ...describeClusterPlan());
  getElement(`strategies${1 - cluster.team}`).hidden = true;
  getElement(`strategies${cluster.team}`).firstChild.append(" from the home position, by role");
  if (cluster.margin?.history.length) {
    const title = createElement("h2", {}, "Mean goals a use of its candidates, against opponents that evolve too");
    setChildren("convergence", title, createHistoryChart(cluster.margin.history));
    getElement("convergence").hidden = false;
  }
} else getElement("criteria").append(...(run ? run.populations.map(createCriteriaTable) : [noRunNotice]));
seekStep(data.initialStep);
