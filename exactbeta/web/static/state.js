// All that the page remembers. Each view is drawn from this, and so is the link in the address bar.
//
// - A *record* holds exactly what was typed, valid or not. It is saved in the tab's storage at every input.
// - The *place* says which view is on show, and names the records that the views use. It is the tab's history entry.
//
// So Back changes the place, and never a record. Whatever would overwrite typed text, such as a link or a file, makes a
// new record, and Back returns to the old one.

const PREFIX = `exactbeta ${location.pathname} `;
const ADDRESS_DELAY = 300; // ms between writes to the address bar; Safari refuses more than three a second
const LARGEST_FILE = 600_000; // characters. A tab can store five million, and it keeps five files
const records = new Map();
let linkEntries = () => [];
let timer = null;

export let place = {};

/** Storage may be full or switched off. The page then works from memory and the address. */
function unlessRefused(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const stored = (key) => unlessRefused(() => JSON.parse(sessionStorage.getItem(PREFIX + key)));

function store(key, value) {
  unlessRefused(() => sessionStorage.removeItem(PREFIX + key));
  unlessRefused(() => sessionStorage.setItem(PREFIX + key, JSON.stringify(value)));
}

/** The record with this key. What it lacks is taken from `usual`. */
export function record(key, usual) {
  if (!records.has(key)) records.set(key, { ...structuredClone(usual), ...stored(key) });
  return records.get(key);
}

export function save(key) {
  store(key, records.get(key));
  timer ??= setTimeout(writeAddress, ADDRESS_DELAY);
}

/** Save a new record, and give its key. */
export function newRecord(content) {
  const key = `${Date.now()} ${Math.random()}`;
  records.set(key, structuredClone(content));
  store(key, content);
  return key;
}

/** The file that was last chosen for this purpose, if any. A large one does not outlast a reload. */
export const keptFile = (purpose) => record(`file ${purpose}`, { file: null }).file;

export function keepFile(purpose, file) {
  records.set(`file ${purpose}`, { file });
  store(`file ${purpose}`, { file: file?.data?.length <= LARGEST_FILE ? file : null });
}

/** Move to another place, from which Back returns. */
export function go(changes) {
  writeAddress();
  unlessRefused(() => history.pushState(null, ""));
  amend(changes);
}

/** Change the place without adding to the history. */
export function amend(changes) {
  place = { ...place, ...changes };
  store("place", place);
  writeAddress();
}

function writeAddress() {
  clearTimeout(timer);
  timer = null;
  const encoded = (text) => encodeURIComponent(text.toWellFormed()).replaceAll("(", "%28").replaceAll(")", "%29");
  const pairs = linkEntries().map(([key, value]) => `${key}=${encoded(String(value))}`);
  unlessRefused(() => history.replaceState(place, "", `#${pairs.join("&")}`));
}

function linkParameters() {
  // An encoder that writes a space as + leaves no bracket or %20; beside those, + is a plus sign.
  const text = /%20|\(/.test(location.hash) ? location.hash.replaceAll("+", "%2B") : location.hash;
  return new URLSearchParams(text.slice(1));
}

/** `toLink` gives the place's link as pairs, `fromLink` gives the changes that a link makes, and `show` draws the place. */
export function start({ first, toLink, fromLink, show }) {
  linkEntries = toLink;
  place = { ...first, ...stored("place") };
  const arrive = (known) => {
    amend(known || fromLink(linkParameters()));
    show();
  };
  addEventListener("popstate", () => arrive(history.state));
  // Chromium forgets the history entry's state if the address is written just as a reload starts.
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  arrive(stored("place") && (history.state ?? (reloaded && place))); // without the storage, only the address is left
}

/** The fields of `usual`, as a link gives them. A list is given by repeating its key. */
export function fromParameters(usual, parameters) {
  const given = Object.keys(usual).filter((key) => parameters.has(key));
  const value = (key) => (Array.isArray(usual[key]) ? parameters.getAll(key) : parameters.get(key));
  return { ...usual, ...Object.fromEntries(given.map((key) => [key, value(key)])) };
}

/** The pairs for a link, from those of these fields that are not as in `usual`. */
export function toParameters(usual, typed, keys) {
  const changed = keys.filter((key) => JSON.stringify(typed[key]) !== JSON.stringify(usual[key]));
  return changed.flatMap((key) => [typed[key]].flat().map((value) => [key, value]));
}
