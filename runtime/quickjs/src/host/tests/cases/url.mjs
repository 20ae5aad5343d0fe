const { log } = console;
const attempt = (action) => {
  try { log(action()); } catch (error) { log(error.name, error.message, { ...error }); }
};

const url = new URL("HTTPS://us er:pw@EXAMPLE.com:8443/a/../b c?x=1&y=é#top");
log(url, JSON.stringify({ url }), [[[url, url.searchParams]]], URLSearchParams);
for (const [part, value] of [
  ["protocol", "http"], ["protocol", "mailto"], ["username", "é"], ["password", ""],
  ["host", "bücher.example:80"], ["hostname", "[::1]"], ["hostname", "a b"], ["port", 81],
  ["port", "x"], ["port", ""], ["pathname", "p?q"], ["search", "?a=b c"], ["search", ""],
  ["hash", "#h h"], ["hash", ""], ["href", "file:///tmp/a?z=1"],
]) {
  url[part] = value;
  log(part, [url[part], url.href, url.origin, url.searchParams.size].join(" "));
}
for (const parts of [
  ["../x", "http://a.example/b/c/d"], ["//b.example", url], ["http://0x7f.1"], ["data:,a b"],
  ["blob:https://a.example/id"], ["x"], ["x", "y"], ["a:b", "y"], ["http://"], ["a:\ud800"],
]) {
  attempt(() => new URL(...parts).href);
  log(URL.canParse(...parts), URL.parse(...parts)?.origin);
}
attempt(() => new URL());
attempt(() => URL("a:b"));
attempt(() => (url.href = "x"));
attempt(() => new (class Link extends URL {})("a:b").constructor.name);

const params = url.searchParams;
params.append("a b", "c&d~*");
log(url.href, params === url.searchParams);
url.search = "b=2&a=1&b=3&a=0";
params.sort();
log(url.search, params.get("b"), params.get("c"), params.getAll("a"), params.has("a", 0), params.has("a", 2));
params.set("a", "only");
params.set("c", { toString: () => (params.delete("b", 2), "new") });
log(url.search, [...params], [...params.keys()], params.values(), params.entries(), params.keys().toArray());
params.forEach(function (value, name, all) { log(this, name, value, all === params); }, "this");
for (const [name] of params) params.delete(name);
log(url.href);
params.delete("b");
log(url.href, params);

for (const init of [
  undefined, "??a=%zz&&b&=c&d=+%20=%ff", 1, { b: 1, a: [2, 3] }, { "\ud800": 1, "\ud801": 2 },
  new Map([[1, 2]]), [new Set("ab")], new URLSearchParams("a=1"), { ["k".repeat(50)]: 1, ["l".repeat(50)]: 2 },
  [[1]], ["ab"], { [Symbol.iterator]: 1 },
]) {
  attempt(() => new URLSearchParams(init));
}
const sorted = new URLSearchParams("\uffff&😀&a");
sorted.sort();
log(`${sorted}`);
attempt(() => sorted.append("a"));
attempt(() => sorted.get());
attempt(() => sorted.forEach());
attempt(() => sorted.get.call({}, "a"));
