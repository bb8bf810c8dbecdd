// A grid world with each cell's signal and move, as oneway.py describes it.
function followMap(map) {
  const SMALLEST = 42, PAPER_WIDTH = 688; // in pixels: a cell that can be read, and a page of A4
  const stage = document.querySelector("#map .drawing");
  const [rows, columns] = [map.rows.length, map.rows[0].length];
  let size, across; // of a cell, and the cells in a strip of the map
  const label = (kind, [x, y], words) => svg("text", { class: kind, x, y }, words);
  const middle = ([row, column]) =>
    [(column % across) + 0.5, row + 0.5 + Math.floor(column / across) * (rows + 0.5)].map((n) => n * size);

  function words([state, signal, moves, onPath]) {
    const said = signal < 0 ? "undecided" : `signal ${signal}`;
    return `state ${state}: ${said}, ${moves.map((move) => map.moves[move]).join(" or ") || "undecided"}${onPath ? "" : ", off the path"}`;
  }

  function cell(advice) {
    const [state, signal, moves, onPath, helps] = advice;
    const [[x, y], edge] = [middle(map.cells[state]), 0.34 * size];
    const arrow = moves.length === 1 ? map.arrows[moves[0]] : moves.length ? "*" : "?";
    const move = moves.length > 1 ? moves.map((each) => map.arrows[each]).join("") : map.moves[moves[0]] ?? "";
    const colour = signalColour(signal);
    const kind = `${onPath ? "on" : "off"}${helps === false && moves.length ? " astray" : ""}`;
    return svg("g", { class: kind, "data-state": state },
      svg("title", {}, words(advice)),
      svg("rect", { x: x - 18, y: y - 9, width: 36, height: 18, rx: 4, fill: colour, stroke: colour }),
      label("signal", [x, y], signal < 0 && !moves.length ? "?" : `${signal < 0 ? "?" : signal}${arrow}`),
      label("move", [x, y + edge], move), label("state", [x - edge, y - edge], state));
  }

  // Each cell draws its half of a step, since the two may lie in different strips.
  function step([from, to]) {
    const [down, right] = [to[0] - from[0], to[1] - from[1]].map((n) => (n * size) / 2);
    return svg("path", { class: "path", d: `M${middle(from)}l${right},${down}M${middle(to)}l${-right},${-down}` });
  }

  follow((at) => {
    const { advice, path } = map.moments[at];
    const wide = stage.parentElement.matches(".wide"), width = printing ? PAPER_WIDTH : stage.clientWidth;
    const strips = wide ? Math.ceil(columns / Math.floor(width / SMALLEST)) : 1;
    const lines = strips * (rows + 0.5) - 0.5;
    across = Math.ceil(columns / strips);
    size = Math.max(44, Math.min(72, (wide ? 0.75 * width : 340) / across, 400 / lines));

    const ground = [], signs = [];
    map.rows.forEach((marks, row) => [...marks].forEach((mark, column) => {
      const [kind, [x, y]] = [map.marks[mark], middle([row, column])];
      ground.push(svg("rect", { class: `cell ${kind}`, x: x - size / 2, y: y - size / 2, width: size, height: size, rx: 4 }));
      if (kind === "start") signs.push(label("sign", [x + size / 2 - 15, y - 0.34 * size], kind));
      else if (kind !== "floor" && kind !== "wall") signs.push(label("sign", [x, y], kind));
    }));
    const frame = { viewBox: `0 0 ${across * size} ${lines * size}`, style: `--rows: ${lines}` };
    stage.replaceChildren(svg("svg", frame, ...ground, ...path.map(step), ...advice.map(cell), ...signs));
    const onPath = advice.filter(([, , , onPath]) => onPath).map(words);
    stage.ariaLabel = `The map ${when.value}. On the path: ${onPath.join("; ")}.`;
  });
}
