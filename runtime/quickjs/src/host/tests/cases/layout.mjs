const range = (length, item = (i) => i) => Array.from({ length }, (_, i) => item(i));

for (const length of [6, 7, 16, 17, 27, 100, 101, 102]) console.log(range(length));
console.log(range(30, (i) => "x".repeat(i % 7)), range(9, (i) => "漢😀".repeat(i % 3)));
console.log(range(8, (i) => (i ? i : "x".repeat(40))), range(7, (i) => ({ i })), range(12, (i) => [i]));
console.log(Object.assign(range(10), { key: 1 }), { a: { b: new Uint16Array(range(120, (i) => i ** 2)) } });
for (const length of [64, 65, 66, 67]) console.log({ k: "x".repeat(length) }, ["x".repeat(length + 2)]);
console.log({ short: "a\nb", long: "line\n".repeat(4) + "x".repeat(70) });
console.dir({ a: { b: { c: { d: { e: 1 } } } }, z: {} }, { depth: null });
console.dir([new Set(range(5)), new Map(range(3, (i) => [i, i])), range(5)], { maxArrayLength: 2 });
console.dir({ b: "abcdef", a: [1] }, { maxStringLength: 2, sorted: true, compact: false });
console.dir({ a: 1, b: 2 }, { breakLength: 10 });

// Seeded random structures.
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const word = () => "abcdefghijklmnopqrstuvwxyz".slice(below(26));
const leaf = () => [() => below(10 ** below(7)), word, () => null, () => below(100) / 8][below(4)]();
function tree(depth) {
  const children = () => range(below(5), () => tree(depth - 1));
  const pairs = () => children().map((child) => [word().slice(-1 - below(9)) + below(9), child]);
  const shapes = [leaf, () => range(below(20), leaf), children, () => Object.fromEntries(pairs())];
  return depth ? [...shapes, () => new Map(pairs()), () => new Set(children())][below(6)]() : leaf();
}
for (let i = 0; i < 25; i++) console.dir(tree(4), { depth: 2 + (i % 3) });
