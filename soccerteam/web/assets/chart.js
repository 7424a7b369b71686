// Small charts in SVG.

const CHART_LAYOUT = { width: 1050, height: 260, left: 44, right: 14, top: 12, bottom: 42 };

function createSvgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Return about `count` round tick values within [low, high], at least `minSpacing` apart. */
function computeTicks([low, high], count, minSpacing) {
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const spacing = Math.max(minSpacing, power * [1, 2, 5, 10].find((factor) => factor * power * count >= high - low));
  const first = Math.ceil(low / spacing - 1e-9);
  return range(Math.floor(high / spacing + 1e-9) - first + 1).map((i) => Number(((first + i) * spacing).toFixed(6)));
}

/** `createMarks` receives the x and y scale functions and returns the SVG elements. The x ticks are integers. */
function createChart({ xRange, yRange, title, hasIntegerY = false }, createMarks) {
  const { width, height, left, right, top, bottom } = CHART_LAYOUT;
  const x = (value) => left + ((value - xRange[0]) / (xRange[1] - xRange[0])) * (width - left - right);
  const y = (value) => top + ((yRange[1] - value) / (yRange[1] - yRange[0])) * (height - top - bottom);
  const createText = (x, y, anchor, content) => createSvgElement("text", { x, y, "text-anchor": anchor }, content);
  const grid = computeTicks(yRange, 5, Number(hasIntegerY)).flatMap((value) => [
    createSvgElement("line", { x1: left, x2: width - right, y1: y(value), y2: y(value), stroke: "var(--line)" }),
    createText(left - 8, y(value) + 4, "end", value),
  ]);
  const labels = computeTicks(xRange, 15, 1).map((value) =>
    createText(x(value), height - bottom + 18, "middle", value),
  );
  const caption = createText(width / 2, height - 4, "middle", title);
  return createSvgElement(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img" },
    ...grid,
    ...labels,
    caption,
    ...createMarks(x, y),
  );
}
