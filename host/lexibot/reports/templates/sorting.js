// Sorts each table by the column that is chosen from its list, or whose heading is clicked.
for (const section of document.querySelectorAll(".sortable")) {
  const [choice, reverse, body] = ["select", "button", "tbody"].map((tag) => section.querySelector(tag));
  const headings = [...section.querySelectorAll("th")];
  const rows = [...body.rows];
  let direction = 1;

  const sortBy = (column, way) => {
    [choice.selectedIndex, direction] = [column, way];
    const entries = rows.map((row) => {
      const words = row.cells[column].textContent;
      return { row, words, number: parseFloat(words.replace(/^[<>]=|,/g, "")), none: words === "–" };
    });
    const order = (a, b) => a.number - b.number || a.words.localeCompare(b.words, "en", { numeric: true });
    entries.sort((a, b) => a.none - b.none || way * order(a, b));
    body.append(...entries.map((entry) => entry.row));
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", way > 0 ? "ascending" : "descending");
  };

  headings.forEach((heading, column) => {
    heading.onclick = () => sortBy(column, column === choice.selectedIndex ? -direction : 1);
  });
  choice.onchange = () => sortBy(choice.selectedIndex, 1);
  reverse.onclick = () => sortBy(choice.selectedIndex, -direction);
  // After Back, the browser may have restored the choice but not the order.
  addEventListener("pageshow", () => choice.selectedIndex && sortBy(choice.selectedIndex, direction));
}
