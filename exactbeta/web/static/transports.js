// The two ways to reach Python: over HTTP under `exactbeta serve`, or in a worker on a static site.
// Each has send(request, report, signal), install(module), and its patience in ms with unwanted work.

export function connect() {
  const runtime = JSON.parse(document.getElementById("runtime").textContent);
  return runtime ? inWorker(runtime) : overHttp();
}

function overHttp() {
  async function exchange(request, report, signal) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("answer", { method: "POST", headers, body: JSON.stringify(request), signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    let reply;
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const lines = chunk.value.split("\n");
      lines[0] = text + lines[0];
      text = lines.pop();
      for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
        if (message.progress) report(message.progress);
        else reply = message.reply;
      }
    }
    if (!reply) throw new Error("the reply was cut short");
    return reply;
  }
  return {
    patience: 300,
    install: () => null,
    send: (...given) =>
      exchange(...given).catch(() => {
        throw new Error("Cannot reach exactbeta serve. Start it again, and reload this page.");
      }),
  };
}

function inWorker(runtime) {
  let python;
  let restart = 3000; // ms that starting took once its files had come: as long as unwanted work is worth waiting for

  function start() {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const calls = new Map();
    const own = { installed: new Map(), report: () => {} };
    let count = 0;
    own.call = (name, argument) =>
      new Promise((resolve, reject) => {
        calls.set(++count, { resolve, reject });
        worker.postMessage({ id: count, name, argument });
      });
    own.end = (message) => {
      worker.terminate();
      for (const { reject } of calls.values()) reject(new Error(message));
      if (python === own) python = null;
    };
    worker.onerror = () => own.end("Python could not start. Reload the page; if that does not help, try a newer browser.");
    worker.onmessage = ({ data }) => {
      if (data.progress) return own.report(data.progress);
      if (data.failure) return own.end(data.failure);
      calls.get(data.id).resolve(data.value);
      calls.delete(data.id);
    };
    own.ready = own.call("start", runtime);
    own.ready.then(
      (took) => {
        restart = took;
        document.documentElement.dataset.ready = "";
      },
      () => {}, // whoever waits for it is told
    );
    return own;
  }

  python = start();
  return {
    get patience() {
      return restart;
    },
    install(module) {
      if (!python || !(module in runtime.homes)) return null;
      const own = python;
      const bundle = runtime.homes[module];
      if (own.installed.get(bundle) === true) return null;
      if (!own.installed.has(bundle)) {
        own.installed.set(bundle, own.call("install", bundle).then(() => own.installed.set(bundle, true)));
      }
      return own.installed.get(bundle);
    },
    async send(request, report, signal) {
      const own = (python ??= start());
      own.report = report;
      await own.ready;
      signal.throwIfAborted();
      signal.onabort = () => {
        own.end("Cancelled.");
        python ??= start();
      };
      return JSON.parse(await own.call("answer", JSON.stringify(request)));
    },
  };
}
