import { Hook } from "import-in-the-middle";
import { register } from "import-in-the-middle/register-hooks.mjs";

register();
new Hook((exports, name) => {
  if (name.endsWith("word.mjs")) {
    exports.word = process.env.WORD;
  }
});
