class Plain { a = { b: 1 }; }
class Speaks { toString() { return "spoken"; } }
const values = ["12.5px", "", -0, 1.9, 5n, Symbol("s"), null, undefined, true, [7], { a: { b: 1 } }];
for (const value of [...values, new Plain(), new Speaks(), { [Symbol.toPrimitive]: () => 3 }]) {
  console.log("%s|%d|%i|%f|%O", value, value, value, value, value);
}
console.log("%s %s %s %s", new Date(0), () => 1, Object.create(null), new URL("a:b"));
const ring = {};
ring.ring = ring;
console.log("%j %j %j %j", { a: [1] }, "s", undefined, ring);
console.log("%o", [1, new Uint8Array(1), new Proxy({}, {}), { a: { b: { c: { d: { e: 1 } } } } }]);
console.log("%o %o", "s", () => {});
console.log("%cstyled", "color: red", "extra", { a: "b" });
console.log("100%% %x %s %s %", "one");
console.log("%% alone");
console.log("%%s", 1);
console.log(1, "%s", "a");
console.log();

console.group("outer", 1);
console.groupCollapsed();
console.error("a\nb");
console.groupEnd();
console.debug({ a: 1 });
console.groupEnd();
console.groupEnd();
console.count();
console.count("default");
console.count(1);
console.countReset();
console.count();
console.assert(true, "unseen");
console.assert();
console.assert(0, "a %s", "b");
console.assert(null, { a: 1 });
console.dir("s");
console.dir({ a: { b: 1 } }, { depth: 0 });
console.dir(Object.defineProperty({}, "hidden", { value: 1 }), { showHidden: true });
const { log } = console;
log("unbound");

console.table([{ a: 1, b: "漢字" }, 2, { c: { x: 1, y: 2, z: 3 }, 0: [1, 2, 3, 4], a: { x: 1 } }]);
console.table({ first: { a: 1, b: 2 }, second: { b: 3 } }, ["b", "c"]);
console.table([[1, 2], [3]]);
console.table(new Map([["k", { a: 1 }]]));
console.table(new Set(["v"]));
console.table([]);
console.table("text");
process.stdout.write("written\n", "utf8", (error) => console.log("flushed", error));
