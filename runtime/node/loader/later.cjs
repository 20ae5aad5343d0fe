// The loader's timers. They keep no process alive, and leave the order of the program's own alone.
//
// Node has one list for each duration, and runs all that is due in one list before the next. A timer
// of the program's that joined a list of the loader's could so overtake one that was due sooner.
"use strict";

const { timerListMap: lists } = require("internal/timers");
const { setTimeout } = require("timers");

/** @param {number} key @param {import("internal/timers").List | undefined} list */
function put(key, list) {
  if (list) lists[key] = list;
  else delete lists[key];
}

/** @param {() => void} work @param {number} ms a whole number */
function later(work, ms) {
  // Node rounds durations, so no other timer finds a list under this one.
  const apart = ms - 0.5;
  const theirs = lists[ms];
  put(ms, lists[apart]);
  try {
    // An earlier preload's fake timer may be only a number, and be in no list.
    setTimeout(work, ms)?.unref?.();
  } finally {
    const ours = lists[ms];
    if (ours) ours.msecs = apart;
    put(apart, ours);
    put(ms, theirs);
  }
}

module.exports = { later };
