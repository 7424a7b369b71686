// The agents' traces: plan state, beliefs, action candidates and decisions.

const DECISION_COLOUR = "#ff9de2";
const MAX_POS_ERROR = 10; // metres; a player with a larger position error is not drawn

/** Return [the most common of `values`, its count]. */
function findMostCommon(values) {
  const counts = values.map((value) => values.filter((other) => other === value).length);
  const maxCount = Math.max(...counts);
  return [values[counts.indexOf(maxCount)], maxCount];
}

class Traces {
  static async load() {
    const columns = Object.entries(await unpackColumns(data.traces.planState));
    const agents = data.traces.agents.map((packed, index) => ({
      player: packed.player,
      packed,
      planState: Object.fromEntries(columns.map(([name, column]) => [name, (step) => column(step, index)])),
    }));
    return Object.assign(new Traces(), { agents, selected: null });
  }

  /** Select `player` and unpack that player's columns. Only one player is unpacked at a time. */
  async selectPlayer(player) {
    this.requestedPlayer = player;
    this.selected = null;
    const agent = this.agents.find((agent) => agent.player === player);
    if (!agent) return;
    const { decisions, beliefs } = agent.packed;
    const unpacked = {
      ...agent,
      decisions: await unpackColumns(decisions),
      beliefs: beliefs && (await unpackColumns(beliefs)),
    };
    if (this.requestedPlayer === player) this.selected = unpacked;
  }

  /** Return the most common plan and distribution among the players of `team` at `step`. */
  getPlanState(team, step) {
    const teamStates = this.agents
      .filter(({ player }) => getTeamIndex(player) === team)
      .map(({ planState }) => planState);
    const recorded = teamStates.filter((planState) => planState.hasRecord(step));
    if (!teamStates.length) return null;
    if (!recorded.length) return { plan: "–", distribution: "–" };
    const withPlan = recorded.filter((planState) => planState.planIndex(step) >= 0);
    const [plan, players] = findMostCommon(withPlan.map((planState) => planState.planIndex(step)));
    const [planStep] = findMostCommon(
      withPlan.filter((entry) => entry.planIndex(step) === plan).map((entry) => entry.planStep(step)),
    );
    return {
      plan: withPlan.length ? `${plan}, step ${planStep + 1} (${players}/${teamStates.length})` : "none",
      distribution: findMostCommon(
        recorded.map((entry) => [entry.back(step), entry.middle(step), entry.front(step)].join("-")),
      )[0],
    };
  }

  /** Return the selected player's action candidates at `step`, by descending expected value. */
  getCandidates(step) {
    const { beliefs, player } = this.selected;
    return range(beliefs?.probability.width ?? 0)
      .filter((index) => beliefs.probability(step, index) > 0)
      .map((index) => ({
        name: getActionName(
          beliefs.candidateType(step, index),
          beliefs.candidateReceiver(step, index),
          player,
          "shoot",
        ),
        target: beliefs.candidateTarget(step, index),
        probability: beliefs.probability(step, index),
        expectedValue: beliefs.expectedValue(step, index),
      }))
      .sort((a, b) => b.expectedValue - a.expectedValue);
  }

  draw(pitch, step, replay) {
    if (!this.selected?.planState.hasRecord(step)) return;
    const { player, decisions, beliefs } = this.selected;
    if (beliefs) drawBelief(pitch, step, player, beliefs);
    const pos = replay.playerPos(step, player);
    for (const { target, probability } of this.getCandidates(step)) {
      pitch.drawArrow(pos, target, { stroke: "#fff", width: 0.15, dash: [0.7, 0.5], opacity: 0.3 + 0.6 * probability });
    }
    if (!["face", "hold", "catch"].includes(data.traces.intentTypes[decisions.intentType(step)])) {
      pitch.drawArrow(pos, decisions.target(step), { stroke: DECISION_COLOUR, width: 0.35 });
    }
  }

  createDecisionTables(step) {
    if (!this.selected) return [];
    const { player, planState, decisions, beliefs } = this.selected;
    if (!planState.hasRecord(step)) return [createElement("p", { className: "faint" }, "No decision in this step.")];
    const situation = data.traces.situations[decisions.situation(step)];
    const source = planState.isPlanned(step)
      ? `plan ${planState.planIndex(step)}, step ${planState.planStep(step) + 1}`
      : "no plan";
    const details = [
      ["Situation", toWords(situation)],
      ["Chose", getActionName(decisions.intentType(step), decisions.receiver(step), player, "kick")],
      ["Following", source],
    ];
    if (situation !== "on_ball") details.push(["Strategy", toWords(data.traces.strategies[decisions.strategy(step)])]);
    if (beliefs) {
      const cycles = [beliefs.selfStep, beliefs.teamStep, beliefs.opponentStep].map((column) =>
        column(step) > 99 ? "∞" : column(step),
      );
      details.push(["Cycles to ball", `self ${cycles[0]}, team ${cycles[1]}, opponents ${cycles[2]}`]);
    }
    const rows = this.getCandidates(step).map((entry) => [
      entry.name,
      `${Math.round(100 * entry.probability)}%`,
      formatSigned(entry.expectedValue, 3),
    ]);
    return [
      createTable([], details),
      ...(rows.length ? [createTable(["Candidate", "Probability", "Value"], rows)] : []),
    ];
  }
}

/** `receiver` is an index within the team of `player`. `untargetedName` names a kick with no receiver. */
function getActionName(intentType, receiver, player, untargetedName) {
  const name = data.traces.intentTypes[intentType];
  if (!name.startsWith("kick")) return name;
  if (receiver < 0) return untargetedName;
  return getUnum(receiver) === getUnum(player) ? "dribble" : `pass to ${getUnum(receiver)}`;
}

/** Draw the estimated player and ball positions as rings, and their position errors as discs. */
function drawBelief(pitch, step, player, beliefs) {
  const x = beliefs.offsideX(step);
  pitch.drawLine(
    [
      { x, y: -34 },
      { x, y: 34 },
    ],
    { stroke: DECISION_COLOUR, width: 0.12, dash: [1, 1], opacity: 0.7 },
  );
  for (const other of range(PLAYER_COUNT).filter((other) => beliefs.posErrors(step, other) < MAX_POS_ERROR)) {
    const colour = TEAM_COLOURS[getTeamIndex(other) ^ getTeamIndex(player)]; // beliefs list the player's own team first
    pitch.drawCircle(beliefs.players(step, other), beliefs.posErrors(step, other), { fill: colour, opacity: 0.1 });
    pitch.drawCircle(beliefs.players(step, other), PLAYER_RADIUS + 0.3, { stroke: colour, dash: [0.5, 0.35] });
  }
  pitch.drawCircle(beliefs.ball(step), beliefs.ballPosError(step), { fill: DECISION_COLOUR, opacity: 0.15 });
  pitch.drawCircle(beliefs.ball(step), 0.9, { stroke: DECISION_COLOUR, width: 0.25 });
}
