// Two teams' statistics side by side.

const HIDDEN_IF_ZERO = ["shootout_goals", "yellow_cards", "red_cards"];

function createComparison(teams) {
  const formatValue = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 1000 ? 1 : 0 });
  return Object.entries(data.titles)
    .filter(([name]) => !HIDDEN_IF_ZERO.includes(name) || teams.some((team) => team[name]))
    .map(([name, title]) => {
      const values = teams.map((team) => team[name]);
      const bars = values.map((value, team) =>
        createElement("i", { className: `team${team}`, style: `flex: ${value / (sum(values) || 1)}` }),
      );
      const texts = [
        createSpan("", formatValue(values[0])),
        createSpan("faint", title),
        createSpan("", formatValue(values[1])),
      ];
      return createElement("div", { className: "figure" }, ...texts, createSpan("bar", ...bars));
    });
}
