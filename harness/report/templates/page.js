const byId = (id) => document.getElementById(id);
const [filters, search, kind, list] = ["filters", "search", "kind", "list"].map(byId);
const entries = [...list.children];
const focusable = [...document.querySelectorAll("a, input, select, button, summary, .claim")];
const claims = [...document.querySelectorAll(".claim")].map((element) => ({
  element,
  kinds: element.dataset.kinds.split(" "),
  title: element.dataset.title,
  text: `${element.textContent} ${element.dataset.statement}`,
}));

const ITEMS = {
  theorem: "thm", lemma: "lem", proposition: "prop", corollary: "cor", definition: "def",
  equation: "eq", section: "sec", figure: "fig", claim: "claim", fact: "fact", table: "table",
  remark: "rem", conjecture: "conj", appendix: "app", example: "ex", observation: "obs",
};
const NUMBER = String.raw`(?:[a-z]\.)?\d+(?:\.\d+)*`;
const TERM = new RegExp(String.raw`(?:(${Object.entries(ITEMS).flat().join("|")})\.?[\s~]*\(?)?(${NUMBER})\)?(?!\S)|\S+`, "g");

// "Thm 1.5" is one term. It finds "Theorem 1.5", and neither "Lemma 1.5" nor "Theorem 1.52".
function patterns(query) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return [...query.toLowerCase().matchAll(TERM)].map(([term, item, number]) => {
    if (!number) return new RegExp(literal(term), "i");
    const spellings = Object.entries(ITEMS).find((pair) => pair.includes(item));
    const start = item ? String.raw`(?:${spellings.join("|")})s?\.?[\s~]*\(?` : String.raw`(?<![\d.])`;
    return new RegExp(String.raw`${start}${literal(number)}(?!\d)`, "i");
  });
}

// Claims whose id or source matches come before those that only mention the words.
// A linked claim is shown even if it does not match.
function filter(linked) {
  const wanted = patterns(search.value);
  const fits = (text) => wanted.every((pattern) => pattern.test(text));
  const found = claims.filter(({ kinds, text }) => (!kind.value || kinds.includes(kind.value)) && fits(text));
  const ranked = found.toSorted((a, b) => fits(b.title) - fits(a.title)).map(({ element }) => element);
  const shown = new Set(wanted.length || kind.value ? ranked : entries);
  if (linked) shown.add(linked);
  shown[found.length ? "delete" : "add"](byId("nothing"));
  for (const entry of entries) entry.hidden = !shown.has(entry);
  const order = [...new Set([...shown, ...entries])];
  if (order.some((entry, place) => entry !== list.children[place])) list.append(...order);
  byId("shown").value = `${found.length} of ${claims.length}`;
}

// Each entry of the history keeps its own search and focus, for Back and Forward.
function remember(focused, linked) {
  const state = { search: search.value, kind: kind.value, focus: focusable.indexOf(focused), linked };
  history.replaceState(state, "");
}

function arrive() {
  const state = history.state ?? { search: search.value, kind: kind.value, linked: true };
  const claim = state.linked ? byId(location.hash.slice(1))?.closest(".claim") : null;
  [search.value, kind.value] = [state.search, state.kind];
  filter(claim);
  if (claim) claim.querySelector("details").open = true;
  if (!history.state) claim?.scrollIntoView();
  const focused = focusable[state.focus] ?? claim;
  remember(focused, state.linked);
  setTimeout(() => focused?.focus({ preventScroll: true })); // after the browser's own choice
}

function refilter() {
  filter();
  list.scrollIntoView();
  remember(document.activeElement, false);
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

async function copy(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(command); // a page served over plain HTTP has no clipboard
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

filters.hidden = false;
filters.addEventListener("input", refilter);
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("reset", () => setTimeout(() => (search.focus(), refilter())));
for (const button of document.querySelectorAll(".copy")) {
  button.hidden = false;
  button.addEventListener("click", () => copy(button));
}
for (const box of document.querySelectorAll(".box")) {
  box.addEventListener("pointerenter", () => trace(box.dataset.id));
  box.addEventListener("pointerleave", () => trace());
}
// On the window, since a listener of focus would make an SVG element a tab stop of its own.
addEventListener("focusin", ({ target }) => target.matches("svg a") && trace(target.firstElementChild.dataset.id));
addEventListener("focusout", ({ target }) => target.matches("svg a") && trace());
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  remember(link, history.state?.linked);
  // A second click on the link of the address bar's claim changes no address.
  if (link.getAttribute("href") === location.hash) {
    history.replaceState(null, "");
    arrive();
  }
});
addEventListener("hashchange", arrive);
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
arrive();
