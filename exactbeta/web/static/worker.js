// Python in a worker, for the static site. The page ends the worker to cancel its work.

const folder = new URL("runtime/", import.meta.url);
const plainFetch = self.fetch.bind(self);
let runtime, pyodide, exchange;

const missing = (name) => new Error(`Could not fetch ${name}. Check the connection, and reload the page.`);

/** Each file's bytes, with one bar for them all. */
function download(label, files) {
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  let arrived = 0;
  const count = (chunk, out) => {
    postMessage({ progress: { label, done: (arrived += chunk.length) / total } });
    out.enqueue(chunk);
  };
  return files.map(async ({ name }) => {
    try {
      const response = await plainFetch(new URL(name, folder));
      if (!response.ok) throw new Error(response.statusText);
      return await new Response(response.body.pipeThrough(new TransformStream({ transform: count }))).arrayBuffer();
    } catch {
      throw missing(name);
    }
  });
}

async function expanded(bytes, type) {
  const stream = new Blob([await bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/** Pyodide asks for its own files by name, and is handed those that the site holds compressed. */
async function boot(module, wasm, stdlib) {
  self.fetch = (url, options) => {
    if (String(url).endsWith("/pyodide.asm.wasm")) return expanded(wasm, "application/wasm");
    if (String(url).endsWith("/python_stdlib.zip")) return expanded(stdlib, "application/zip");
    return plainFetch(url, options);
  };
  const { loadPyodide } = await import(folder + runtime.loader.name).catch(() => Promise.reject(missing(runtime.loader.name)));
  const script = await (await expanded(module, "text/javascript")).blob();
  return loadPyodide({
    createPyodideModule: (await import(URL.createObjectURL(script))).default,
    indexURL: folder.href,
    packageBaseUrl: folder.href,
    lockFileContents: runtime.lock,
  });
}

function unpack(bytes) {
  pyodide.FS.writeFile("/tmp/bundle", new Uint8Array(bytes));
  pyodide.runPython(runtime.unpack);
}

const calls = {
  async start(given) {
    runtime = given;
    const parts = download("Fetching Python", [runtime.module, runtime.wasm, runtime.stdlib, runtime.bundles.core]);
    const [module, wasm, stdlib, core] = parts;
    const arrival = Promise.all(parts).then(() => {
      postMessage({ progress: { label: "Starting Python" } });
      return performance.now();
    });
    [pyodide] = await Promise.all([boot(module, wasm, stdlib), arrival]);
    unpack(await core);
    exchange = pyodide.pyimport("exactbeta.web.answering").exchange;
    calls.answer(runtime.warmUp, () => {});
    return performance.now() - (await arrival);
  },

  async install(bundle) {
    unpack(await download(`Fetching ${bundle}, which is needed once`, [runtime.bundles[bundle]])[0]);
  },

  answer: (request, report = (label, done) => postMessage({ progress: { label, done } })) => exchange(request, report),
};

self.onmessage = async ({ data: { id, name, argument } }) => {
  try {
    postMessage({ id, value: await calls[name](argument) });
  } catch (error) {
    postMessage({ failure: error.message.trim().split("\n").at(-1) });
  }
};
