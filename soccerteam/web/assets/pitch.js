// Drawing on a canvas in the server's frame: metres from the centre spot, and degrees clockwise.

const VIEW_SIZE = { length: 114, width: 75 };
const PLAYER_RADIUS = 1.25;
const RADIANS_PER_DEGREE = Math.PI / 180;

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const interpolate = (a, b, fraction) => ({ x: a.x + (b.x - a.x) * fraction, y: a.y + (b.y - a.y) * fraction });
const offsetPolar = (from, angle, length) => ({
  x: from.x + length * Math.cos(angle),
  y: from.y + length * Math.sin(angle),
});

class Pitch {
  static goalWidth = 14.02; // metres; a match page sets its log's value

  /** `draw` is called again whenever the canvas changes its size. */
  constructor(canvas, draw) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    new ResizeObserver(draw).observe(canvas);
  }

  clear(background = "#1f5c3a") {
    const { canvas, context } = this;
    const scale = (canvas.clientWidth * devicePixelRatio) / VIEW_SIZE.length;
    const pixels = Math.round(VIEW_SIZE.length * scale);
    if (canvas.width !== pixels) [canvas.width, canvas.height] = [pixels, Math.round(VIEW_SIZE.width * scale)];
    context.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
    context.fillStyle = background;
    context.fillRect(-VIEW_SIZE.length, -VIEW_SIZE.width, 2 * VIEW_SIZE.length, 2 * VIEW_SIZE.width);
    context.fillStyle = "#ffffff06";
    for (let x = -52.5; x < 52; x += 17.5) context.fillRect(x, -34, 8.75, 68);
    this.drawPath({ stroke: "#ffffff70", width: 0.18 }, () => {
      context.rect(-52.5, -34, 105, 68);
      context.moveTo(0, -34);
      context.lineTo(0, 34);
      for (const end of [-1, 1]) {
        context.rect(end * 52.5, -20.16, end * -16.5, 40.32);
        context.rect(end * 52.5, -9.16, end * -5.5, 18.32);
        context.rect(end * 52.5, -Pitch.goalWidth / 2, end * 2.44, Pitch.goalWidth);
      }
      context.moveTo(9.15, 0);
      context.arc(0, 0, 9.15, 0, 2 * Math.PI);
    });
  }

  getEventPoint(event) {
    const metresPerPixel = VIEW_SIZE.length / this.canvas.clientWidth;
    return {
      x: event.offsetX * metresPerPixel - VIEW_SIZE.length / 2,
      y: event.offsetY * metresPerPixel - VIEW_SIZE.width / 2,
    };
  }

  drawPath({ fill, stroke, width = 0.2, dash = [], opacity = 1 }, buildPath) {
    const { context } = this;
    context.save();
    context.beginPath();
    buildPath();
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, globalAlpha: opacity });
    context.setLineDash(dash);
    if (fill) context.fill();
    if (stroke) context.stroke();
    context.restore();
  }

  drawCircle(centre, radius, style) {
    this.drawPath(style, () => this.context.arc(centre.x, centre.y, radius, 0, 2 * Math.PI));
  }

  drawLine(points, style) {
    this.drawPath(style, () => points.forEach((point) => this.context.lineTo(point.x, point.y)));
  }

  /** Draw an arrow that ends `gap` metres before `to`. */
  drawArrow(from, to, style, gap = 0) {
    const headLength = 0.8 + 2.5 * (style.width ?? 0.2);
    if (distance(from, to) < gap + headLength) return;
    const reverseAngle = Math.atan2(from.y - to.y, from.x - to.x);
    const tip = offsetPolar(to, reverseAngle, gap);
    this.drawLine([from, offsetPolar(tip, reverseAngle, 0.9 * headLength)], style);
    const corners = [
      tip,
      offsetPolar(tip, reverseAngle - 0.4, headLength),
      offsetPolar(tip, reverseAngle + 0.4, headLength),
    ];
    this.drawLine(corners, { fill: style.stroke, opacity: style.opacity });
  }

  drawCone(centre, direction, angle, radius, style) {
    this.drawPath(style, () => {
      this.context.moveTo(centre.x, centre.y);
      this.context.arc(
        centre.x,
        centre.y,
        radius,
        (direction - angle / 2) * RADIANS_PER_DEGREE,
        (direction + angle / 2) * RADIANS_PER_DEGREE,
      );
    });
  }

  drawLabel(centre, text, size, colour) {
    const { context } = this;
    context.save();
    context.translate(centre.x, centre.y);
    context.scale(size / 20, size / 20); // browsers lay out tiny fonts badly
    Object.assign(context, { font: "bold 20px system-ui, sans-serif", textAlign: "center", fillStyle: colour });
    context.fillText(text, 0, 7);
    context.restore();
  }

  drawPlayer(pos, index, { radius = PLAYER_RADIUS, goalie = false, opacity = 1 } = {}) {
    const outline = goalie ? { stroke: "#fff", width: 0.35 } : { stroke: "#0008", width: 0.12 };
    this.drawCircle(pos, radius, { fill: TEAM_COLOURS[getTeamIndex(index)], opacity, ...outline });
    this.drawLabel(pos, getUnum(index), 1.2 * radius, "#10151b");
  }

  drawBall(pos) {
    this.drawCircle(pos, 0.6, { fill: "#fff", stroke: "#000", width: 0.15 });
  }
}
