// The slider through a run's moments, and what the pictures that follow it share.

const PLAY_MILLISECONDS = 8000;

const [moment, when, play] = ["moment", "when", "play"].map((id) => document.getElementById(id));
const run = JSON.parse(document.getElementById("slider").textContent);
const followers = [];
let timer = null;
let printing = matchMedia("print").matches;

// Children that are strings become text, so no name is ever read as markup.
function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
const svg = (tag, ...rest) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);
const signalColour = (signal) => run.colours.at(signal); // the last is for -1, undecided
const chip = (signal) => html("span", { class: "chip", style: `background: ${signalColour(signal)}` }, signal < 0 ? "?" : signal);

function follow(draw) {
  followers.push(draw);
  draw(moment.valueAsNumber);
}

function showMoment() {
  for (const draw of followers) draw(moment.valueAsNumber);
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
moment.oninput = showMoment;
addEventListener("resize", showMoment);
addEventListener("pageshow", showMoment); // going back may have restored the slider

function showOnPaper(onPaper) {
  printing = onPaper;
  showMoment();
}
matchMedia("print").onchange = ({ matches }) => showOnPaper(matches);
addEventListener("beforeprint", () => showOnPaper(true));
addEventListener("afterprint", () => showOnPaper(false));

follow((at) => {
  const rounds = run.rounds[at];
  when.value = rounds ? run.wording.replace("#", rounds.toLocaleString("en")) : "at the start";
  moment.ariaValueText = when.value;
});

if (run.cursor) {
  const { xs, top, bottom } = run.cursor;
  const line = svg("line", { class: "cursor", y1: top, y2: bottom });
  document.querySelector("#learning svg").append(line);
  follow((at) => filled(line, { x1: xs[at], x2: xs[at] }));
}
