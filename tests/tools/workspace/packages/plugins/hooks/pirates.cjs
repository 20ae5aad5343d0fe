const { addHook } = require("pirates");

addHook((source) => source.replace("plain", process.env.WORD), {
  matcher: (file) => file.endsWith("word.cjs"),
  exts: [".js", ".cjs"],
});
