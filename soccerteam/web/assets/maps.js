// Heat maps and pass networks, over the steps in play_on.

const MAP_BACKGROUND = "#141b22";
const BLUR_KERNEL = [1, 4, 8, 11, 8, 4, 1]; // over cells of one metre

/** Return each cell's occupancy over `steps`, blurred and normalised to [0, 1]. */
function computeDensity(steps, getPositions) {
  const { length, width } = VIEW_SIZE;
  let cells = new Float32Array(length * width);
  for (const step of steps) {
    for (const { x, y } of getPositions(step)) {
      if (Math.abs(x) < length / 2) cells[Math.floor(y + width / 2) * length + Math.floor(x + length / 2)] += 1;
    }
  }
  for (const stride of [1, length, 1, length]) {
    cells = cells.map((_, offset, source) =>
      BLUR_KERNEL.reduce((total, weight, i) => total + weight * (source[offset + (i - 3) * stride] ?? 0), 0),
    );
  }
  const maximum = Math.max(...cells) || 1;
  return cells.map((value) => value / maximum);
}

function drawHeatMap(pitch, cells, colour) {
  const image = new ImageData(VIEW_SIZE.length, VIEW_SIZE.width);
  const rgb = [1, 3, 5].map((offset) => parseInt(colour.slice(offset, offset + 2), 16));
  cells.forEach((value, cell) => image.data.set([...rgb, 255 * value ** 0.75], 4 * cell));
  const layer = createElement("canvas", { width: image.width, height: image.height });
  layer.getContext("2d").putImageData(image, 0, 0);
  pitch.clear(MAP_BACKGROUND);
  pitch.context.drawImage(layer, -VIEW_SIZE.length / 2, -VIEW_SIZE.width / 2);
}

/** `positions` maps player indices to mean positions. Line width shows a pair's passes, in both directions. */
function drawPassNetwork(pitch, positions, passes) {
  const players = [...positions.keys()];
  const countPairPasses = (a, b) => passes[a][b] + passes[b][a];
  const pairs = players.flatMap((a) => players.filter((b) => a < b && countPairPasses(a, b)).map((b) => [a, b]));
  const maximum = Math.max(...pairs.map((pair) => countPairPasses(...pair)));
  const countPlayerPasses = (a) => sum(players.map((b) => countPairPasses(a, b)));
  const maxPlayerPasses = Math.max(...players.map(countPlayerPasses), 1);
  pitch.clear(MAP_BACKGROUND);
  for (const [a, b] of pairs) {
    const fraction = countPairPasses(a, b) / maximum;
    const style = {
      stroke: TEAM_COLOURS[getTeamIndex(a)],
      width: 0.2 + 1.3 * fraction,
      opacity: 0.25 + 0.6 * fraction,
    };
    pitch.drawLine([positions.get(a), positions.get(b)], style);
  }
  for (const a of players)
    pitch.drawPlayer(positions.get(a), a, { radius: 1.8 + (1.1 * countPlayerPasses(a)) / maxPlayerPasses });
}

function showMaps(replay, names, hasStatus) {
  const playOnSteps = range(data.statistics.steps).filter((step) => data.modes[replay.mode(step)] === "play_on");
  const getPresentSteps = (player) => playOnSteps.filter((step) => hasStatus(step, player, "PRESENT"));

  names.forEach((name, team) => {
    const players = range(TEAM_SIZE).map((index) => team * TEAM_SIZE + index);
    const getOutfieldPlayers = (step) =>
      players.filter((player) => hasStatus(step, player, "PRESENT") && !hasStatus(step, player, "GOALIE"));
    const choices = [
      [`${name}: outfield players`, (step) => getOutfieldPlayers(step).map((player) => replay.playerPos(step, player))],
      ...players.map((player) => [`${name}: number ${getUnum(player)}`, (step) => [replay.playerPos(step, player)]]),
      ["The ball", (step) => [replay.ball(step)]],
    ];
    const select = getElement(`heat-of${team}`);
    const redraw = () =>
      drawHeatMap(heatMap, computeDensity(playOnSteps, choices[select.selectedIndex][1]), TEAM_COLOURS[team]);
    const heatMap = new Pitch(getElement(`heat${team}`), redraw);
    select.append(...choices.map(([title]) => new Option(title)));
    select.onchange = redraw;

    const positions = new Map();
    for (const player of players) {
      const points = getPresentSteps(player).map((step) => replay.playerPos(step, player));
      const computeMean = (axis) => sum(points.map((point) => point[axis])) / points.length;
      if (points.length) positions.set(player, { x: computeMean("x"), y: computeMean("y") });
    }
    const network = new Pitch(getElement(`network${team}`), () => drawPassNetwork(network, positions, data.passes));
    setChildren(`network-of${team}`, `${name}, attacking to the ${team ? "left" : "right"}`);
  });
}
