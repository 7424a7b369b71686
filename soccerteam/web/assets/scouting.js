// The scouting report: each team's fitted formation and traits, and the forecast at any observation.

function showTables(team, { players, errors }) {
  setChildren(`name${team}`, data.names[team]);
  const traits = Object.keys(players[0]?.traits ?? {}).map(toWords);
  const createRow = ({ index, traits }) => [getUnum(index), ...Object.values(traits).map((value) => value.toFixed(2))];
  const methods = Object.entries(errors).map(([name, values]) => [name, ...values.map((value) => value.toFixed(2))]);
  getElement(`team${team}`).append(
    createTable(["unum", ...traits], players.map(createRow)),
    methods.length
      ? createTable(["", ...data.horizons.map((cycles) => `${cycles} cycles`)], methods)
      : "Too little open play.",
  );
}

function showFormations() {
  let pointer = { x: 0, y: 0 };
  const draw = () => {
    const distances = data.ballPositions.map((ball) => distance(ball, pointer));
    const nearest = distances.indexOf(Math.min(...distances));
    pitch.clear();
    data.teams.forEach(({ players }, team) => {
      for (const { index, homePositions } of players)
        pitch.drawPlayer(homePositions[nearest], team * TEAM_SIZE + index, { radius: 1.7 });
    });
    pitch.drawBall(data.ballPositions[nearest]);
  };
  const pitch = new Pitch(getElement("formations"), draw);
  pitch.canvas.onpointermove = pitch.canvas.onpointerdown = (event) => {
    pointer = pitch.getEventPoint(event);
    draw();
  };
  draw();
}

function showForecast({ time, isPlayOn, ball, present, players, forecasts }) {
  const playOnIndices = range(data.columns.time.stepCount).filter((observation) => isPlayOn(observation));
  const draw = () => {
    const observation = playOnIndices[getElement("observation").value] ?? 0;
    const futureIndices = range(data.horizons.length + 1)
      .map((horizon) => observation + horizon)
      .filter((index) => playOnIndices.includes(index));
    setChildren("time", time(observation));
    pitch.clear();
    for (const player of range(PLAYER_COUNT).filter((player) => present(observation, player))) {
      const [shortForecast, longForecast] = [
        forecasts(observation, player),
        forecasts(observation, PLAYER_COUNT + player),
      ];
      const style = { stroke: TEAM_COLOURS[getTeamIndex(player)], width: 0.35 };
      pitch.drawLine(
        futureIndices.map((index) => players(index, player)),
        { stroke: "#fff", dash: [0.6, 0.5] },
      );
      pitch.drawLine(
        [players(observation, player), shortForecast, interpolate(shortForecast, longForecast, 0.5)],
        style,
      );
      pitch.drawArrow(shortForecast, longForecast, style);
      pitch.drawPlayer(players(observation, player), player);
    }
    pitch.drawBall(ball(observation));
  };
  const pitch = new Pitch(getElement("forecast"), draw);
  Object.assign(getElement("observation"), {
    max: Math.max(0, playOnIndices.length - 1),
    value: playOnIndices.length >> 1,
    oninput: draw,
  });
  draw();
}

data.teams.forEach((team, index) => showTables(index, team));
showFormations();
showForecast(await unpackColumns(data.columns));
