// Check: the question of the shared form, with a final answer and working that are marked as they are typed.
import { $, setText } from "./dom.js";
import * as question from "./question.js";

const SLOTS = ["verdict", "asked", "whose"];

export const fromLink = question.fromLink;
export const toLink = () => [...question.toLink("whose", "answer"), ["working", question.state().working]];
export const leave = () => question.leave(SLOTS);

export function show() {
  question.draw();
  refresh();
}

export function refresh(typing = false) {
  const { whose, answer, working } = question.state();
  setText($("final"), answer);
  setText($("working"), working);
  question.answer({ action: "check", whose, answer, working }, SLOTS, typing);
}

$("final").addEventListener("input", () => question.edit({ answer: $("final").value }, true));
$("working").addEventListener("input", () => question.edit({ working: $("working").value }, true));
$("whose").addEventListener("input", () => question.edit({ whose: $("whose").value }));
