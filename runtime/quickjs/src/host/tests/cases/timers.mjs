// Every order here holds however slowly the script runs.
const { log } = console;
const sleep = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

for (const delay of [0, undefined, -1, NaN, "1", 1.9, null]) setTimeout(log, delay, "delay", delay);
await sleep(1);

setTimeout(() => {
  setTimeout(log, 0, "timer set by a timer");
  setImmediate(log, "immediate set by a timer", 2);
  Promise.resolve().then(() => log("reaction"));
  queueMicrotask(() => log("microtask"));
});
await sleep(1);
await sleep(1);

await new Promise((resolve) => {
  setImmediate(() => {
    setImmediate(resolve);
    queueMicrotask(() => log("between immediates"));
    clearImmediate(third);
  });
  const second = setImmediate(() => log("second immediate", second.hasRef()));
  const third = setImmediate(log, "cleared");
});

await new Promise((resolve) => {
  let ticks = 0;
  const id = +setInterval(() => {
    log("tick", ++ticks);
    setTimeout(log, 2, "before the next tick");
    if (ticks === 3) clearInterval(id), resolve();
  }, 2);
});
await sleep(2);

const cleared = [1, 2, 3, 4, 5].map((n) => setTimeout(log, 1, "cleared", n));
clearTimeout(cleared[0]);
clearInterval(`${cleared[1]}`);
cleared[2].close();
cleared[3][Symbol.dispose]();
clearTimeout(cleared[4]);
cleared[4].refresh();
for (const junk of [undefined, null, {}, -1, "x"]) clearTimeout(junk);

const again = setTimeout(function () { log("fired", this === again); }, 1);
await sleep(1);
log(again.refresh() === again, again.constructor.name);
await sleep(1);

const idle = setInterval(log, 60_000, "never");
log(idle.hasRef(), idle.unref().hasRef(), idle.ref().hasRef(), idle.unref() === idle);
setTimeout(log, 1, "runs while another keeps the loop alive").unref();
await sleep(1);
