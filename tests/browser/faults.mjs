/** What is wrong with the graph as the browser has laid it out. */
export async function faults(app) {
  const alerts = await app.page.getByRole("alert").allTextContents();
  return [...alerts, ...app.errors.splice(0), ...(await app.page.evaluate(inspect))];
}

function inspect() {
  const svg = document.querySelector(".canvas > svg");
  if (!svg?.querySelector("[data-block], .remark")) return ["there is no graph"];
  const found = [];
  const toFigure = svg.getScreenCTM().inverse();
  const boxOf = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [from, to] = [new DOMPoint(left, top), new DOMPoint(right, bottom)].map((corner) =>
      corner.matrixTransform(toFigure),
    );
    return { left: from.x, top: from.y, right: to.x, bottom: to.y };
  };
  const SLACK = 2;
  const overlap = (a, b) =>
    a.left + SLACK < b.right &&
    b.left + SLACK < a.right &&
    a.top + SLACK < b.bottom &&
    b.top + SLACK < a.bottom;
  const within = (a, b) =>
    a.left + SLACK >= b.left &&
    a.right - SLACK <= b.right &&
    a.top + SLACK >= b.top &&
    a.bottom - SLACK <= b.bottom;

  const whole = {
    left: 0,
    top: 0,
    right: svg.width.baseVal.value,
    bottom: svg.height.baseVal.value,
  };
  const cards = Array.from(svg.parentNode.querySelectorAll("[data-block]"), (card) => ({
    card,
    name: card.dataset.block,
    box: boxOf(card.querySelector(".paper")),
  }));
  for (const [index, { card, name, box }] of cards.entries()) {
    if (!within(box, whole)) found.push(`block ${name} is outside the figure`);
    const other = cards.slice(0, index).find((other) => overlap(box, other.box));
    if (other) found.push(`blocks ${other.name} and ${name} overlap`);
    for (const text of card.querySelectorAll("text")) {
      if (text.textContent && !within(boxOf(text), box))
        found.push(`"${text.textContent}" spills out of ${name}`);
    }
  }
  const labels = svg.querySelector(".remark") ? svg.parentNode.querySelectorAll("text") : [];
  for (const text of labels) {
    if (!within(boxOf(text), whole)) found.push(`"${text.textContent}" is outside the figure`);
  }
  for (const edge of svg.parentNode.querySelectorAll("[data-edge]")) {
    const path = edge.querySelector("path");
    const length = path.getTotalLength();
    if (!(length > 0)) found.push(`edge ${edge.dataset.edge} has no line`);
    // Closer together than the lowest block is high.
    for (let along = 0; along < length; along += 18) {
      const { x, y } = path.getPointAtLength(along);
      const hit = cards.find(({ box }) => overlap({ left: x, right: x, top: y, bottom: y }, box));
      if (!hit) continue;
      found.push(`edge ${edge.dataset.edge} crosses block ${hit.name}`);
      break;
    }
  }
  return found;
}
