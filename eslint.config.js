// @ts-check

import js from "@eslint/js";
import globals from "globals";
import { UNCHECKED } from "./tests/web/scripts.js";

export default [
  { ignores: [".*/", "build/", "dist/", ...UNCHECKED] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  { files: ["service/web/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/web/**", "*.js"], languageOptions: { globals: globals.node } },
];
