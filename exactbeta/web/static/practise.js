// Practise: a problem, a box for each answer, hints one at a time, and the solution.
// The place says which problem is on show, and each problem has a record of its own.
import { $, chosenOption, clearErrors, empty, readControl, setValues, settings, update } from "./dom.js";
import { drop } from "./queue.js";
import { go, place, record, save } from "./state.js";

// By box: the answers, and whether each has been checked. By part: how many hints are open.
const UNTRIED = { answers: [], checked: [], hints: [], solution: false };

const key = () => `problem ${place.topic} ${place.difficulty} ${place.problem}`;
const work = () => record(key(), UNTRIED);
const boxes = () => [...$("problem").querySelectorAll("textarea")];
const parts = () => [...$("problem").querySelectorAll(".part")];

function request(action) {
  return { action, topic: place.topic, difficulty: place.difficulty, problem: `${place.problem}`, questions: settings.questions };
}

export const toLink = () => [["view", "practise"], ...["topic", "difficulty", "problem"].map((name) => [name, place[name]])];

export function fromLink(parameters) {
  const [topic, difficulty] = ["topic", "difficulty"].map((name) => chosenOption($(name), parameters.get(name)));
  return { topic, difficulty, problem: Math.max(1, parseInt(parameters.get("problem")) || 1) };
}

export function leave() {
  const channels = ["problem", "solution", ...boxes().map((_, i) => `mark-${i}`)];
  drop(...channels);
  channels.forEach(clearErrors);
  empty(["problem", "solution"]);
}

export async function show() {
  setValues($("choice"), place);
  $("difficulty").closest(".field").hidden = /^\d/.test(place.topic);
  $("exercise-title").textContent = `Problem ${place.problem}`;
  $("solve").ariaDisabled = work().solution;
  if (!(await update("problem", request("problem"), ["problem"]))) return;
  boxes().forEach((box, i) => {
    box.value = work().answers[i] ?? "";
    if (work().checked[i]) attempt(i);
  });
  drawHints();
  if (work().solution) solve();
}

function drawHints() {
  parts().forEach((part, i) => {
    const [hints, button, open] = [part.querySelectorAll(".hint-given"), part.querySelector(".give-hint"), work().hints[i] ?? 0];
    hints.forEach((hint, n) => (hint.hidden = n >= open));
    if (!button) return;
    button.textContent = !open ? "Give a hint" : open < hints.length ? "Another hint" : "No more hints";
    button.ariaDisabled = open >= hints.length;
  });
}

const solve = () => update("solution", request("solution"), ["solution"]);

function attempt(i) {
  update(`mark-${i}`, { ...request("attempt"), box: `${i}`, answer: work().answers[i] ?? "" }, [`mark-${i}`]);
}

function moveTo(changes) {
  leave();
  go(changes);
  show();
}

$("choice").addEventListener("input", ({ target }) => moveTo(readControl(target)));
$("another").addEventListener("click", () => {
  moveTo({ problem: (place.problem % settings.variants) + 1 });
  $("exercise-title").focus();
});
$("solve").addEventListener("click", () => {
  $("solve").ariaDisabled = work().solution = true;
  save(key());
  if (!$("solution").querySelector("h2")) solve();
});

$("problem").addEventListener("input", ({ target }) => {
  const i = boxes().indexOf(target);
  work().answers[i] = target.value;
  work().checked[i] = false;
  save(key());
  drop(`mark-${i}`);
  clearErrors(`mark-${i}`);
  empty([`mark-${i}`]);
});
$("problem").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
$("problem").addEventListener("submit", ({ target }) => {
  const i = boxes().indexOf(target.querySelector("textarea"));
  work().checked[i] = true;
  save(key());
  attempt(i);
});
$("problem").addEventListener("click", ({ target }) => {
  if (!target.matches(".give-hint")) return;
  const i = parts().indexOf(target.closest(".part"));
  work().hints[i] = (work().hints[i] ?? 0) + 1;
  save(key());
  drawHints();
});
