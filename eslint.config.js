import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig([
  globalIgnores([
    "**/target/",
    // These files predate the linter.
    "cli/src/main/resources/dev/adaptivequery/cli/report/{charts,report,timeline}.js",
  ]),
  js.configs.recommended,
  { files: ["cli/src/main/resources/**/*.js"], languageOptions: { globals: globals.browser } },
]);
