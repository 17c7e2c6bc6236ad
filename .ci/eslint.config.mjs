import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["**/site.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // A starter declares what the solution will go on to use.
  { files: ["**/main.js"], languageOptions: { sourceType: "commonjs", globals: globals.node }, rules: { "no-unused-vars": "off" } },
];
