// Lists what would keep a person from reading the page as it is laid out now.
() => {
  const SMALLEST = matchMedia("print").matches ? 8 : 9.5; // px
  const flaws = [];
  const edge = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > edge) flaws.push("the page is wider than the screen");
  for (const box of document.querySelectorAll(".scroll, .drawing")) {
    if (box.scrollWidth > box.clientWidth + 1) flaws.push(`cut off: ${box.textContent.trim().slice(0, 40)}`);
  }
  for (const line of document.querySelectorAll(".command")) {
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
      for (const option of texts.currentNode.data.matchAll(/--[\w-]+/g)) {
        range.setStart(texts.currentNode, option.index);
        range.setEnd(texts.currentNode, option.index + option[0].length);
        if (range.getClientRects().length > 1) flaws.push(`a line ends within ${option[0]}`);
      }
    }
  }
  for (const picture of document.querySelectorAll("img, canvas, svg")) {
    if (!picture.alt && !picture.closest("[aria-label]")) flaws.push(`no words for a ${picture.tagName}`);
  }

  const brightness = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map(Number);
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
  };
  const paper = brightness(getComputedStyle(document.body).backgroundColor);
  const dark = matchMedia("screen and (prefers-color-scheme: dark)").matches;
  if (paper < 0.5 !== dark) flaws.push("the page has the wrong theme");

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [words, element] = [texts.currentNode.data.trim(), texts.currentNode.parentElement];
    if (!words || !element.checkVisibility() || element.matches("title, option")) continue;
    const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
    const drawing = element.closest("svg");
    const matrix = drawing ? element.getScreenCTM() : { a: 1, b: 0 };
    const size = parseFloat(style.fontSize) * Math.hypot(matrix.a, matrix.b);
    if (size < SMALLEST) flaws.push(`${size.toFixed(1)} px: ${words}`);
    const frame = drawing?.getBoundingClientRect() ?? { left: 0, right: edge };
    if (box.left < frame.left - 2 || box.right > frame.right + 2) flaws.push(`cut off: ${words}`);
    const ink = drawing ? style.fill : style.color;
    const onColour = ["rgb(0, 0, 0)", "rgb(255, 255, 255)"].includes(ink);
    if (!onColour && Math.abs(brightness(ink) - paper) < 0.3) flaws.push(`faint: ${words}`);
  }
  return flaws;
}
