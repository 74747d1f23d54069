import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/submissions/", "problems/*/wrong/", "problems/*/starter/", "tests/conformance/"] },
  { ignores: ["src/server/pages/assets/vendor/"] },
  js.configs.recommended,
  { ignores: ["src/report/html/", "src/server/pages/assets/"], languageOptions: { globals: globals.node } },
  {
    files: ["src/report/html/scripts/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    // These files are joined into one script. `npm run types` checks the names that they share.
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["src/server/pages/assets/**"], languageOptions: { globals: globals.browser } },
  // The tests hand functions to the browser to run.
  { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
];
