/* eslint-disable getter-return, no-sparse-arrays, no-unused-private-class-members -- odd values are the point */
import * as self from "./values.mjs";

const show = (...values) => values.forEach((value) => console.log(value));
const bare = (object) => Object.setPrototypeOf(object, null);
const withKey = (object) => Object.assign(object, { key: 1 });
const custom = Symbol.for("nodejs.util.inspect.custom");

show(undefined, null, true, 0, -0, 1e21, 1e-7, NaN, -Infinity, 10n ** 30n, Symbol("s"), Symbol());
show("top \ud800 level", ["\ud800", "a\udc00😀", "\0\b\t\n\v\f\r\x1b\x7f\x9f\xa0\\"]);
show(["'", "'\"", "'\"`", "'\"${", '"', ""], [-0, 1n, Symbol("a\nb")]);
show({ a: 1, "a-b": 2, $: 3, _9: 4, 9: 5, "": 6, é: 7 }, { "it's": 1, ["__proto__"]: 2, [Symbol("k'")]: 3 });

show([], [,], [1, , , 4, ,], new Array(2 ** 32 - 1), withKey([1]), withKey([]), bare([1]));
show(Object.assign([], { 3000000000: 1, "-1": 2, "01": 3 }), /(?<n>b)/.exec("abc"));
show(Object.defineProperty([1], 0, { get() {} }), new (class List extends Array {})(2).fill(0));
show(new Uint8Array(), new Float64Array([-0, 1.5]), new BigInt64Array(1), withKey(new Int8Array(1)));
show(new (class Bytes extends Uint8Array {})(1), new ArrayBuffer(0), new SharedArrayBuffer(1));
show(new ArrayBuffer(102), new DataView(new ArrayBuffer(4), 1, 2));
const moved = new ArrayBuffer(1);
moved.transfer();
show(moved);

class Point { x = 1; #hidden; }
class Tagged { get [Symbol.toStringTag]() { return "Tag"; } }
class Other { get [Symbol.toStringTag]() { return "Tag"; } }
class BigTagThing { get [Symbol.toStringTag]() { return "Tag"; } }
show({}, bare({}), bare({ a: 1 }), new Point(), new Tagged(), new Other(), new BigTagThing());
show(new (class {})(), Point.prototype, Object.create({ a: 1 }), Object.create(bare({})));
show(Object.create(Object.create(bare({ a: 1 }))), { [Symbol.toStringTag]: "own" }, Math, JSON);
show({ get a() {}, set b(_) {}, get c() {}, set c(_) {}, d: undefined }, { constructor: Point });
show((function () { return arguments; })(1, 2), Object.prototype, Map.prototype, Array.prototype);
show({ a: { b: { c: {}, d: [], e: [1], f: { g: 1 }, h: new Point(), i: bare({ j: 1 }) } } });
show([[[new Map([[1, 2]]), new Other(), withKey(() => {}), withKey(/a/), withKey(new Date(0))]]]);

const ring = { name: "ring" };
ring.self = ring;
ring.list = [ring, new Set([ring])];
ring.list.push(ring.list);
const shared = {};
show(ring, [shared, shared]);

show(new Map(), new Set(), new Map([[{ a: 1 }, [2]], ["k", "v"]]), withKey(new Set([1, "a"])));
show(new (class Cache extends Map {})([[1, 2]]), bare(new Set([1])), new WeakMap(), new WeakSet());
show([1].values(), (function* () {})(), (async function* () {})(), new WeakRef(ring));
show(new Date(0), new Date(NaN), withKey(new Date(0)), new (class Day extends Date {})(0), bare(new Date(0)));
show(/a\/b/gi, new RegExp(""), withKey(/a/), new (class Pattern extends RegExp {})("a"));
show(bare(/a/dgy), String.prototype, Object.setPrototypeOf([1], Object.prototype));
show(Object(1), Object(-0), Object("ab"), Object(false), Object(1n), Object(Symbol("s")));
show(withKey(Object("a")), new (class Count extends Number {})(1), bare(Object(true)));

show(function named() {}, () => {}, async function a() {}, function* g() {}, async function* ag() {});
show(withKey(function f() {}), bare(function f() {}), Math.max, Map, show.bind(), { class() {} }.class);
show(Point, class {}, class Child extends Point { static key = 1; }, class Void extends null {});

const rejected = Promise.reject(3);
rejected.catch(() => {});
show(new Promise(() => {}), Promise.resolve({ a: 1 }), rejected);
const revocable = Proxy.revocable({}, {});
revocable.revoke();
show(new Proxy({ a: 1 }, {}), new Proxy([1], {}), new Proxy(function f() {}, {}), revocable.proxy);

show({ [custom]: () => "text" }, { a: { [custom]: () => "two\nlines" } }, { [custom]: () => ({ b: 1 }) });
show([{ [custom]: (depth, options, inspect) => options.stylize(depth) + inspect({ a: { b: 1 } }, { depth: 0 }) }]);
class Shy { [custom]() { return this; } }
show(new Shy(), Shy.prototype, { [custom]: () => 5 }, [{ [custom]() {} }]);

export const early = 1;
export default function () {}
show(self, [[[self]]]);
export let late;
