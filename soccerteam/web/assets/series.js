// The series page. Aggregates are the first team's, over the counted matches; `data.notes` lists caveats.

const counted = data.matches.filter(({ isCounted }) => isCounted);
const differences = counted.map(({ teams }) => teams[0].goals - teams[1].goals);
const countMatches = (predicate) => differences.filter(predicate).length;

function createTile(title, value, note) {
  const lines = [createElement("p", { className: "large" }, value), createElement("p", { className: "faint" }, note)];
  return createElement("section", { className: "card" }, createElement("h2", {}, title), ...lines);
}

function createTiles() {
  const excludedCount = data.matches.length - counted.length;
  const flaggedCount = data.matches.filter(({ flag }) => flag).length;
  const flagNote = flaggedCount
    ? createSpan("bad", `${flaggedCount} flagged, ${excludedCount} left out`)
    : "none flagged";
  const matches = createTile("Matches counted", counted.length, flagNote);
  const scope = excludedCount ? `, without the ${excludedCount} left out` : "";
  if (!counted.length) return [matches];
  const [ours, theirs] = data.means.map((team) => team.goals);
  const margin = data.margin === null ? "" : ` ± ${data.margin.toFixed(2)}`;
  const outcomes = [1, 0, -1].map((sign) => countMatches((difference) => Math.sign(difference) === sign));
  return [
    matches,
    createTile("Won, drawn, lost", outcomes.join(" – "), `before any shoot-out${scope}`),
    createTile("Mean score", `${ours.toFixed(2)} : ${theirs.toFixed(2)}`, `goals a match${scope}`),
    createTile(
      "Goal difference",
      formatSigned(ours - theirs, 2) + margin,
      (margin ? "95% interval" : "too few matches for an interval") + scope,
    ),
  ];
}

function createHistogram() {
  const [low, high] = [Math.min(...differences, -1), Math.max(...differences, 1)];
  const heights = new Map(differences.map((value) => [value, countMatches((other) => other === value)]));
  const title = `goals of ${data.names[0]} less goals of ${data.names[1]}`;
  return createChart(
    { xRange: [low - 0.6, high + 0.6], yRange: [0, Math.max(...heights.values())], title, hasIntegerY: true },
    (x, y) =>
      [...heights].map(([value, height]) => {
        const fill = value ? TEAM_COLOURS[Number(value < 0)] : "var(--faint)";
        return createSvgElement("rect", {
          x: x(value - 0.4),
          y: y(height),
          width: x(0.8) - x(0),
          height: y(0) - y(height),
          fill,
        });
      }),
  );
}

function createMatchRow({ number, teams, swapped, flag, isCounted, link }) {
  const formatPair = (name) => teams.map((team) => team[name]).join(" : ");
  const shootout = teams.some((team) => team.shootout_goals) ? ` (${formatPair("shootout_goals")})` : "";
  const page = link ? createElement("a", { href: link }, "Watch") : "";
  const score = createElement("b", { className: isCounted ? "" : "faint" }, formatPair("goals") + shootout);
  return [
    number,
    score,
    swapped ? "right" : "left",
    formatPair("possession"),
    formatPair("shots"),
    page,
    createSpan("bad", isCounted ? flag : `Left out: ${flag}`),
  ];
}

data.names.forEach((name, team) => setChildren(`name${team}`, name));
setChildren("notes", ...data.notes.map((note) => createElement("p", {}, note)));
getElement("notes").hidden = !data.notes.length;
setChildren("tiles", ...createTiles());
setChildren(
  "statistics",
  ...(counted.length ? createComparison(data.means) : [createSpan("faint", "No match counts.")]),
);
getElement("histogram").hidden = !counted.length;
if (counted.length) getElement("histogram").append(createHistogram());
const side = createSpan("", createSpan("team0", data.names[0]), " on the");
getElement("matches").append(
  createTable(["Match", "Score", side, "Possession, %", "Shots", "", ""], data.matches.map(createMatchRow)),
);
