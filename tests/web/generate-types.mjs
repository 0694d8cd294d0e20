// Generates the page's TypeScript types from docs/report.schema.json. `make golden` runs this file
// to rewrite them, and schema.test.mjs fails if they are stale.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";

export const schemaPath = new URL("../../docs/report.schema.json", import.meta.url);
export const typesPath = new URL("../../analyzer/page/report-types.ts", import.meta.url);

/**
 * Replaces a reference with the name of its type. The generator would otherwise emit a numbered
 * copy of a definition for each reference that has a description of its own.
 */
function replaceReference(_key, value) {
  if (typeof value?.$ref !== "string") return value;
  const { $ref, ...rest } = value;
  return { ...rest, tsType: $ref.split("/").at(-1) };
}

export async function generateTypes() {
  const { $defs } = JSON.parse(readFileSync(schemaPath, "utf8"), replaceReference);
  const options = { additionalProperties: false, bannerComment: "", style: { printWidth: 100 } };
  const interfaces = await Promise.all(
    Object.entries($defs).map(([name, definition]) => compile(definition, name, options)),
  );
  const banner = "// Generated from docs/report.schema.json by `make golden`. Do not edit.\n";
  return [banner, ...interfaces].join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(typesPath, await generateTypes());
