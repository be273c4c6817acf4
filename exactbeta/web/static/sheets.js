// Sheets: the first sheet as it is chosen, the whole class's as a download, and marking their answers.
import { $, chosenOption, clearErrors, empty, fill, onFile, outdate, readControl, setValues, settings, update } from "./dom.js";
import { drop } from "./engine.js";
import { fromParameters, keepFile, keptFile, newRecord, place, record, save, toParameters } from "./state.js";

const REST = 300; // ms after a keystroke: choosing problems is too slow to do at each
const FILES = ["problems", "scheme", "answers"];
const form = $("class");
const USUAL = Object.assign({}, ...[...form.querySelectorAll("[name]")].map(readControl));
let timer = null;

const state = () => record(place.sheets, USUAL);
/** What was said of the last download, which has its seed; and the columns that the teacher chose. */
const marking = () => record("marking", { made: "", columns: {} });
const request = (action) => ({ action, ...state(), file: keptFile("problems"), questions: settings.questions });

function markingRequest(action) {
  return { action, scheme: keptFile("scheme"), answers: keptFile("answers"), columns: marking().columns };
}

export function toLink() {
  const typed = { ...state(), topics: state().topics.length ? state().topics : [""] };
  return [["view", "sheets"], ...toParameters(USUAL, typed, Object.keys(USUAL))];
}

export function fromLink(parameters) {
  const given = fromParameters(USUAL, parameters);
  for (const name of ["source", "level", "format"]) given[name] = chosenOption(form.elements[name], given[name]);
  const topics = given.topics.join(" ").split(" ");
  return { sheets: newRecord({ ...given, topics: USUAL.topics.filter((topic) => topics.includes(topic)) }) };
}

/** A download goes on while another view is on show. */
export function leave() {
  clearTimeout(timer);
  drop("preview");
  empty(["preview"]);
}

export function show() {
  if (!$("made").ariaBusy) fill("made", marking().made);
  preview();
  if (!$("marks").hasChildNodes()) mark();
}

function drawFileNames() {
  for (const id of FILES) $(`${id}-name`).textContent = keptFile(id)?.name ?? "";
  $("blank").hidden = !keptFile("scheme");
}

function preview(typing = false) {
  setValues(form, state());
  drawFileNames();
  for (const part of form.querySelectorAll("[data-source]")) part.hidden = part.dataset.source !== state().source;
  $("every-topic").checked = state().topics.length === USUAL.topics.length;
  clearTimeout(timer);
  drop("preview");
  outdate(["preview"]);
  timer = setTimeout(() => update("preview", request("preview"), ["preview"]), typing ? REST : 0);
}

function edit(changes, typing) {
  Object.assign(state(), changes);
  save(place.sheets);
  clearErrors("made");
  preview(typing);
}

form.addEventListener("input", ({ target }) => {
  if (target.id === "every-topic") edit({ topics: target.checked ? USUAL.topics : [] });
  else if (target.name) edit(readControl(target), target.type === "text");
});

form.addEventListener("submit", async () => {
  const reply = await update("made", request("sheets"), ["made"]);
  if (form.querySelector("#made-error")?.textContent === $("preview-error")?.textContent) clearErrors("preview");
  if (!reply) return;
  marking().made = reply.html.made;
  save("marking");
  if (reply.markable && !keptFile("answers")) choose("scheme", reply.file);
});

onFile($("problems"), (file) => {
  keepFile("problems", file);
  edit({ source: "file" });
});

function choose(purpose, file) {
  keepFile(purpose, file);
  if (purpose === "answers") marking().columns = {};
  save("marking");
  mark();
}

async function mark() {
  drawFileNames();
  clearErrors("marks-saved");
  empty(["marks-saved"]);
  if (!keptFile("scheme") && !keptFile("answers")) return;
  const marked = update("marks", markingRequest("mark"), ["marks"]);
  if (!keptFile("answers")) return;
  const menus = update("columns", markingRequest("columns"), ["columns"]);
  if (!(await marked)) $("columns").parentElement.open = true;
  if (await menus) setValues($("columns"), marking().columns);
}

for (const id of ["scheme", "answers"]) onFile($(id), (file) => choose(id, file));
$("columns").addEventListener("input", ({ target }) => {
  Object.assign(marking().columns, readControl(target));
  save("marking");
  mark();
});

const download = (action, more) => update("marks-saved", { ...markingRequest(action), ...more }, ["marks-saved"]);
for (const button of $("sheets").querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => download(button.dataset.download, { format: button.value }));
}
onFile($("gradebook"), (gradebook) => download("gradebook", { gradebook }));
