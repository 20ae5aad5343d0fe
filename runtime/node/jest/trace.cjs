// All that one transformer has learned from the files and the variables, in this process.
//
// A tool remembers what it has read for one file, and uses it for the next. So a result rests on
// every fact that the trace had when it was made, and a trace only grows.
"use strict";

const { randomBytes } = require("node:crypto");
const { existsSync, readFileSync } = require("node:fs");
const path = require("node:path");
const { isModuleNamespaceObject } = require("node:util/types");
const { PRIVATE, isInstalled } = require("./checkout.cjs");
const { unobserved, withPatches } = require("./patches.cjs");

/** @import { Project } from "./project.cjs" */
/** @import { Fact, Kind, Printed } from "./types" */

/** As TypeScript reads a file, and as jest passes it on. @param {string} text */
const bare = (text) => text.replace(/^\uFEFF/, "").replace(/^#!.*/, "");

class Trace {
  key = randomBytes(32).toString("hex");
  /** @type {Fact[]} */
  facts = [];
  /** Why its facts no longer tell the whole story, if so. */
  flaw = "";
  /** @type {Printed} By the latest call. */
  printed = [];
  /** Whether the latest call has hashed the checkout's path, which its result may then depend on. */
  hashedRoot = false;
  #project;
  /** @type {Map<string, string | null>} */
  #answers = new Map();
  /** @type {NodeJS.Dict<NodeJS.Module>} */
  #modules = Object.create(null);
  /** @type {Set<string>} Those that the latest call may have loaded. */
  #resolved = new Set();
  #isStoreDue = false;
  #stored = 0;

  /** @param {Project} project */
  constructor(project) {
    this.#project = project;
  }

  /** @template T @param {() => T} code */
  run(code) {
    [this.printed, this.hashedRoot] = [[], false];
    try {
      return withPatches(this, this.#modules, code);
    } finally {
      for (const file of this.#resolved) this.#checkLoaded(file);
      this.#resolved.clear();
    }
  }

  /** @param {string} why @param {string} reason as in a report */
  spoil(why, reason = "stepped_aside") {
    if (this.flaw) return;
    this.flaw = why;
    this.#project.transforms.miss(reason, `the transformer's results are not shared: ${why}`);
  }

  /** @param {Kind} kind @param {string} subject */
  note(kind, subject) {
    if (this.flaw) return;
    const [name, answer] = [`${kind} ${subject}`, this.#project.checkout.ask(kind, subject)];
    const earlier = this.#answers.get(name);
    if (answer === PRIVATE) {
      if (kind === "variable") this.spoil(`it reads ${subject}, whose value may be a secret`);
      else if (subject.startsWith("../")) this.spoil(`it reads ${subject}, outside the project`);
      else this.spoil(`it reads ${subject}, which may not leave the machine`, "excluded");
    } else if (earlier === undefined) {
      this.#answers.set(name, answer);
      this.facts.push([kind, subject, answer]);
    } else if (earlier !== answer) {
      this.spoil(`${subject} has changed since it was read`, "changed");
    }
  }

  /** @param {Kind} kind @param {string} file an absolute path */
  noteFile(kind, file) {
    const subject = this.#project.checkout.subjectOf(file);
    if (subject === "..") {
      if (kind === "entries") this.spoil(`it lists ${file}, which is above the project`);
    } else {
      this.note(kind === "content" && this.#resolved.has(file) ? "module" : kind, subject);
    }
  }

  /** jest's texts of files, for a transformer that takes them in place of reading. @param {Map<string, string>} texts */
  watch(texts) {
    /** @param {string} file */
    const get = (file) => {
      const text = texts.get(file);
      if (text !== undefined) unobserved(() => this.#noteText(file, text));
      return text;
    };
    return new Proxy(texts, {
      get(_, name) {
        const value = name === "get" ? get : Reflect.get(texts, name);
        return typeof value === "function" ? value.bind(texts) : value;
      },
    });
  }

  /** A transformer that has read a file may now remember this text in its place. @param {string} file @param {string} text */
  noteTransformed(file, text) {
    const name = `content ${this.#project.checkout.subjectOf(file)}`;
    if (this.#answers.has(name)) this.#noteText(file, text);
  }

  /** @param {string} file @param {string} text */
  #noteText(file, text) {
    this.noteFile("content", file);
    if (!this.flaw && !(existsSync(file) && bare(readFileSync(file, "utf8")) === bare(text))) {
      this.spoil(`${file} has changed since it was read`, "changed");
    }
  }

  /** @param {string} request @param {string | undefined} from @param {string[] | undefined} paths @param {string | undefined} found */
  noteResolution(request, from, paths, found) {
    const { checkout } = this.#project;
    // Its variables are not noted, which is safe only while it serves jest's own printing.
    if (request === "ci-info" && !from?.includes("/jest-util/")) this.spoil("it uses ci-info");
    const isWithinPackage = from && isInstalled(from) && request.startsWith(".") && !paths;
    if (request !== found && !isWithinPackage) {
      if (!from) return this.spoil(`it resolves ${request} from no file`);
      // Only the folder counts, so one fact serves all its files.
      const asked = [request, path.join(path.dirname(from), "_"), ...(paths ? [paths] : [])];
      const subject = checkout.withoutRoot(JSON.stringify(asked));
      if (!this.#answers.has(`resolution ${subject}`)) this.note("resolution", subject);
    }
    if (found && !(found in this.#modules)) {
      this.#resolved.add(found);
      this.noteFile("module", found);
    }
  }

  /** @param {unknown[]} parameters */
  noteHashed(parameters) {
    const { root } = this.#project.checkout;
    const isText = (/** @type {unknown} */ it) => typeof it === "string" || Buffer.isBuffer(it);
    this.hashedRoot ||= parameters.some((it) => isText(it) && it.includes(root));
  }

  /** Node resolves and reads what an ES module imports out of sight. @param {string} file */
  #checkLoaded(file) {
    const loaded = this.#modules[file];
    const isModule = loaded && (isModuleNamespaceObject(loaded.exports) || /\.m[jt]s$/.test(file));
    const reaches = /\b(import|from|process)\b\s*[^\s:]/;
    if (isModule && reaches.test(readFileSync(file, "utf8").replace(/^\/\*\*[^]*?\*\//gm, ""))) {
      this.spoil(`it loads ${file}, an ES module that uses other modules or \`process\``);
    }
  }

  /** Once for each burst of transforms. An artifact whose facts were never stored is a miss. */
  storeSoon() {
    if (this.#isStoreDue || this.#stored === this.facts.length) return;
    this.#isStoreDue = true;
    const store = () => {
      process.off("exit", store);
      [this.#isStoreDue, this.#stored] = [false, this.facts.length];
      this.#project.transforms.keep(this.key, JSON.stringify(this.facts));
    };
    setImmediate(store);
    process.prependListener("exit", store);
  }
}

module.exports = { Trace };
