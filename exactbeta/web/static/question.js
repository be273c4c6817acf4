// The form that Compare and Check share: the arms, the prior and the question. Its record also holds what is typed in
// those two views, since that belongs to the question.
import { $, clearErrors, empty, onFile, outdate, readControl, setText, setValues, settings, update } from "./dom.js";
import { drop } from "./queue.js";
import { fromParameters, go, keepFile, keptFile, newRecord, place, record, save, toParameters } from "./state.js";

// `patients` is null until they are typed, and an example then stands in their place.
const LINKED = { ...settings.form, patients: null, method: "", patient: "0", whose: "0", answer: "", working: "" };
const USUAL = { ...LINKED, file: null, options: {} };
const CHOSEN_ARMS = ["first", "second", "control", "whose"];
const form = $("question");
const blankRow = $("arms").firstElementChild.cloneNode(true);
let refreshView = () => {};
let newest = 0; // counts the requests for an answer
let reading = {}; // the open file's last reading: what it depended on, and its promise

export const state = () => record(place.question, USUAL);
export const onChange = (listener) => (refreshView = listener);
export const isExample = () => JSON.stringify(state()) === JSON.stringify(USUAL);
const patients = ({ patients, names: [x, y] }) => patients ?? `${x} S\n${y ?? x} F\n${x} S`;
const openFile = () => (keptFile("data")?.id === state().file ? keptFile("data") : null);

/** The form, for a request. */
export const fields = () => ({ ...state(), patients: patients(state()) });

/** Change the record, and bring the page up to date. */
export function edit(changes, typing = false) {
  Object.assign(state(), changes);
  draw();
  save(place.question);
  refreshView(typing);
}

/** The same, in a new record, so that Back returns to what was typed before. */
function editCopy(changes) {
  go({ question: newRecord(state()) });
  edit(changes);
}

/** The link's pairs: the fields on show, and these others of the view. */
export function toLink(...others) {
  const { ask, typed } = state();
  const shown = settings.fields[ask].filter((key) => key !== "typed");
  return [ask === "typed" ? ["q", typed] : ["ask", ask], ...toParameters(LINKED, state(), [...shown, ...others])];
}

export function fromLink(parameters) {
  const given = { ...USUAL, ...fromParameters(LINKED, parameters) };
  if (parameters.has("q")) {
    const { names, data, control, patients } = USUAL;
    Object.assign(given, { names, data, control, patients, ask: "typed", typed: parameters.get("q"), copied_ask: "" });
  }
  if (!Object.hasOwn(settings.fields, given.ask)) given.ask = USUAL.ask;
  if (given.ask !== "typed" && !given.typed) given.copied_ask = given.ask;
  given.data = given.names.map((_, i) => given.data[i] ?? "");
  return { question: newRecord(given) };
}

export function draw() {
  const typed = state();
  const rows = $("arms").children;
  while (rows.length > typed.names.length) rows[rows.length - 1].remove();
  while (rows.length < typed.names.length) $("arms").append(blankRow.cloneNode(true));
  [...rows].forEach((row, i) => {
    const [name, data, remove] = row.querySelectorAll("input, button");
    Object.assign(name, { id: `name-${i}`, ariaLabel: `Name of arm ${i + 1}` });
    Object.assign(data, { id: `data-${i}`, ariaLabel: `Counts or distribution of arm ${i + 1}` });
    Object.assign(remove, { ariaLabel: `Remove arm ${i + 1}`, disabled: rows.length === 1 });
    setText(name, typed.names[i]);
    setText(data, typed.data[i]);
  });
  const arms = () => typed.names.map((name, i) => new Option(name, i));
  $("first").replaceChildren(...arms());
  $("second").replaceChildren(...arms());
  $("control").replaceChildren($("control").options[0], ...arms());
  setValues(form, fields());
  form.classList.toggle("long-names", typed.names.some((name) => name.length > 3));
  const shown = settings.fields[typed.ask];
  for (const field of form.querySelectorAll("[data-field]")) field.hidden = !shown.includes(field.dataset.field);
  $("opened").hidden = !openFile();
  if (openFile()) return;
  reading = {};
  drop("file", "file-menus");
  clearErrors("file");
}

/** Ask Python about the form, once any open file has been read. Gives the reply, if it is good and still wanted. */
export async function answer(request, slots, typing) {
  const turn = ++newest;
  drop("answer");
  outdate(slots);
  const readable = await fileIsRead();
  if (turn !== newest) return null;
  if (!readable) return leave(slots);
  const reply = await update("answer", { ...request, form: fields() }, slots, { typing });
  if (reply && state().ask === "typed" && state().copied_ask && state().typed !== reply.typed) {
    $("typed").value = state().typed = reply.typed;
    if (document.activeElement === $("typed")) $("typed").select(); // the user was about to type in an empty box
    save(place.question);
  }
  return reply;
}

export function leave(slots) {
  newest++;
  drop("answer");
  clearErrors("answer");
  empty(slots);
}

/** New arms. Each choice of an arm follows it to the position that `moved` gives, which is -1 if it has gone. */
function withArms(names, data, moved) {
  const [first, second, control, whose] = CHOSEN_ARMS.map((key) => (/^\d+$/.test(state()[key]) ? moved(+state()[key]) : -1));
  const besides = (position, other) => (position in names ? position : other === 0 ? 1 : 0);
  const one = names.length > 1 ? besides(first, second) : 0;
  const chosen = { first: `${one}`, second: `${besides(second === one ? -1 : second, one)}` };
  return { names, data, ...chosen, control: control < 0 ? "" : `${control}`, whose: `${Math.max(whose, 0)}` };
}

form.addEventListener("input", ({ target }) => {
  const typed = state();
  const typing = ["text", "textarea"].includes(target.type);
  if (target.type === "file") return;
  if (target.closest("#file-menus")) {
    const outdated = ["outcome", "sheet"].includes(target.name) && { success: [], failure: [] };
    return edit({ options: { ...typed.options, ...outdated, ...readControl(target) } });
  }
  if (target.closest("#arms")) {
    const [kind, i] = target.id.split("-");
    typed[kind === "name" ? "names" : "data"][i] = target.value;
    return edit({ file: null }, true);
  }
  const changes = readControl(target);
  if (target.id === "typed") changes.copied_ask = "";
  if (target.id === "patients") changes.file = null;
  if (target.id === "ask" && target.value !== "typed" && (typed.copied_ask || !typed.typed.trim())) {
    Object.assign(changes, { copied_ask: target.value, typed: "" });
  }
  edit(changes, typing);
});

$("add").addEventListener("click", () => {
  const { names, data } = state();
  let name = settings.letters.find((letter) => !names.includes(letter));
  for (let n = names.length + 1; !name; n++) if (!names.includes(`Arm ${n}`)) name = `Arm ${n}`;
  edit({ ...withArms([...names, name], [...data, "0 of 0"], (i) => i), file: null });
  $(`data-${names.length}`).select();
});

$("arms").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const gone = [...$("arms").children].indexOf(target.parentElement);
  const [names, data] = [state().names, state().data].map((list) => list.filter((_, i) => i !== gone));
  edit({ ...withArms(names, data, (i) => (i === gone ? -1 : i > gone ? i - 1 : i)), file: null });
  $("add").focus();
});

$("examples").addEventListener("click", ({ target }) => {
  if (target.matches("button")) editCopy({ typed: target.textContent, copied_ask: "" });
});

/** Whether the open file, if there is one, gives the arms. It is read again when what it depends on changes. */
function fileIsRead() {
  const { ask, file, lower, options } = state();
  if (!openFile() || ask === "typed") return true;
  const key = JSON.stringify([place.question, file, lower, options, ask === "replay"]);
  if (reading.key !== key) reading = { key, done: readFile(key) };
  return reading.done;
}

async function readFile(key) {
  const [owner, request] = [place.question, { file: openFile(), options: state().options, form: fields() }];
  const menus = update("file-menus", { ...request, action: "file_menus" }, ["file-menus"]);
  menus.then(() => setValues($("file-menus"), state().options));
  const reply = await update("file", { ...request, action: "file" }, ["notes"]);
  if (reading.key !== key) return false;
  if (!reply || owner !== place.question) {
    reading = {};
    $("reading").open ||= !reply;
    return false;
  }
  const { names, data } = reply.form;
  Object.assign(state(), reply.form, withArms(names, data, (i) => names.indexOf(request.form.names[i])));
  draw();
  save(place.question);
  return true;
}

onFile($("file"), (file) => {
  keepFile("data", { ...file, id: Date.now() });
  $("reading").open = false;
  const ask = state().ask === "typed" ? USUAL.ask : state().ask;
  editCopy({ file: keptFile("data").id, options: {}, control: "", patient: "0", ask });
});
$("close-file").addEventListener("click", () => edit({ file: null }));
