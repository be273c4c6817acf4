// Which view is on show. Each view has show() and leave(), and turns its state into a link and back.
import * as check from "./check.js";
import * as compare from "./compare.js";
import { $ } from "./dom.js";
import * as practise from "./practise.js";
import * as question from "./question.js";
import * as sheets from "./sheets.js";
import { go, place, start } from "./state.js";

const views = new Map(Object.entries({ compare, check, practise, sheets }));
const tabs = [...document.querySelectorAll("nav a")];
let current = null;

function show() {
  if (current || place.view !== "compare") views.get(current ?? "compare").leave(); // the page comes showing Compare
  current = place.view;
  for (const name of views.keys()) $(name).hidden = name !== current;
  $("question").hidden = !["compare", "check"].includes(current);
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.view === current ? "page" : null;
  document.title = `${tabs.find((tab) => tab.ariaCurrent).textContent} · exactbeta`;
  views.get(current).show();
}

/** A link to Check is known by its `working`. Links to Practise and Sheets name their view. */
function fromLink(parameters) {
  const named = parameters.get("view");
  const view = views.has(named) ? named : parameters.has("working") ? "check" : "compare";
  return { view, step: 0, ...views.get(view).fromLink(parameters) };
}

for (const tab of tabs) {
  tab.addEventListener("click", (event) => {
    event.preventDefault();
    if (tab.dataset.view === current) return;
    go({ view: tab.dataset.view, step: 0 });
    show();
  });
}

question.onChange((typing) => views.get(current).refresh?.(typing));
addEventListener("submit", (event) => event.preventDefault());
const first = { question: "question", sheets: "sheets", ...practise.fromLink(new URLSearchParams()) };
start({ first, toLink: () => views.get(place.view).toLink(), fromLink, show });
