import js from "@eslint/js";
import globals from "globals";

// Patterns are from the top of the checkout, where `npm run check` runs eslint.
export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  // Some of a test's functions run in the page.
  { files: ["checks/playground/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["playground/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "A user's text must stay text: use dom.js.",
        })),
      ],
    },
  },
];
