import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/build/", "**/runs/", "**/dist/", "**/*.pb.ts"]),
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  // Parts of these tests run in the page.
  { files: ["tests/web/*.mjs"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: {
      parserOptions: {
        project: [
          "agents_sdk/typescript/tsconfig.json",
          "tests/agents_sdk/tsconfig.json",
          "replay/web/tsconfig.json",
        ],
      },
    },
  },
);
