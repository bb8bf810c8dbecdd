// The robots' tables, as slider.py packs them.
function followTables(tables) {
  const BEST = 128; // the bit that marks a row's highest entry; the rest is the entry's shade
  const [pager, grid] = ["robots", "tables"].map((id) => document.getElementById(id));
  const entries = atob(tables.entries);
  const offsets = [0];
  for (const [rows, columns] of tables.shapes) offsets.push(offsets.at(-1) + rows * columns);
  const robotsAPage = Math.max(...tables.shapes[0]) > 16 ? 6 : 20;
  const receives = (robot) => robot >= tables.speakers;
  const shade = (entry) => (entry % BEST) / (BEST - 1);
  const numbers = (count) => Array.from({ length: count }, (_, number) => String(number));
  const rowName = (robot, row) => (receives(robot) ? `signal ${row}` : tables.meanings[row]);
  const columnName = (robot, column) => (receives(robot) ? tables.actions[column] : `signal ${column}`);
  let canvases = new Map();

  function entryOf(robot, row, column) {
    const start = moment.valueAsNumber * offsets.at(-1) + offsets[robot];
    return entries.charCodeAt(start + row * tables.shapes[robot][1] + column);
  }

  function paint(robot, canvas, size) {
    const [rows, columns] = tables.shapes[robot];
    const [width, height] = size.map((pixels) => 2 * pixels); // fine enough for paper
    const pen = Object.assign(canvas, { width, height }).getContext("2d");
    const [across, down] = [width / columns, height / rows];
    const gap = Math.min(across, down) > 20 ? 4 : 0;
    const dots = new Path2D();
    const choices = [];
    for (let row = 0; row < rows; row++) {
      let choice = "undecided";
      for (let column = 0; column < columns; column++) {
        const entry = entryOf(robot, row, column);
        pen.globalAlpha = 0.07 + 0.93 * shade(entry);
        pen.fillStyle = signalColour(receives(robot) ? row : column);
        pen.fillRect(column * across + gap / 2, row * down + gap / 2, across - gap, down - gap);
        if (entry < BEST) continue;
        const [x, y, radius] = [(column + 0.5) * across, (row + 0.5) * down, Math.min(7, across / 3, down / 3)];
        dots.moveTo(x + radius, y);
        dots.arc(x, y, radius, 0, 2 * Math.PI);
        choice = columnName(robot, column);
      }
      choices.push(`${rowName(robot, row)}: ${choice}`);
    }
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#fff", lineWidth: 2.5 }).stroke(dots);
    pen.fill(dots);
    canvas.ariaLabel = `The table of ${tables.robots[robot]} ${when.value}. ${choices.join("; ")}`;
  }

  function describe(robot, { target, offsetX, offsetY }) {
    const [rows, columns] = tables.shapes[robot];
    const row = Math.min(rows - 1, Math.floor((rows * offsetY) / target.clientHeight));
    const column = Math.min(columns - 1, Math.floor((columns * offsetX) / target.clientWidth));
    const value = (shade(entryOf(robot, row, column)) * tables.highest).toPrecision(2);
    target.title = `${rowName(robot, row)}, ${columnName(robot, column)}: about ${value}`;
  }

  function ticks(labels, side, most) {
    const step = Math.ceil(labels.length / most);
    const spans = labels.map((label, at) => html("span", { style: `grid-${side}: ${at + 1}` }, label));
    return html("div", { class: "ticks" }, ...spans.filter((_, at) => at % step === 0));
  }

  function matrix(robot) {
    const [rows, columns] = tables.shapes[robot];
    const [down, across] = receives(robot) ? ["signal heard", "action"] : [tables.noun, "signal"];
    const canvas = html("canvas", { role: "img" });
    canvas.onmousemove = (event) => describe(robot, event);
    canvases.set(robot, canvas);
    const parts = [
      html("span", { class: "down" }, down),
      ticks(receives(robot) ? numbers(rows) : tables.labels, "row", 22),
      canvas,
      ticks(receives(robot) ? tables.actions.map((name) => name.replace("action ", "")) : numbers(columns), "column", 16),
      html("span", { class: "across" }, across),
    ];
    const body = html("div", { class: "matrix", style: `--rows: ${rows}; --columns: ${columns}` }, ...parts);
    return html("figure", {}, html("figcaption", {}, tables.robots[robot]), body);
  }

  function show() {
    const first = printing ? 0 : Number(pager.value);
    const places = [...tables.robots.keys()].slice(first, printing ? undefined : first + robotsAPage);
    if (String(places) !== String([...canvases.keys()])) {
      canvases = new Map();
      grid.replaceChildren(...places.map(matrix));
    }
    // Sizes are read before any is set, since each change would lay the page out again.
    const sizes = [...canvases.values()].map((canvas) => [canvas.clientWidth, canvas.clientHeight]);
    places.forEach((robot, at) => paint(robot, canvases.get(robot), sizes[at]));
  }

  for (let first = 0; first < tables.robots.length; first += robotsAPage) {
    const names = tables.robots.slice(first, first + robotsAPage);
    pager.add(new Option(`${names[0]} to ${names.at(-1)}`, first));
  }
  pager.hidden = pager.length === 1;
  const widest = Math.max(...tables.labels.map((label) => label.length));
  const room = 4 + 0.45 * widest + 1.15 * Math.min(16, Math.max(4, tables.shapes[0][1]));
  grid.style.setProperty("--table-width", `${receives(1) ? "max(20rem, 40%)" : `${room}rem`}`);

  pager.onchange = show;
  follow(show);
}
