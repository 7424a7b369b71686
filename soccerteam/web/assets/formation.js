// The formation page: the home positions for a ball that the user drags.

const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }; // metres
const LINE_TYPES = ["DF", "MF", "FW"];
const EDGE_TOLERANCE = 1e-9; // square metres

const canvas = getElement("pitch");
const pitch = new Pitch(canvas, draw);
let ball = { x: 0, y: 0 };

const formatMetres = (value) => value.toFixed(2).replace(/^-(?=0\.00)/, "").replace("-", "−");
const clampMagnitude = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** Return [sample index, weight] pairs for the ball, as `locate_ball` of formation_table.py does. */
function locateBall({ balls, triangles }) {
  const computeArea = (a, b) => (a.x - ball.x) * (b.y - ball.y) - (a.y - ball.y) * (b.x - ball.x);
  for (const triangle of triangles) {
    const areas = range(3).map((i) => computeArea(balls[triangle[(i + 1) % 3]], balls[triangle[(i + 2) % 3]]));
    if (Math.min(...areas) >= -EDGE_TOLERANCE) return triangle.map((index, i) => [index, areas[i] / sum(areas)]);
  }
  const distances = balls.map((point) => distance(point, ball));
  return [[distances.indexOf(Math.min(...distances)), 1]];
}

function drawSamples({ balls, triangles }, weights) {
  for (const triangle of triangles) {
    pitch.drawLine([...triangle, triangle[0]].map((index) => balls[index]), { stroke: "#ffffff1c", width: 0.1 });
  }
  const activeBalls = weights.map(([index]) => balls[index]);
  pitch.drawLine(activeBalls, { fill: "#ffffff30" });
  if (activeBalls.length === 1) pitch.drawLine([ball, activeBalls[0]], { stroke: "#fff8", dash: [0.6, 0.6] });
  balls.forEach((point) => pitch.drawCircle(point, 0.28, { fill: "#ffffff80" }));
}

function draw() {
  const formation = data.formations[getElement("formation").selectedIndex];
  const { roleNames, roleTypes, balls } = formation;
  const weights = locateBall(formation);
  const interpolateAxis = (player, axis) =>
    sum(weights.map(([index, weight]) => weight * formation.positions[index][player][axis]));
  const positions = range(TEAM_SIZE).map((player) => ({ x: interpolateAxis(player, "x"), y: interpolateAxis(player, "y") }));
  const lines = LINE_TYPES.map((type) => positions.filter((_, player) => roleTypes[player] === type));

  pitch.clear();
  if (balls.length > 1 && getElement("samples").ariaPressed === "true") drawSamples(formation, weights);
  for (const line of lines) {
    pitch.drawLine(line.sort((a, b) => a.y - b.y), { stroke: TEAM_COLOURS[0], opacity: 0.45, width: 0.25 });
  }
  positions.forEach((pos, player) => pitch.drawPlayer(pos, player, { radius: 1.5, goalie: roleTypes[player] === "G" }));
  pitch.drawCircle(ball, 1.6, { stroke: "#fff", width: 0.15 });
  pitch.drawBall(ball);

  const samples = balls.length > 1 ? `${balls.length} samples` : "static";
  setChildren("summary", `${lines.map((line) => line.length).join("-")}, ${samples}`);
  setChildren("ball", `Ball at ${formatMetres(ball.x)}, ${formatMetres(ball.y)}`);
  const rows = positions.map(({ x, y }, player) => [
    `${getUnum(player)} ${roleNames[player]}`,
    roleTypes[player],
    formatMetres(x),
    formatMetres(y),
  ]);
  setChildren("players", createTable(["Role", "Line", "x", "y"], rows));
}

function moveBall({ x, y }) {
  ball = { x: clampMagnitude(x, VIEW_SIZE.length / 2), y: clampMagnitude(y, VIEW_SIZE.width / 2) };
  draw();
}

setChildren("title", data.title);
setChildren("formation", ...data.formations.map(({ name }) => createElement("option", {}, toWords(name))));
getElement("formation").hidden = data.formations.length === 1;
getElement("formation").onchange = draw;
getElement("samples").onclick = ({ target }) => {
  target.ariaPressed = target.ariaPressed !== "true";
  draw();
};
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  moveBall(pitch.getEventPoint(event));
};
canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && moveBall(pitch.getEventPoint(event));
canvas.onkeydown = (event) => {
  const step = KEY_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  moveBall({ x: ball.x + step[0], y: ball.y + step[1] });
};
draw();
