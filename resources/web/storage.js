// Keeps the program's folder /kept in the browser's database: unsaved work, and models from live training.
// Files go in and out singly, so that tabs do not undo each other's changes.
'use strict';

class KeptFiles {
  /** Told the cause when a file cannot be kept. */
  failed = () => {};
  #database;
  #problem = '';
  #asked = false;

  /** `folder` names this tab's work. It is the same after a reload, unless a new link is being opened. */
  async open(isNewLink) {
    // Copies of the program on one origin share this database, so a tab's folder starts with its copy's place.
    const copy = encodeURIComponent(new URL('.', location.href).pathname).slice(-150) + '@';
    const isForeign = folder => folder?.includes('@') && !folder.startsWith(copy);
    this.folder = copy + crypto.getRandomValues(new Uint32Array(3)).join('-');
    try {
      // A duplicated tab inherits the name, which the first one still holds. Plain http has no locks.
      const locks = await navigator.locks?.query();
      const living = new Set(locks?.held.map(lock => lock.name));
      const earlier = sessionStorage.getItem(copy);
      const reloaded = performance.getEntriesByType('navigation')[0]?.type === 'reload';
      if (earlier && !isNewLink && (reloaded || !living.has(earlier))) this.folder = earlier;
      this.resumes = this.folder === earlier;
      sessionStorage.setItem(copy, this.folder);
      navigator.locks?.request(this.folder, () => new Promise(() => {}));
      living.delete(this.folder);

      const opening = indexedDB.open('attnlab');
      opening.onupgradeneeded = () => opening.result.createObjectStore('files', {keyPath: 'path'});
      // Safari clears everything after a week, unless it is asked not to. Other browsers may put that question to the
      // user, so there it waits until there is work to keep.
      navigator.permissions?.query({name: 'persistent-storage'})
        .catch(() => addEventListener('keydown', KeptFiles.#persist, {once: true, capture: true}));
      this.#database = await KeptFiles.#result(opening);
      const all = await KeptFiles.#result(this.#database.transaction('files').objectStore('files').getAll());
      this.files = all.filter(({path}) => !living.has(path.split('/')[3]) && !(path.startsWith('/kept/unsaved/') && isForeign(path.split('/')[3])));
    } catch (error) {
      this.files = [];
      this.#problem = error.message;
    }
  }

  /** Fills Emscripten's file system, and follows it from then on. The program writes a file by renaming another. */
  mirror(FS) {
    for (const {path, bytes, time} of this.files) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
      FS.writeFile(path, bytes);
      FS.utime(path, time, time);
    }
    this.files = [];
    const {rename, unlink} = FS;
    FS.rename = (from, path) => {
      rename(from, path);
      this.#change(path, files => files.put({path, bytes: FS.readFile(path), time: Date.now()}));
    };
    FS.unlink = path => {
      unlink(path);
      this.#change(path, files => files.delete(path));
    };
  }

  #change(path, change) {
    if (!path.startsWith('/kept/')) return;
    try {
      const transaction = this.#database.transaction('files', 'readwrite');
      transaction.onabort = () => this.#fail(transaction.error?.message);
      change(transaction.objectStore('files'));
      transaction.commit(); // the page may be gone in a moment
      if (!this.#asked) KeptFiles.#persist();
      this.#asked = true;
    } catch (error) {
      this.#fail(this.#problem || error.message);
    }
  }

  #fail(cause) {
    setTimeout(this.failed, 0, cause ?? '');
    this.failed = () => {};
  }

  static #persist() {
    navigator.storage?.persist?.().catch(() => {});
  }

  static #result(request) {
    return new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }
}

/** Qt keeps its settings in localStorage, which a browser may deny to a frame. They then last for this visit. */
function provideSettings() {
  try {
    localStorage.getItem('');
  } catch {
    const items = new Map();
    Object.defineProperty(window, 'localStorage', {value: {
      get length() { return items.size; },
      key: index => [...items.keys()][index] ?? null,
      getItem: key => items.get(key) ?? null,
      setItem: (key, text) => items.set(key, text),
      removeItem: key => items.delete(key)
    }});
  }
}
