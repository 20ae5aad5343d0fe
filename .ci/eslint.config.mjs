import js from "@eslint/js";
import globals from "globals";

/** @type {import("eslint").Linter.Config[]} */
export default [
  { ignores: ["target/", "tests/servers/programs/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
];
