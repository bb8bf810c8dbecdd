// A grid world with each cell's signal and move, as oneway.py describes it.
function followMap(map) {
  const stage = document.querySelector("#map .drawing");
  const [rows, columns] = [map.rows.length, map.rows[0].length];
  const SIZE = Math.max(44, Math.min(72, 340 / Math.max(rows, columns)));
  const EDGE = 0.34 * SIZE; // from a cell's middle to the words at its top or bottom
  const middle = ([row, column]) => [(column + 0.5) * SIZE, (row + 0.5) * SIZE];
  const label = (kind, [x, y], words) => svg("text", { class: kind, x, y }, words);

  const ground = [], signs = [];
  map.rows.forEach((marks, row) => [...marks].forEach((mark, column) => {
    const [kind, [x, y]] = [map.marks[mark], middle([row, column])];
    ground.push(svg("rect", { class: `cell ${kind}`, x: x - SIZE / 2, y: y - SIZE / 2, width: SIZE, height: SIZE, rx: 4 }));
    if (kind === "start") signs.push(label("sign", [x + (SIZE - 44) / 2 + 5, y - EDGE], kind));
    else if (kind !== "floor" && kind !== "wall") signs.push(label("sign", [x, y], kind));
  }));

  function words([state, signals, moves, onPath]) {
    const said = signals.length ? `signal ${signals.join(" or ")}` : "undecided";
    return `state ${state}: ${said}, ${moves.join(" or ") || "undecided"}${onPath ? "" : ", off the path"}`;
  }

  function cell(advice, roomy) {
    const [state, [signal = -1], moves, onPath, helps] = advice;
    const [x, y] = middle(map.cells[state]);
    const arrow = moves.length === 1 ? map.arrows[moves[0]] : moves.length ? "*" : "?";
    const move = moves.length > 1 ? moves.map((each) => map.arrows[each]).join("") : moves.join();
    const colour = signalColour(signal);
    const kind = `${onPath ? "on" : "off"}${helps === false && moves.length ? " astray" : ""}`;
    return svg("g", { class: kind, "data-state": state },
      svg("title", {}, words(advice)),
      svg("rect", { x: x - 18, y: y - 9, width: 36, height: 18, rx: 4, fill: colour, stroke: colour }),
      label("signal", [x, y], signal < 0 && !moves.length ? "?" : `${signal < 0 ? "?" : signal}${arrow}`),
      ...(roomy ? [label("move", [x, y + EDGE], move), label("state", [x - EDGE, y - EDGE], state)] : []));
  }

  follow((at) => {
    const { advice, path } = map.moments[at];
    const band = path.map((ends) => {
      const [[x1, y1], [x2, y2]] = ends.map(middle);
      return svg("line", { class: "path", x1, y1, x2, y2 });
    });
    const roomy = stage.clientWidth / columns >= 40; // else the small words could not be read
    const frame = { viewBox: `0 0 ${columns * SIZE} ${rows * SIZE}`, style: `--rows: ${rows}; --columns: ${columns}` };
    const cells = advice.map((each) => cell(each, roomy));
    stage.replaceChildren(svg("svg", frame, svg("g", { class: roomy ? "" : "terse" }, ...ground, ...band, ...cells, ...signs)));
    const onPath = advice.filter(([, , , onPath]) => onPath).map(words);
    stage.ariaLabel = `The map ${when.value}. On the path: ${onPath.join("; ")}.`;
  });
}
