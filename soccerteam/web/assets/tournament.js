// The tournament page. The tables arrive as text; this script adds the links.

const createLink = (href, ...children) => createElement("a", { href }, ...children);

function createTableCard({ title, header, rows }) {
  return createElement("section", { className: "card ranked" }, createElement("h2", {}, title), createTable(header, rows));
}

function linkCrossTableRow([rank, name, ...cells]) {
  const links = cells.map((text, index) => {
    const opponent = data.crossTable.header[index + 2];
    return text && createLink(data.series.find(({ names }) => names.includes(name) && names.includes(opponent)).link, text);
  });
  return [rank, name, ...links];
}

function createScore({ score, description, isFlagged, isCounted, link }) {
  const suffix = isCounted ? (isFlagged ? " (flagged)" : "") : " (left out)";
  const label = createSpan(isFlagged ? "bad" : "", (score.join(" : ") || "no score") + suffix);
  return Object.assign(link ? createLink(link, label) : label, { title: description });
}

function createSeriesRow({ names, link, matchCount, matches }) {
  const omittedCount = matchCount - matches.length;
  const scores = [...matches.map(createScore), ...(omittedCount ? [createLink(link, `${omittedCount} more`)] : [])];
  return [createLink(link, names.join(" against ")), createElement("div", { className: "scores" }, ...scores)];
}

function showLines(id, lines) {
  setChildren(id, ...lines.map((line) => createElement("p", {}, line)));
  getElement(id).hidden = !lines.length;
}

const [{ matchCount }] = data.series;
setChildren("subtitle", `${data.crossTable.rows.length} teams, ${matchCount} match${matchCount > 1 ? "es" : ""} a pair`);
showLines("faults", data.faults);
showLines("notes", data.notes);
setChildren("standings", ...data.standings.map(createTableCard));
setChildren("cross-table", createTableCard({ ...data.crossTable, rows: data.crossTable.rows.map(linkCrossTableRow) }));
getElement("series").append(createTable(["Series", "Scores"], data.series.map(createSeriesRow)));
