// Real frames differ between engines, so these errors have none, or made-up ones.
Error.stackTraceLimit = 0;
const show = (...values) => values.forEach((value) => console.log(value));
const framed = (error, ...names) =>
  Object.assign(error, { stack: [error, ...names.map((name) => `    at ${name}`)].join("\n") });

class Failure extends Error {}
class ParseError extends Error {}
class Named extends Error { name = "Named"; }
show(new Error("plain"), new TypeError(), new Failure("a"), new ParseError("b"));
show(new Error("two\nlines"), Object.assign(new Error("a"), { code: 1 }), framed(new Named("c"), "f"));
show(new Error("a", { cause: new RangeError("b", { cause: undefined }) }));
show(Object.assign(new Error("a"), { cause: "assigned" }), new AggregateError([new Error("a"), 1], "all"));
show(framed(new Error("a"), "f", "g"), { nested: [framed(new ParseError("a"), "f")] });
show(Object.assign(framed(new Error("a"), "f"), { code: "E" }), Object.assign(new Error("a"), { stack: "odd" }));
show(framed(new Error("a", { cause: framed(new Error("b"), "x", 1, 2, 3, 4, 5) }), "y", 1, 2, 3, 4, 5));
show(new Error("looks\n    at like a frame"), [[[new Error("deep"), new Error("deep", { cause: 1 })]]]);
const own = new Error("ring");
own.cause = own;
show(own, Object.create(Error.prototype), Error.prototype, new DOMException("a", "AbortError").name);
show(new SuppressedError(1, 2, "both"));
function Legacy(message) { this.message = message; }
Object.setPrototypeOf(Legacy.prototype, Error.prototype);
show(new Legacy("old style"));

for (const misuse of [
  () => setTimeout("code"),
  () => setImmediate(),
  () => queueMicrotask({}),
  () => process.exit("x"),
  () => (process.exitCode = 1.5),
  () => (process.exitCode = true),
  () => process.stdout.write(1),
]) {
  try { misuse(); } catch (error) { console.log(error.name, error.code, error.message); }
}
