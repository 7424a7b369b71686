// The match page. The URL fragment `#step=N&player=K` selects the initial step and player, with K from 1 to 22.

const GOAL_LEAD_STEPS = 50; // steps shown before a goal
const BALL_TRAIL_STEPS = 12; // steps of the ball's path
const MAX_STEP_DISTANCE = 4; // metres; a larger displacement in one step is a move command, and is not interpolated

const [replay, traces] = await Promise.all([unpackColumns(data.replay), Traces.load()]);
const teams = [data.statistics.left, data.statistics.right];
const names = teams.map((team) => team.name || "(no team)");
const lastStep = data.statistics.steps - 1;
const hasStatus = (step, player, bit) => (replay.status(step, player) & data.status[bit]) !== 0;
const formatScore = (column, step) => `${column(step, 0)} : ${column(step, 1)}`;
let selectedPlayer = null;

/** Return point `index` of `column` at the fractional step `position`. */
function interpolateColumn(column, position, index) {
  const step = Math.floor(position);
  const [from, to] = [column(step, index), column(Math.min(step + 1, lastStep), index)];
  return distance(from, to) > MAX_STEP_DISTANCE ? from : interpolate(from, to, position - step);
}

function drawPlayer(position, step, player) {
  const pos = interpolateColumn(replay.playerPos, position, player);
  const body = replay.body(step, player);
  if (player === selectedPlayer) {
    const faceAngle = body + replay.neck(step, player);
    pitch.drawCone(pos, faceAngle, replay.viewAngle(step, player), 30, { fill: "#fff", opacity: 0.07 });
    pitch.drawCircle(pos, PLAYER_RADIUS + 0.8, { stroke: "#fff", width: 0.25 });
  }
  const opacity = hasStatus(step, player, "TACKLE") || hasStatus(step, player, "TACKLE_FAULT") ? 0.5 : 1;
  const directionMarker = [
    [-0.6, 1],
    [0, 1.6],
    [0.6, 1],
  ].map(([angle, radii]) => offsetPolar(pos, body * RADIANS_PER_DEGREE + angle, radii * PLAYER_RADIUS));
  pitch.drawLine(directionMarker, { fill: TEAM_COLOURS[getTeamIndex(player)], opacity });
  pitch.drawPlayer(pos, player, { goalie: hasStatus(step, player, "GOALIE"), opacity });
  if (hasStatus(step, player, "YELLOW_CARD")) pitch.drawLabel({ x: pos.x + 1.5, y: pos.y - 1.5 }, "▮", 1.6, "#ff0");
}

function drawBall(position, step) {
  const path = [interpolateColumn(replay.ball, position)];
  for (let earlier = step; earlier >= Math.max(0, step - BALL_TRAIL_STEPS); earlier--) {
    if (distance(path.at(-1), replay.ball(earlier)) > MAX_STEP_DISTANCE) break;
    path.push(replay.ball(earlier));
  }
  pitch.drawLine(path, { stroke: "#fff", width: 0.25, opacity: 0.35 });
  pitch.drawBall(path[0]);
}

function renderStepDetails(step) {
  const side = replay.side(step);
  const team = side > 0 ? 0 : 1;
  const shootout = replay.shootoutGoals(step, 0) + replay.shootoutGoals(step, 1) > 0;
  setChildren("time", replay.time(step));
  setChildren(
    "score",
    formatScore(replay.goals, step),
    shootout ? ` (${formatScore(replay.shootoutGoals, step)})` : "",
  );
  setChildren("mode", createSpan(side ? `team${team}` : "faint", toWords(data.modes[replay.mode(step)])));
  const tables = names.flatMap((name, team) => {
    const planState = traces.getPlanState(team, step);
    const rows = planState && [
      ["Plan", planState.plan],
      ["Distribution", planState.distribution],
    ];
    return rows ? [createTable([createSpan(`team${team}`, name), ""], rows)] : [];
  });
  setChildren("plan-state", ...tables);
  const hasStamina = selectedPlayer !== null && "mean_stamina" in data.titles;
  setChildren("stamina", hasStamina ? `stamina ${Math.round(100 * replay.stamina(step, selectedPlayer))}%` : "");
  setChildren("decision", ...traces.createDecisionTables(step));
}

function render(position) {
  const step = Math.floor(position);
  pitch.clear();
  for (const player of range(PLAYER_COUNT)) if (hasStatus(step, player, "PRESENT")) drawPlayer(position, step, player);
  traces.draw(pitch, step, replay);
  drawBall(position, step);
  renderStepDetails(step);
}

async function selectPlayer(player) {
  selectedPlayer = player;
  getElement("selected-player").selectedIndex = player === null ? 0 : player + 1;
  await traces.selectPlayer(player);
  getElement("belief-key").hidden = !traces.selected?.beliefs;
  render(playback.position);
}

function selectNearestPlayer(event) {
  const step = Math.floor(playback.position);
  const getDistance = (player) => distance(replay.playerPos(step, player), pitch.getEventPoint(event));
  const nearbyPlayers = range(PLAYER_COUNT).filter(
    (player) => hasStatus(step, player, "PRESENT") && getDistance(player) < 3,
  );
  selectPlayer(nearbyPlayers.sort((a, b) => getDistance(a) - getDistance(b))[0] ?? null);
}

function playGoal(goal) {
  if (!goal) return;
  playback.seek(goal.step - GOAL_LEAD_STEPS);
  playback.play();
}

function createGoalButton(goal) {
  const title = goal.unum ? `${names[goal.team]}, number ${goal.unum}` : "Own goal";
  const score = createSpan(`team${goal.team}`, formatScore(replay.goals, goal.step));
  return createElement(
    "button",
    { title, onclick: () => playGoal(goal) },
    score,
    createSpan("faint", ` at ${replay.time(goal.step)}`),
  );
}

function renderMatchDetails() {
  const { steps, play_on_cycles, cut_short } = data.statistics;
  const shootout = teams.some((team) => team.shootout_goals);
  names.forEach((name, team) => setChildren(`name${team}`, name));
  setChildren("result", formatScore(replay.goals, lastStep));
  setChildren(
    "subtitle",
    data.flags.length ? createSpan("bad", `Flagged: ${data.flags.join("; ")}. `) : "",
    cut_short ? createSpan("bad", "The log was cut short. ") : "",
    shootout ? `${formatScore(replay.shootoutGoals, lastStep)} in the shoot-out. ` : "",
    `${steps} steps, ${play_on_cycles} of them in play`,
  );
  setChildren("goals", ...data.goals.map(createGoalButton));
  setChildren("statistics", ...createComparison(teams));
  const players = range(PLAYER_COUNT).map((player) => `${names[getTeamIndex(player)]} ${getUnum(player)}`);
  setChildren("selected-player", ...["Nobody", ...players].map((name) => new Option(name)));
}

const pitch = new Pitch(getElement("pitch"), () => render(playback.position));
const playback = new Playback(getElement("controls"), {
  lastStep,
  rate: 10,
  render,
  markers: data.goals.map(({ step, team }) => ({ step, className: `team${team}` })),
  keys: {
    n: () => playGoal(data.goals.find(({ step }) => step - GOAL_LEAD_STEPS > playback.position)),
    p: () => playGoal(data.goals.findLast(({ step }) => step <= playback.position)),
    Escape: () => selectPlayer(null),
  },
});
pitch.canvas.onclick = selectNearestPlayer;
getElement("selected-player").onchange = ({ target }) =>
  selectPlayer(target.selectedIndex ? target.selectedIndex - 1 : null);
renderMatchDetails();
showMaps(replay, names, hasStatus);

const urlParams = new URLSearchParams(location.hash.slice(1));
playback.seek(Number(urlParams.get("step")) || 0);
await selectPlayer(range(PLAYER_COUNT)[urlParams.get("player") - 1] ?? null);
