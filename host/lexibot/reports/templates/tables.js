// Draws the robots' tables at the moment that the slider names. run_report.py packs the data.
"use strict";

const BEST = 128; // the bit that marks a row's highest entry; the rest is the entry's shade
const MOST_LABELS = 16;
const PLAY_MILLISECONDS = 5000;

const [moment, when, play, pager, grid, packed] =
  ["moment", "when", "play", "robots", "tables", "slider"].map((id) => document.getElementById(id));
const run = JSON.parse(packed.textContent);
const entries = atob(run.entries);
const offsets = [0];
for (const [rows, columns] of run.shapes) offsets.push(offsets.at(-1) + rows * columns);

const large = Math.max(...run.shapes[0]) > MOST_LABELS;
const robotsAPage = large ? 6 : 20;
const receives = (robot) => robot >= run.speakers;
const shade = (entry) => (entry % BEST) / (BEST - 1);
let views = [];
let timer = null;

function entryOf(robot, row, column) {
  const start = moment.valueAsNumber * offsets.at(-1) + offsets[robot];
  return entries.charCodeAt(start + row * run.shapes[robot][1] + column);
}

function draw(view) {
  const { robot, canvas } = view;
  const [rows, columns] = run.shapes[robot];
  const labels = receives(robot) ? [...Array(rows).keys()].map(String) : run.labels;
  const pen = canvas.getContext("2d");
  const font = "11px system-ui, sans-serif";
  pen.font = font;
  const width = canvas.clientWidth;
  const left = 6 + Math.min(width / 3, Math.max(...labels.map((l) => pen.measureText(l).width)));
  const across = Math.max(1, (width - left) / columns);
  const down = Math.min(30, Math.max(across, 14 / Math.ceil(rows / MOST_LABELS)));
  const gap = Math.min(across, down) > 10 ? 2 : 0;
  Object.assign(view, { left, across, down });

  canvas.width = width * devicePixelRatio;
  canvas.height = (rows * down + 16) * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const entry = entryOf(robot, row, column);
      const [x, y, w, h] = [left + column * across, row * down, across - gap, down - gap];
      pen.globalAlpha = 0.07 + 0.93 * shade(entry);
      pen.fillStyle = run.colours[receives(robot) ? row : column];
      pen.fillRect(x, y, w, h);
      pen.globalAlpha = 1;
      if (entry >= BEST) {
        pen.fillStyle = shade(entry) > 0.6 ? "#fff" : "#1c2430";
        pen.beginPath();
        pen.arc(x + w / 2, y + h / 2, Math.min(3, w / 4, h / 4), 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  Object.assign(pen, { font, fillStyle: "#5b6675", textBaseline: "middle", textAlign: "right" });
  for (let row = 0; row < rows; row += Math.ceil(14 / down)) {
    pen.fillText(labels[row], left - 5, Math.max(6, (row + 0.5) * down), left - 6);
  }
  pen.textAlign = "center";
  for (let column = 0; column < columns; column += Math.ceil(18 / across)) {
    pen.fillText(column, left + (column + 0.5) * across - gap / 2, rows * down + 8);
  }
}

function describe({ robot, left, across, down }, event) {
  const row = Math.floor(event.offsetY / down);
  const column = Math.floor((event.offsetX - left) / across);
  const [rows, columns] = run.shapes[robot];
  if (row >= rows || column < 0 || column >= columns) return "";
  const value = (shade(entryOf(robot, row, column)) * run.highest).toPrecision(2);
  return receives(robot)
    ? `signal ${row}, action ${column}: about ${value}`
    : `${run.meanings[row]}, signal ${column}: about ${value}`;
}

function showMoment() {
  const rounds = run.rounds[moment.valueAsNumber];
  when.value = rounds ? `after ${run.roundNoun} ${rounds.toLocaleString("en")}` : "at the start";
  views.forEach(draw);
}

function showRobots() {
  const first = Number(pager.value);
  grid.replaceChildren();
  views = run.robots.slice(first, first + robotsAPage).map((name, place) => {
    const [figure, caption, canvas] =
      ["figure", "figcaption", "canvas"].map((tag) => document.createElement(tag));
    const view = { robot: first + place, canvas };
    caption.textContent = name;
    canvas.onmousemove = (event) => (canvas.title = describe(view, event));
    figure.append(caption, canvas);
    grid.append(figure);
    return view;
  });
  showMoment();
}

function pause() {
  timer = clearInterval(timer);
  play.textContent = "Play";
}

play.onclick = () => {
  if (timer) return pause();
  if (moment.value === moment.max) moment.value = 0;
  play.textContent = "Pause";
  showMoment();
  timer = setInterval(() => {
    moment.stepUp();
    showMoment();
    if (moment.value === moment.max) pause();
  }, Math.min(700, PLAY_MILLISECONDS / run.rounds.length));
};

for (let first = 0; first < run.robots.length; first += robotsAPage) {
  const last = Math.min(first + robotsAPage, run.robots.length) - 1;
  pager.add(new Option(`${run.robots[first]} to ${run.robots[last]}`, first));
}
pager.hidden = pager.length === 1;
const narrowest = receives(1) ? "24rem" : large ? "20rem" : "12rem";
grid.style.setProperty("--table-width", narrowest);
pager.onchange = showRobots;
moment.oninput = showMoment;
addEventListener("resize", showMoment);
showRobots();
