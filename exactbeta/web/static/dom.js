// What the views share: showing replies and errors, and moving files in and out.
import { ask } from "./queue.js";

export const $ = (id) => document.getElementById(id);
export const settings = JSON.parse($("settings").textContent);

const ERROR_DELAY = 450; // ms: text that is half typed is not yet an error
const pending = new Map(); // channel → the timer of an error that is about to be shown

/**
 * Ask Python, and put each piece of its reply where it belongs. Until then the `slots` are marked as out of date.
 * An error goes beside the field that it names, or else into the first slot. Gives the reply, if it is a good one.
 */
export async function update(channel, request, slots, { typing = false } = {}) {
  clearTimeout(pending.get(channel));
  outdate(slots);
  const reply = await ask(channel, request);
  if (!reply) return null;
  if (reply.error) {
    pending.set(channel, setTimeout(() => fail(channel, reply.error, slots), typing ? ERROR_DELAY : 0));
    return null;
  }
  clearErrors(channel);
  for (const slot of slots) fill(slot, reply.html?.[slot] ?? "");
  if (reply.file) save(reply.file);
  return reply;
}

export function outdate(slots) {
  for (const slot of slots) $(slot).setAttribute("aria-busy", "true");
}

/** `html` comes from Python alone, which escapes whatever a user wrote. A control that is drawn again keeps the focus. */
export function fill(slot, html) {
  const focused = $(slot).contains(document.activeElement) && document.activeElement.id;
  $(slot).innerHTML = html;
  $(slot).removeAttribute("aria-busy");
  if (focused) $(focused)?.focus({ preventScroll: true });
}

export function empty(slots) {
  for (const slot of slots) fill(slot, "");
}

function fail(channel, { field, message }, slots = []) {
  clearErrors(channel);
  empty(slots);
  const [words, ...pointer] = message.split("\n"); // further lines quote the text, and point at a place in it
  const note = Object.assign(document.createElement("p"), { className: "error", textContent: words });
  const quoted = pointer.map((line) => line.replace(/^ {4}/, "")).join("\n");
  if (quoted) note.append(Object.assign(document.createElement("code"), { textContent: quoted, tabIndex: 0 }));
  Object.assign(note, { id: `${channel}-error`, role: "alert" });
  const input = field && $(field);
  if (!input || input.closest(".field").hidden) return $(slots[0]).append(note);
  input.closest(".field").append(note);
  input.closest("details")?.setAttribute("open", "");
  input.setAttribute("aria-invalid", "true");
  input.setAttribute("aria-errormessage", note.id);
}

export function clearErrors(channel) {
  clearTimeout(pending.get(channel));
  $(`${channel}-error`)?.remove();
  for (const input of document.querySelectorAll(`[aria-errormessage="${channel}-error"]`)) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-errormessage");
  }
}

/** A control's name and value, as part of a record. Ticks that are marked data-list give one list between them. */
export function readControl(control) {
  const { name, type, value } = control;
  if (type !== "checkbox") return { [name]: value };
  if (!("list" in control.dataset)) return { [name]: control.checked ? value : "" };
  const ticked = control.closest("fieldset, details").querySelectorAll("[data-list]:checked");
  return { [name]: [...ticked].map((tick) => tick.value) };
}

/** Setting a field to the text that it has would move its caret. */
export function setText(control, text) {
  if (control.value !== text) control.value = text;
}

/** The wanted value if the menu has it, and otherwise the menu's usual value. */
export function chosenOption({ options }, wanted) {
  const all = [...options];
  return (all.find((x) => x.value === wanted) ?? all.find((x) => x.defaultSelected) ?? all[0]).value;
}

/** Show a record in the named controls of `parent`. */
export function setValues(parent, given) {
  for (const control of parent.querySelectorAll("[name]")) {
    const value = given[control.name];
    if (value === undefined) continue;
    if (control.type !== "checkbox") setText(control, value);
    else control.checked = Array.isArray(value) ? value.includes(control.value) : Boolean(value);
  }
}

/** A file for a request. One that is too large goes without its bytes, and Python says so. */
function upload(file) {
  const about = { name: file.name, size: file.size };
  if (file.size > settings.fileBytes) return about;
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve({ ...about, data: reader.result?.replace(/^data:(.*,)?/, "") });
    reader.readAsDataURL(file);
  });
}

const takers = new Map(); // a file input → the function that takes its file

/** Call `take` with a file that is chosen in `input`, or dropped for it. */
export function onFile(input, take) {
  takers.set(input, take);
  input.addEventListener("change", async () => {
    if (input.files.length) take(await upload(input.files[0]));
    input.value = ""; // so that the same file can be chosen again, once it is mended
  });
}

/** A dropped file is for the input that it was dropped on; or else for the first in the view that accepts its kind. */
addEventListener("drop", async ({ target, dataTransfer: { files: [file] } }) => {
  if (!file) return;
  const inView = [...takers.keys()].filter((input) => !input.closest("main > [hidden]") && input.dataset.drop);
  const accepts = (input) => input.dataset.drop.split(",").some((ending) => file.name.toLowerCase().endsWith(ending));
  const input = target.closest?.(".field")?.querySelector("[type=file]") ?? inView.find(accepts) ?? inView.at(-1);
  if (input) takers.get(input)(await upload(file));
});

for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

function save({ name, data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
