// The whole screen, for a lecture. The forward key shows all of a slide before it moves to the next.
import { $ } from "./dom.js";

const LINES = "h3, p, tr, .equation math";
const MARGIN = 12; // px that are kept clear at the top and the bottom
const SMALLEST = 60; // per cent: a formula or table that is too wide shrinks this far
const dialog = $("projector");
const slides = $("slides");
let listener = null;
let ends = { first: true, last: true };

/** `move(change)` asks for the next or the previous slide, and `closed()` says that the user has closed the projector. */
export const listen = (given) => (listener = given);
export const isOpen = () => dialog.open;
export const close = () => dialog.close("by the page");

/** 1 for a key that goes forward, and -1 for one that goes back. A presenter's remote sends Page Up and Page Down. */
export function direction(event) {
  return event.altKey || event.metaKey ? 0 : ({ ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key] ?? 0);
}

/** The last of the `shown` is the current slide. After going `backwards`, its end is on screen; otherwise its start. */
export function show(title, shown, where, first, last, backwards = false) {
  $("projected-title").innerHTML = title;
  $("place").textContent = where;
  slides.replaceChildren(...shown);
  ends = { first, last };
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  for (const part of slides.querySelectorAll(".equation, .table, p")) shrinkToFit(part);
  scrollBy(backwards ? below() : Math.min(below(), -above()));
}

function shrinkToFit(part) {
  for (let size = 95; size >= SMALLEST && part.scrollWidth > part.clientWidth + 1; size -= 5) {
    part.style.fontSize = `${size}%`;
  }
}

const box = (element) => element.getBoundingClientRect();

// How many px of the current slide are off the screen, above it and below it.
const above = () => box(slides).top + MARGIN - box(slides.lastElementChild).top;
const below = () => box(slides.lastElementChild).bottom + MARGIN - box(slides).bottom;

function scrollBy(distance) {
  slides.scrollTop += distance;
  const more = below() > MARGIN;
  $("forward").textContent = more ? "More" : "Next";
  $("forward").ariaDisabled = ends.last && !more;
  $("back").ariaDisabled = ends.first && above() <= MARGIN;
}

/** Bring the first line that is cut off to the top, or as far up as the rest of the slide needs. */
function scrollOn() {
  const lines = [...slides.lastElementChild.querySelectorAll(LINES)].map(box);
  const tops = lines.filter((line) => line.bottom > box(slides).bottom).map((line) => line.top - box(slides).top - MARGIN);
  const distance = Math.min(below(), ...tops);
  scrollBy(distance >= 1 ? distance : Math.min(below(), 0.8 * slides.clientHeight));
}

function move(change) {
  if (change > 0 && below() > MARGIN) scrollOn();
  else if (change < 0 && above() > MARGIN) scrollBy(-Math.min(above(), 0.8 * slides.clientHeight));
  else if (!(change > 0 ? ends.last : ends.first)) listener.move(change);
}

$("back").addEventListener("click", () => move(-1));
$("forward").addEventListener("click", () => move(1));
$("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => dialog.open || dialog.returnValue || listener.closed());
dialog.addEventListener("keydown", (event) => {
  if (!direction(event)) return;
  event.preventDefault();
  move(direction(event));
});
