// The team where it stands, coloured by dialect, as network.py describes it.
function followNetwork(network) {
  const SMALLEST = 380, MARGIN = 34;
  const CORNERS = [24, 4, 4, 6], TURNS = [0, 0.5, 0, 0]; // of a circle, square, diamond and hexagon
  const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [0.6, 1], [-0.6, 1], [0.6, -1], [-0.6, -1]];
  const MOST_NAMES = 20;
  const [stage, key] = ["#network .drawing", "#dialects"].map((name) => document.querySelector(name));
  const { robots, labels, rules } = network;
  let size, radius; // of the picture and of a robot
  const letterOf = (dialect) => (dialect?.letter >= 0 ? String.fromCharCode(65 + dialect.letter) : "");
  const colourOf = (dialect) => (dialect ? (network.colours[dialect.letter] ?? "var(--paper)") : "var(--line)");
  const either = (each, at) => each[each.length > 1 ? at : 0];

  function outline([x, y], shape) {
    const corners = CORNERS[shape], reach = radius * (corners === 4 ? 1.22 : 1);
    return Array.from({ length: corners }, (_, corner) => {
      const angle = (2 * Math.PI * (corner + TURNS[shape])) / corners;
      return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    }).join(" ");
  }

  // Each name takes a spot beside its robot: the one with the most room, if any has enough.
  function names(spots) {
    const taken = spots.map(([x, y]) => [x, y, radius, radius]);
    return spots.flatMap(([x, y], robot) => {
      const [wide, high] = [3.3 * labels[robot].length + 1, 6];
      const inside = (middle, half) => Math.min(size - half, Math.max(half, middle));
      const [best] = SIDES.map(([right, down]) => {
        const u = inside(x + right * (radius + wide + 3), wide), v = inside(y + down * (radius + high + 3), high);
        const gaps = taken.map(([a, b, w, h]) => Math.max(Math.abs(u - a) - wide - w, Math.abs(v - b) - high - h));
        const outward = Math.hypot(u - size / 2, v - size / 2) / size;
        return { u, v, room: gaps[robot] < 0 ? -1 : Math.min(4, ...gaps.filter((_, at) => at !== robot)), outward };
      }).sort((one, other) => other.room - one.room || other.outward - one.outward);
      if (best.room < 0) return [];
      taken.push([best.u, best.v, wide, high]);
      return svg("text", { class: "name", x: best.u, y: best.v }, labels[robot]);
    });
  }

  function entry(dialect, members, saying) {
    const who = members.length > MOST_NAMES ? [] : members.flatMap((name, at) => [" ", html("span", {}, name + ",".repeat(at < members.length - 1))]);
    const count = `${members.length.toLocaleString("en")} robot${members.length > 1 ? "s" : ""}`;
    return html("li", {},
      html("strong", { style: `background: ${colourOf(dialect)}` }, letterOf(dialect)),
      html("div", { class: "words" }, ...saying),
      html("div", { class: "note" }, count, who.length ? ":" : "", ...who));
  }

  const word = (signal, meaning) =>
    network.meanings.length ? html("span", {}, `${network.meanings[meaning]}\u00a0`, chip(signal)) : chip(signal);

  follow((at) => {
    const { ranks, dialects } = network.moments[at];
    // A larger team gets finer print, as far as the screen allows.
    size = Math.max(SMALLEST, printing ? 0 : Math.min(90 * Math.sqrt(robots.length), stage.clientWidth));
    const side = size - 2 * MARGIN;
    radius = Math.max(3, Math.min(13, network.room * side));
    const spots = either(network.positions, at).map((spot) => spot.map((share) => MARGIN + share * side));
    const links = network.links ? either(network.links, at) : [];
    const newest = network.newest[at];
    const halo = newest === null ? [] : [svg("circle", { class: "newest", cx: spots[newest][0], cy: spots[newest][1], r: 1.2 * radius + 2 })];
    const lines = links.map(([one, other]) => {
      const [[x1, y1], [x2, y2]] = [spots[one], spots[other]];
      const kind = ranks[one] === ranks[other] ? "link" : "link between";
      return svg("line", { class: kind, x1, y1, x2, y2, "data-robots": [one, other] });
    });
    const bodies = spots.flatMap(([x, y], robot) => {
      const dialect = dialects[ranks[robot]], letter = letterOf(dialect);
      const about = [robots[robot], letter && `dialect ${letter}`, network.ruleNames[rules[robot]], robot === newest && "the newest"];
      const points = outline([x, y], rules[robot] % CORNERS.length);
      const title = svg("title", {}, about.filter(Boolean).join(", "));
      const body = svg("polygon", { class: "robot", points, "stroke-width": radius / 16, style: `fill: ${colourOf(dialect)}` }, title);
      return radius >= 7 ? [body, svg("text", { class: "letter", x, y }, letter)] : body;
    });
    stage.replaceChildren(svg("svg", { viewBox: `0 0 ${size} ${size}` },
      ...(network.arena ? [svg("rect", { class: "floor", x: MARGIN, y: MARGIN, width: side, height: side })] : []),
      svg("g", { opacity: Math.max(0.2, Math.min(1, (1.5 * robots.length) / (links.length + 1))) }, ...lines),
      ...halo, ...bodies,
      ...(robots.length <= 100 ? names(spots) : [])));

    const count = Math.max(...ranks) + 1;
    const others = robots.filter((_, robot) => ranks[robot] >= dialects.length);
    key.replaceChildren(
      ...dialects.map((dialect, rank) =>
        entry(dialect, robots.filter((_, robot) => ranks[robot] === rank),
              dialect.letter >= 0 ? dialect.signals.map(word) : ["undecided about every meaning"])),
      ...(others.length ? [entry(null, others, [`other dialects: ${count - dialects.length}`])] : []));
    const shown = dialects.filter((dialect) => dialect.letter >= 0).length + count - dialects.length;
    stage.ariaLabel = `The team ${when.value}, with ${shown} dialect${shown === 1 ? "" : "s"}. ${halo.length ? `The newest robot is ${robots[newest]}. ` : ""}The list of dialects names their robots.`;
  });
}
