// Helpers shared by all pages. Text is inserted only as text nodes, so it is never parsed as HTML.

const data = JSON.parse(document.getElementById("data").textContent);
const TEAM_SIZE = 11;
const PLAYER_COUNT = 2 * TEAM_SIZE;
const TEAM_COLOURS = [0, 1].map((team) => getComputedStyle(document.body).getPropertyValue(`--team${team}`).trim());

const getElement = (id) => document.getElementById(id);
const setChildren = (id, ...children) => getElement(id).replaceChildren(...children);
const range = (count) => [...Array(count).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const getTeamIndex = (player) => Math.floor(player / TEAM_SIZE);
const getUnum = (player) => (player % TEAM_SIZE) + 1;
const toWords = (name) => name.replaceAll("_", " ");
const formatSigned = (value, digits) => (value > 0 ? "+" : "") + value.toFixed(digits).replace("-", "−");

function createElement(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const createSpan = (className, ...children) => createElement("span", { className }, ...children);

function createTable(titles, rows) {
  const createRow = (tag, cells) => createElement("tr", {}, ...cells.map((cell) => createElement(tag, {}, cell)));
  const body = createElement("tbody", {}, ...rows.map((cells) => createRow("td", cells)));
  return createElement("table", {}, createElement("thead", {}, createRow("th", titles)), body);
}

function decodeDeltas(bytes, stepCount) {
  const count = bytes.length / 4;
  const values = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const zigzag = bytes[i] | (bytes[count + i] << 8) | (bytes[2 * count + i] << 16) | (bytes[3 * count + i] << 24);
    values[i] = (i % stepCount ? values[i - 1] : 0) + ((zigzag >>> 1) ^ -(zigzag & 1));
  }
  return values;
}

/** Invert `pack_column` of page_writer.py. Return a function from (step, index in the row) to a number or a point. */
async function unpackColumn({ stepCount, scale, isPoint, data }) {
  const text = atob(data);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const values = decodeDeltas(bytes, stepCount);
  const getNumber = (step, index = 0) => values[index * stepCount + step] / scale;
  const getPoint = (step, index = 0) => ({ x: getNumber(step, 2 * index), y: getNumber(step, 2 * index + 1) });
  return Object.assign(isPoint ? getPoint : getNumber, { width: values.length / stepCount / (isPoint ? 2 : 1) });
}

async function unpackColumns(columns) {
  const entries = Object.entries(columns).map(async ([name, column]) => [name, await unpackColumn(column)]);
  return Object.fromEntries(await Promise.all(entries));
}
