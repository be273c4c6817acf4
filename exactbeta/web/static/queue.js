// The queue of requests to Python. One runs at a time, and on each channel only the newest is answered.
import { connect } from "./transports.js";

const SLOW = 400; // ms after which work is worth mentioning
const CANCELLED = { cancelled: true, error: { message: "Cancelled." } };

const transport = connect();
const status = document.getElementById("status");
const newest = new Map(); // channel → its job, until that is answered
const waiting = [];
let running = null;
let slowTimer = null;

/** Python's reply; or null, if a newer request on the channel has taken its place. */
export function ask(channel, request) {
  drop(channel);
  return new Promise((resolve) => {
    const job = { channel, request, resolve, stop: new AbortController() };
    newest.set(channel, job);
    waiting.push(job);
    slowTimer ??= setTimeout(() => (status.hidden = false), SLOW);
    next();
  });
}

export function drop(...channels) {
  for (const job of channels.map((channel) => newest.get(channel))) {
    if (!job) continue;
    settle(job, null);
    // Ending Python costs a fresh start, so work that nobody wants is first given time to finish.
    if (job === running) setTimeout(() => job === running && job.stop.abort(), transport.patience);
  }
}

function settle(job, reply) {
  if (newest.get(job.channel) !== job) return;
  newest.delete(job.channel);
  job.resolve(reply);
  if (newest.size) return;
  clearTimeout(slowTimer);
  slowTimer = null;
  status.hidden = true;
}

function report({ label, done }) {
  status.querySelector("span").textContent = label;
  const bar = status.querySelector("progress");
  if (done === undefined) bar.removeAttribute("value");
  else bar.value = done;
}

async function next() {
  if (running || !waiting.length) return;
  const job = (running = waiting.shift());
  if (newest.get(job.channel) === job) {
    report({ label: "Working" });
    const reply = await transport.send(job.request, report, job.stop.signal).catch(failure);
    const fetching = reply.missing && transport.install(reply.missing);
    if (fetching) retry(job, fetching);
    else settle(job, reply);
  }
  running = null;
  next();
}

/** Other requests go ahead while a library arrives. */
async function retry(job, fetching) {
  try {
    await fetching;
    waiting.push(job);
    next();
  } catch (error) {
    settle(job, failure(error));
  }
}

const failure = (error) => ({ error: { message: error.message } });

status.querySelector("button").addEventListener("click", () => {
  running?.stop.abort();
  for (const job of [...newest.values()]) settle(job, CANCELLED);
});
