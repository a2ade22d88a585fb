// Writes the API's TypeScript types from its OpenAPI document.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import openapiTS, { astToString, COMMENT_HEADER } from "openapi-typescript";

const document = execFileSync("../.venv/bin/python", ["-m", "pmemdash.openapi"], { encoding: "utf8" });
// A request may leave out a field that has a default.
const types = await openapiTS(JSON.parse(document), { defaultNonNullable: false });
mkdirSync("src/api/generated", { recursive: true });
writeFileSync("src/api/generated/schema.ts", COMMENT_HEADER + astToString(types));
