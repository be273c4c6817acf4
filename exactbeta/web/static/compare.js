// Compare: the answer at once, then the table, the plot and the derivation.
// The place's `step` is what the projector shows: a number of steps, "trial", or 0 for nothing.
import { $, clearErrors, empty, outdate, update } from "./dom.js";
import { drop } from "./engine.js";
import * as projector from "./projector.js";
import * as question from "./question.js";
import { amend, go, place } from "./state.js";

const REST = 200; // ms after a keystroke before the slower parts are begun, so that they do not hold up the next
const LATER = ["table", "plot", "steps"];
let exampleOnShow = true; // the page comes with its example worked
let timer = null;
let turns = null; // of a trial that is replayed: how many patients are `done`, of the `total`
let turnedByKey = false; // the page then scrolls to the table, which under a pointer it must not
let hasMethods = true;

export function toLink() {
  const others = question.state().ask === "replay" ? ["method", "patient"] : ["method"];
  return [...question.toLink(...others), ...(place.step ? [["step", place.step]] : [])];
}

export function fromLink(parameters) {
  const step = parameters.get("step");
  return { ...question.fromLink(parameters), step: step === "trial" ? step : Math.max(0, parseInt(step) || 0) };
}

export function show() {
  question.draw();
  if (exampleOnShow && question.isExample()) return projectSteps();
  if (exampleOnShow) leave();
  answer();
}

export function leave() {
  exampleOnShow = false;
  halt();
  question.leave(["answer", ...LATER, "saved"]);
  clearErrors("steps");
  projector.close();
  showTurns(null);
}

function halt() {
  clearTimeout(timer);
  drop(...LATER);
}

function request(action) {
  const { method, patient } = question.state();
  return { action, form: question.fields(), method: hasMethods ? method : "", patient };
}

/** After an edit. A projector that a link asked for, and that never opened, is no longer wanted. */
export function refresh(typing) {
  if (place.step && !projector.isOpen()) amend({ step: 0 });
  answer(typing);
}

async function answer(typing = false) {
  exampleOnShow = false;
  halt();
  outdate(LATER);
  $("method").value = question.state().method;
  const reply = await question.answer(request("answer"), ["answer"], typing);
  if (!reply) return;
  hasMethods = reply.methods;
  $("method").closest(".field").hidden = !hasMethods;
  showTurns(reply.turns);
  update("table", request("table"), ["table"]).then((table) => table && showLatestPatients());
  timer = setTimeout(() => [update("plot", request("plot"), ["plot"]), derive()], typing || turns ? REST : 0);
}

function showTurns(given) {
  turns = given;
  $("turns").hidden = !turns;
  $("compare").classList.toggle("trial", Boolean(turns));
  Object.assign($("patient"), { max: turns?.total ?? 0, value: turns?.done ?? 0 });
  $("earlier").ariaDisabled = turns?.done === 0;
  $("later").ariaDisabled = turns?.done === turns?.total;
}

function showLatestPatients() {
  if (!turns) return;
  if (turnedByKey) $("turns").scrollIntoView();
  turnedByKey = false;
  if (place.step === "trial") {
    const trial = Object.assign(document.createElement("div"), { className: "trial" });
    for (const id of ["answer", "table"]) {
      trial.append(Object.assign(document.createElement("div"), { className: id, innerHTML: $(id).innerHTML }));
    }
    const where = `${turns.done} of ${turns.total} patients`;
    projector.show("Patient by patient", [trial], where, turns.done === 0, turns.done === turns.total);
  }
  for (const table of document.querySelectorAll(".trial .table:has(table)")) table.scrollTop = table.scrollHeight;
}

function turnBy(change) {
  const seen = Math.min(parseInt(question.state().patient) || 0, turns.total);
  const wanted = Math.max(0, Math.min(seen + change, turns.total));
  if (wanted !== seen) question.edit({ patient: `${wanted}` });
}

async function derive() {
  empty(["saved"]);
  if (await update("steps", request("steps"), ["steps"])) projectSteps();
}

/** The derivation on the projector, as far as the step that has been reached. */
function projectSteps(backwards = false) {
  const steps = [...$("steps").querySelectorAll(".step")];
  if (!(place.step > 0 && steps.length)) return;
  const count = Math.min(place.step, steps.length);
  if (count !== place.step) amend({ step: count });
  const shown = steps.slice(0, count).map((step) => step.cloneNode(true));
  const title = $("steps").querySelector(".title").innerHTML;
  projector.show(title, shown, `Step ${count} of ${steps.length}`, count === 1, count === steps.length, backwards);
}

projector.listen({
  move(change) {
    if (place.step === "trial") return turnBy(change);
    amend({ step: place.step + change });
    projectSteps(change < 0);
  },
  closed() {
    const opener = place.step === "trial" ? "project" : "unfold";
    amend({ step: 0 });
    $(opener).focus();
  },
});

$("unfold").addEventListener("click", async () => {
  const ready = !$("steps").ariaBusy && $("steps").querySelector(".step");
  if (!ready) clearTimeout(timer);
  if (!ready && !(await update("steps", request("steps"), ["steps"]))) return;
  go({ step: 1 });
  projectSteps();
});
$("project").addEventListener("click", () => {
  go({ step: "trial" });
  answer();
});

$("earlier").addEventListener("click", () => turnBy(-1));
$("later").addEventListener("click", () => turnBy(1));
$("patient").addEventListener("input", () => question.edit({ patient: $("patient").value }));
addEventListener("keydown", (event) => {
  const change = projector.direction(event);
  if (!turns || !change || event.target.closest("dialog, select, textarea, input:not(#patient)")) return;
  event.preventDefault();
  turnedByKey = true;
  turnBy(change);
});

$("method").addEventListener("input", () => question.edit({ method: $("method").value }));
$("formats").addEventListener("click", ({ target }) => {
  if (target.value) update("saved", { ...request("download"), format: target.value }, ["saved"]);
});
