const { Hook } = require("require-in-the-middle");

// Only express's own files ask for `router`.
new Hook(["express", "router"], (exports, name) => {
  console.log("required", name);
  return Object.assign(exports, { word: process.env.WORD });
});
