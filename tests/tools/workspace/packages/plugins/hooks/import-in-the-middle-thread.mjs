import { register } from "node:module";
import { Hook } from "import-in-the-middle";

register("import-in-the-middle/hook.mjs", import.meta.url);
new Hook((exports, name) => {
  if (name.endsWith("word.mjs")) {
    exports.word = process.env.WORD;
  }
});
