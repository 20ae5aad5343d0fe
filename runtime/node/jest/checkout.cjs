// Answers the questions that facts are made of, in words that hold at any path.
"use strict";

// Taken now, since a test may mock them, and a trace patches them.
const { readFileSync, readdirSync, realpathSync, statSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { hash, hashOf } = require("./hash.cjs");

/** @import { Fact, Kind, Transforms } from "./types" */

/** Stands for the root in a text. */
const ROOT = "<preheat:root>";
/** For a file or a variable that may not leave the machine. No stored fact has this answer. */
const PRIVATE = "private";
/** Files that are kept for secrets, which a plugin may write into a result. */
const SECRET_FILE = /(\/\.env\.[^/]+|\.env|\/\.(envrc|netrc|npmrc))$/;
/** Any variable may hold a secret, unless it is a setting of the tools or has a switch's value. */
const SETTING = /^(BABEL_ENV|BROWSERSLIST\w*|NODE_(DEBUG|ENV)|TSC_\w+|npm_config_loglevel)$/;
const SWITCH = /^(\d?|true|false|on|off|yes|no|test|development|production|cjs|commonjs|esm)$/i;
/** A file that is younger may be written again without a change to its times. */
const SETTLED_MS = 2000;

/** @param {string} file */
const isInstalled = (file) => `/${file}`.includes("/node_modules/");

/** Installed packages are taken to stay as they are while jest runs. @param {Fact} fact */
const isLasting = ([kind, subject]) =>
  kind === "resolution" || (kind !== "variable" && isInstalled(subject));

class Checkout {
  /** Changes whenever files may have. */
  moment = 0;
  #transforms;
  /** Finds the root, but not `/app` in `/src/app` or `/apple`. */
  #pattern;
  /** @type {string[]} The folders above the root, the nearest first. */
  #above = [];
  /** @type {Map<string, {stamp: string, answer: string}>} */
  #contents = new Map();

  /** @param {string} root @param {Transforms} transforms */
  constructor(root, transforms) {
    this.root = root;
    this.#transforms = transforms;
    const literal = root.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    this.#pattern = new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`, "g");
    for (let folder = root; folder !== "/";) this.#above.push((folder = path.dirname(folder)));
  }

  forget() {
    this.moment++;
  }

  /** @param {string} text */
  withoutRoot(text) {
    return text.replace(this.#pattern, ROOT);
  }

  /** @param {string} text */
  withRoot(text) {
    return text.replaceAll(ROOT, () => this.root);
  }

  /**
   * Tools search upwards, and checkouts lie at different depths. So `../name` is `name` in every
   * folder above the root, and `..` is those folders themselves.
   * @param {string} file an absolute path
   */
  subjectOf(file) {
    if (file.startsWith(`${this.root}/`)) return file.slice(this.root.length + 1);
    const relative = path.relative(this.root, file);
    return relative.replace(/^(\.\.\/)+(?=\.\.(\/|$))/, "");
  }

  /** @param {Fact} fact */
  holds([kind, subject, answer]) {
    return this.ask(kind, subject) === answer;
  }

  /** @param {Kind} kind @param {string} subject @returns {string | null} */
  ask(kind, subject) {
    try {
      if (kind === "resolution") return this.#resolve(subject);
      if (kind === "variable") {
        const value = process.env[subject];
        if (value === undefined) return null;
        const isPublic = SETTING.test(subject) || SWITCH.test(value);
        return isPublic ? hashOf(subject, this.withoutRoot(value)) : PRIVATE;
      }
      if (!subject.startsWith("../")) return this.#look(kind, path.join(this.root, subject));
      const answers = this.#above.map((it) => this.#look(kind, path.join(it, subject.slice(3))));
      const found = answers.filter((answer) => answer !== null);
      return found.includes(PRIVATE) ? PRIVATE : found.join() || null;
    } catch (error) {
      return /** @type {NodeJS.ErrnoException} */ (error).code ?? "failed";
    }
  }

  /** @param {string} subject */
  #resolve(subject) {
    const [request, from, paths] = JSON.parse(subject, (_, part) =>
      typeof part === "string" ? this.withRoot(part) : part,
    );
    // With `paths`, Preheat's loader does not take this for a request of the program's, to be saved.
    const options = { paths: paths ?? [path.dirname(from)] };
    return this.withoutRoot(createRequire(from).resolve(request, options));
  }

  /** @param {Kind} kind @param {string} file */
  #look(kind, file) {
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return null;
    if (kind === "link") return this.withoutRoot(realpathSync.native(file));
    if (kind === "entries" && found.isDirectory()) {
      const entries = readdirSync(file, { withFileTypes: true });
      return hashOf(entries.map((it) => `${it.name}/${it.isDirectory()}/${it.isFile()}`).sort());
    }
    if (!found.isFile()) return found.isDirectory() ? "folder" : "other";
    if (kind !== "content" && kind !== "module") return "file";

    const stamp = [found.ino, found.size, found.mtimeMs, found.ctimeMs].join();
    const known = this.#contents.get(file);
    if (known?.stamp === stamp) return known.answer;
    const isPrivate =
      (kind === "content" && SECRET_FILE.test(file)) ||
      this.#transforms.obstacle(realpathSync.native(file)) !== null;
    const answer = isPrivate ? PRIVATE : hash(readFileSync(file)).slice(0, 32);
    if (Date.now() - found.ctimeMs > SETTLED_MS) this.#contents.set(file, { stamp, answer });
    return answer;
  }
}

/** The facts of a stored trace. Each is checked when an artifact first rests on it. */
class Facts {
  #checkout;
  #facts;
  /** This many have been looked at. */
  #checked = 0;
  /** @type {number[]} The positions among them that may change. */
  #changing = [];
  /** @type {Set<number>} The positions among them that do not hold. */
  #failed = new Set();
  #moment;

  /** @param {Checkout} checkout @param {Fact[]} facts */
  constructor(checkout, facts) {
    this.#checkout = checkout;
    this.#facts = facts;
    this.#moment = checkout.moment;
  }

  get length() {
    return this.#facts.length;
  }

  /** Those of the first `count` that do not hold. @param {number} count */
  failing(count) {
    if (this.#moment !== this.#checkout.moment) {
      this.#moment = this.#checkout.moment;
      this.#changing.forEach((position) => this.#check(position));
    }
    for (; this.#checked < count; this.#checked++) {
      if (!isLasting(this.#facts[this.#checked])) this.#changing.push(this.#checked);
      this.#check(this.#checked);
    }
    return [...this.#failed].filter((it) => it < count).map((it) => this.#facts[it]);
  }

  /** @param {number} position */
  #check(position) {
    if (this.#checkout.holds(this.#facts[position])) this.#failed.delete(position);
    else this.#failed.add(position);
  }
}

module.exports = { Checkout, Facts, PRIVATE, isInstalled };
