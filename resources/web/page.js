// Loads the program, and does for it what only a page can. app/main_web.cpp and ui/platform are the other side.
'use strict';

const {build, bytes: programBytes} = document.body.dataset;
const start = document.getElementById('start');
const listeners = {};
const tell = (event, text = '') => listeners[event]?.tell(text);
const fetchedModels = new Map();
let FS;

/** The body of one of our own files. `progress` gets the number of bytes so far. */
async function fetchFile(path, progress = () => {}) {
  const response = await fetch(`${path}?${build}`);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${path}`);
  let done = 0;
  return response.body.pipeThrough(new TransformStream({
    transform(chunk, stream) {
      progress(done += chunk.length);
      stream.enqueue(chunk);
    }
  }));
}

const page = {
  address: location.href.split('#')[0],

  listen(event, callback) {
    listeners[event] = callback;
  },

  /** The program polls the result. Those who ask for one model at one time share its download. */
  fetchModel(name) {
    if (fetchedModels.has(name)) return fetchedModels.get(name);
    const download = {done: 0, total: JSON.parse(page.modelIndex)[name].bytes, ended: false, cause: ''};
    fetchedModels.set(name, download);
    fetchFile(`models/${name}`, done => download.done = done)
      .then(body => new Response(body).arrayBuffer())
      .then(content => {
        if (content.byteLength !== download.total) throw new Error('the server sent another file');
        FS.writeFile(`/models/${name}`, new Uint8Array(content), {canOwn: true});
      })
      .catch(error => download.cause = error instanceof TypeError ? 'the server cannot be reached' : error.message)
      .finally(() => {
        download.ended = true;
        fetchedModels.delete(name);
      });
    return download;
  },

  chooseFile(mostBytes, chosen) {
    const input = Object.assign(document.createElement('input'), {type: 'file'});
    input.oncancel = () => chosen.delete();
    input.onchange = async () => {
      const file = input.files[0];
      try {
        if (file.size > mostBytes) throw new Error(`it is larger than the limit of ${mostBytes >> 20} MB for a file`);
        FS.writeFile(`/files/${file.name}`, new Uint8Array(await file.arrayBuffer()), {canOwn: true});
        chosen.tell(`/files/${file.name}`);
      } catch (error) {
        alert(`${file.name} was not opened: ${error.message}`);
      }
      chosen.delete();
    };
    input.click();
  },

  download(name, content) {
    const href = URL.createObjectURL(new Blob([content], {type: 'application/octet-stream'}));
    Object.assign(document.createElement('a'), {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  },

  showFragment(fragment) {
    if (location.hash !== fragment || !history.state) history.replaceState({opened: true}, '', page.address + fragment);
  },

  /** Where the browser refuses, the slide fills the tab. */
  setFullScreen(on) {
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  },

  /** Qt takes every key through a hidden field, for which a tablet would always show its keyboard. */
  takeKeys(typing) {
    const field = document.querySelector('body > input');
    Object.assign(field, {inputMode: typing ? 'text' : 'none', autocapitalize: 'off', spellcheck: false});
    field.focus({preventScroll: true});
  }
};

function fail(message) {
  start.hidden = false;
  start.querySelector('progress').hidden = true;
  document.getElementById('status').textContent = message;
}

/** The file is compressed already, since a plain server would not do it. Its name keeps a server from unpacking it. */
async function compileProgram() {
  const body = await fetchFile('attnlab.bin', done => start.querySelector('progress').value = done / programBytes);
  const headers = {'Content-Type': 'application/wasm'};
  return WebAssembly.compileStreaming(new Response(body.pipeThrough(new DecompressionStream('gzip')), {headers}));
}

async function run() {
  const kept = new KeptFiles();
  const [code, modelIndex] = await Promise.all([
    compileProgram(), fetchFile('models/index.json').then(body => new Response(body).text()),
    kept.open(location.hash.length > 1 && !history.state)]);
  Object.assign(page, {
    modelIndex, tab: kept.folder, firstLink: location.hash.length > 1 && !kept.resumes ? location.href : ''});
  const program = await startAttnlab({
    page,
    qtContainerElements: [document.getElementById('program')],
    instantiateWasm(imports, use) {
      WebAssembly.instantiate(code, imports).then(use, error => fail(`It could not start: ${error.message}`));
      return {};
    },
    onAbort: () => fail('Attention Lab has stopped. Reload the page to go on where you were.')
  });
  FS = program.FS;
  for (const folder of ['/files', '/models', '/kept']) FS.mkdir(folder);
  kept.mirror(FS);
  kept.failed = cause => tell('notKept', cause);
  program.callMain();
  page.showFragment(location.hash);
  document.getElementById('qt-shadow-container').shadowRoot.append(document.getElementById('frames').content);

  addEventListener('hashchange', () => location.hash.length > 1 && tell('link', location.href));
  addEventListener('beforeunload', () => tell('leaving'));
  document.addEventListener('visibilitychange', () => document.hidden && tell('leaving'));
  document.addEventListener('fullscreenchange', () => document.fullscreenElement || tell('leftFullScreen'));
  // Qt paints in a timer, and shows the result in the next frame.
  setTimeout(requestAnimationFrame, 0, () => requestAnimationFrame(() => {
    start.hidden = true;
    performance.mark('first picture');
  }));
}

if (location.protocol === 'file:') {
  fail('A browser runs this folder only from a web server. In it, “python3 -m http.server” starts one.');
} else if (!globalThis.DecompressionStream || !globalThis.WebAssembly?.Exception) {
  fail('This browser is too old for Attention Lab. It needs one from the middle of 2023 or later.');
} else {
  run().catch(error => fail(`It could not be loaded: ${error.message}`));
}
