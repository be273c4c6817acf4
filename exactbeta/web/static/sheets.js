// Sheets: the first sheet as it is chosen, the whole class's as a download, and marking their answers.
import { $, chosenOption, clearErrors, empty, fill, onFile, outdate, readControl, setValues, settings, update } from "./dom.js";
import { drop } from "./queue.js";
import { fromParameters, keepFile, keptFile, newRecord, place, record, save, toParameters } from "./state.js";

const TYPING_DELAY = 300; // ms after a keystroke: choosing problems is too slow to do at each
const FILES = ["problems", "scheme", "answers", "gradebook"];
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
  if (!$("gradebook-menu").hasChildNodes()) offerGradebookColumns();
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
  timer = setTimeout(() => update("preview", request("preview"), ["preview"]), typing ? TYPING_DELAY : 0);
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
  if (purpose === "answers") marking().columns = { gradebook: marking().columns.gradebook };
  save("marking");
  mark();
}

async function mark() {
  drawFileNames();
  forgetLastDownload();
  if (!keptFile("scheme") && !keptFile("answers")) return;
  const marked = update("marks", markingRequest("mark"), ["marks"]);
  if (!keptFile("answers")) return;
  const menus = update("columns", markingRequest("columns"), ["columns"]);
  if (!(await marked)) $("columns").parentElement.open = true;
  if (await menus) setValues($("columns"), marking().columns);
}

function forgetLastDownload() {
  clearErrors("marks-saved");
  empty(["marks-saved"]);
}

async function offerGradebookColumns() {
  if (!keptFile("gradebook")) return;
  const request = { action: "gradebook_menu", gradebook: keptFile("gradebook") };
  if (await update("gradebook-menu", request, ["gradebook-menu"])) setValues($("gradebook-menu"), marking().columns);
}

function chooseColumn(changes) {
  Object.assign(marking().columns, changes);
  save("marking");
  forgetLastDownload();
}

for (const id of ["scheme", "answers"]) onFile($(id), (file) => choose(id, file));
onFile($("gradebook"), (file) => {
  keepFile("gradebook", file);
  chooseColumn({ gradebook: "" });
  drawFileNames();
  offerGradebookColumns();
});
$("gradebook-menu").addEventListener("input", ({ target }) => chooseColumn(readControl(target)));
$("columns").addEventListener("input", ({ target }) => {
  chooseColumn(readControl(target));
  mark();
});

for (const button of $("sheets").querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => {
    const action = button.dataset.download;
    const gradebook = action === "gradebook" ? keptFile("gradebook") : null;
    update("marks-saved", { ...markingRequest(action), format: button.value, gradebook }, ["marks-saved"]);
  });
}
