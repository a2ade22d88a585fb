import js from "@eslint/js";
import prettier from "eslint-plugin-prettier/recommended";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["src/api/generated", "test-results"]),
  js.configs.recommended,
  typescript.configs.strict,
  prettier,
  {
    files: ["src/**"],
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "Users' text stays text." },
      ],
    },
  },
  { files: ["e2e/**", "**/*.test.*"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
