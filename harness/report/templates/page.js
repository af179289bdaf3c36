const byId = (id) => document.getElementById(id);
const claims = [...document.querySelectorAll(".claim")].map((element) => ({
  element,
  verdict: element.dataset.verdict,
  text: `${element.textContent} ${element.dataset.statement}`.toLowerCase(),
}));

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const wanted = byId("verdict").value;
  for (const { element, verdict, text } of claims) {
    const fits = wanted === "not-pass" ? verdict !== "pass" : !wanted || verdict === wanted;
    element.hidden = !(fits && words.every((word) => text.includes(word)));
  }
  const shown = claims.filter(({ element }) => !element.hidden).length;
  byId("shown").value = `${shown} of ${claims.length}`;
}

// A link must reach its claim even when the filter hides it.
function reveal(hash) {
  const claim = byId(hash.slice(1));
  if (!claim?.matches(".claim")) return;
  if (claim.hidden) {
    byId("filters").reset();
    filter();
  }
  claim.querySelector("details").open = true;
}

// Pointing at a claim in the graph brings out all that it rests on, and all that rests on it.
function trace(start) {
  const drawing = byId("graph-drawing");
  const arrows = [...drawing.querySelectorAll(".arrow")];
  const traced = new Set([start]);
  for (const [near, far] of [["user", "used"], ["used", "user"]]) {
    const reached = new Set([start]);
    for (const id of reached) {
      for (const arrow of arrows.filter((arrow) => arrow.dataset[near] === id)) {
        reached.add(arrow.dataset[far]);
        traced.add(arrow.dataset[far]).add(arrow);
      }
    }
  }
  drawing.classList.toggle("tracing", start !== undefined);
  for (const element of drawing.querySelectorAll(".box, .arrow")) {
    element.classList.toggle("traced", traced.has(element.dataset.id ?? element));
  }
}

byId("filters").hidden = false;
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
for (const box of document.querySelectorAll(".box")) {
  box.addEventListener("pointerenter", () => trace(box.dataset.id));
  box.addEventListener("pointerleave", () => trace());
}
addEventListener("click", (event) => reveal(event.target.closest("a")?.getAttribute("href") ?? ""));
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
filter();
reveal(location.hash);
