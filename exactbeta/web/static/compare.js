// Compare: the answer at once, then the table, the plot and the derivation.
// The place's `step` is what the projector shows: a number of steps, "trial", or 0 for nothing.
import { $, clearErrors, empty, outdate, update } from "./dom.js";
import { drop } from "./queue.js";
import * as projector from "./projector.js";
import * as question from "./question.js";
import { amend, go, place } from "./state.js";

const TYPING_DELAY = 200; // ms after a keystroke before the slower parts are begun, so that they do not hold up the next
const SLOW_PARTS = ["table", "plot", "steps"];
let exampleOnShow = true; // the page comes with its example worked
let timer = null;
let patients = null; // of a trial that is replayed: how many patients are `done`, of the `total`
let movedByKey = false; // the page then scrolls to the table, which under a pointer it must not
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
  dropSlowParts();
  question.leave(["answer", ...SLOW_PARTS, "saved"]);
  clearErrors("steps");
  projector.close();
  showPatientControls(null);
}

function dropSlowParts() {
  clearTimeout(timer);
  drop(...SLOW_PARTS);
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
  dropSlowParts();
  outdate(SLOW_PARTS);
  $("method").value = question.state().method;
  const reply = await question.answer(request("answer"), ["answer"], typing);
  if (!reply) return;
  hasMethods = reply.methods;
  $("method").closest(".field").hidden = !hasMethods;
  showPatientControls(reply.patients);
  update("table", request("table"), ["table"]).then((table) => table && showLatestPatients());
  timer = setTimeout(() => [update("plot", request("plot"), ["plot"]), derive()], typing || patients ? TYPING_DELAY : 0);
}

function showPatientControls(given) {
  patients = given;
  $("patient-controls").hidden = !patients;
  $("compare").classList.toggle("trial", Boolean(patients));
  Object.assign($("patient"), { max: patients?.total ?? 0, value: patients?.done ?? 0 });
  $("earlier").ariaDisabled = patients?.done === 0;
  $("later").ariaDisabled = patients?.done === patients?.total;
}

function showLatestPatients() {
  if (!patients) return;
  if (movedByKey) $("patient-controls").scrollIntoView();
  movedByKey = false;
  if (place.step === "trial") {
    const trial = Object.assign(document.createElement("div"), { className: "trial" });
    for (const id of ["answer", "table"]) {
      trial.append(Object.assign(document.createElement("div"), { className: id, innerHTML: $(id).innerHTML }));
    }
    const where = `${patients.done} of ${patients.total} patients`;
    projector.show("Patient by patient", [trial], where, patients.done === 0, patients.done === patients.total);
  }
  for (const table of document.querySelectorAll(".trial .table:has(table)")) table.scrollTop = table.scrollHeight;
}

function movePatient(change) {
  const seen = Math.min(parseInt(question.state().patient) || 0, patients.total);
  const wanted = Math.max(0, Math.min(seen + change, patients.total));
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
    if (place.step === "trial") return movePatient(change);
    amend({ step: place.step + change });
    projectSteps(change < 0);
  },
  closed() {
    const opener = place.step === "trial" ? "project-trial" : "project-steps";
    amend({ step: 0 });
    $(opener).focus();
  },
});

$("project-steps").addEventListener("click", async () => {
  const ready = !$("steps").ariaBusy && $("steps").querySelector(".step");
  if (!ready) clearTimeout(timer);
  if (!ready && !(await update("steps", request("steps"), ["steps"]))) return;
  go({ step: 1 });
  projectSteps();
});
$("project-trial").addEventListener("click", () => {
  go({ step: "trial" });
  answer();
});

$("earlier").addEventListener("click", () => movePatient(-1));
$("later").addEventListener("click", () => movePatient(1));
$("patient").addEventListener("input", () => question.edit({ patient: $("patient").value }));
addEventListener("keydown", (event) => {
  const change = projector.direction(event);
  if (!patients || !change || event.target.closest("dialog, textarea, input:not([type])")) return;
  event.preventDefault();
  movedByKey = true;
  movePatient(change);
});

$("method").addEventListener("input", () => question.edit({ method: $("method").value }));
$("formats").addEventListener("click", ({ target }) => {
  if (target.value) update("saved", { ...request("download"), format: target.value }, ["saved"]);
});
