// Validates the output of each command, and the stored version 1 reports, against the published
// JSON Schema with an independent validator.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import Ajv from "ajv/dist/2020.js";
import { generateTypes, schemaPath, typesPath } from "./generate-types.mjs";
import {
  bankConflictSource,
  createTempDirectory,
  cudaToolsPath,
  repositoryRoot,
  runCommand,
  warplintPath,
} from "./support.mjs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const getDataPath = (name) => join(repositoryRoot, "tests/data", name);
const measurementPath = getDataPath("saved/measurement-1.json");

// The published schema allows unknown keys. The closed copy also detects a key that it lacks.
const closedSchema = readJson(schemaPath);
for (const definition of Object.values(closedSchema.$defs)) definition.additionalProperties = false;
const ajv = new Ajv({ strict: true, allowUnionTypes: true })
  .addSchema(readJson(schemaPath), "published")
  .addSchema(closedSchema, "closed");

function assertMatchesDefinition(name, value) {
  assert.ok(ajv.validate(`closed#/$defs/${name}`, value), `${name}: ${ajv.errorsText()}`);
}

function assertValidReport(name, report) {
  assertMatchesDefinition(name, report);
  assert.ok(ajv.validate("published", report), ajv.errorsText());
}

/** Returns the report of warplint, which must exit with `expectedStatus`. */
function runWarplint(directory, expectedStatus, ...args) {
  const { status, stderr } = runCommand(directory, warplintPath, ...args, "-o", "output");
  assert.equal(status, expectedStatus, stderr);
  return readFileSync(join(directory, "output"), "utf8");
}

function runForJson(directory, expectedStatus, ...args) {
  return JSON.parse(runWarplint(directory, expectedStatus, ...args, "--format", "json"));
}

test("the page's types are generated from the current schema", async () => {
  assert.equal(readFileSync(typesPath, "utf8"), await generateTypes(), "run 'make golden'");
});

test("the stored version 1 reports are valid", () => {
  assertValidReport("AnalyzeReport", readJson(getDataPath("saved/analyze-1.json")));
  assertValidReport("CheckReport", readJson(getDataPath("saved/check-1.json")));
  assertValidReport("CompileReport", readJson(getDataPath("saved/compile-1.json")));
});

test("the schema rejects malformed reports", () => {
  for (const corruptReport of [
    (report) => Object.assign(report, { schema: 2 }),
    (report) => Object.assign(report.kernels[0].totals.executed, { basis: "certain" }),
    (report) => Object.assign(report.kernels[0].launch, { grid: [1, 1] }),
    (report) => Object.assign(report.kernels[0].instructions[0], { offset: undefined }),
  ]) {
    const report = readJson(getDataPath("saved/analyze-1.json"));
    corruptReport(report);
    assert.equal(ajv.validate("published", report), false, String(corruptReport));
  }
});

test("reports of analyze are valid", (context) => {
  const directory = createTempDirectory(context, { "a.cu": bankConflictSource });
  for (const args of [
    ["a.cu"],
    ["a.cu", "--level", "ptx"],
    [measurementPath],
    ...["data_dependent", "pointwise_spill", "spline_noinline"].map((name) => [
      getDataPath(`reference/${name}.cubin`),
    ]),
  ]) {
    const report = runForJson(directory, 0, "analyze", ...args);
    assert.ok(report.kernels[0].instructions.length > 0);
    assertValidReport("AnalyzeReport", report);
  }
});

test("reports of check and diff are valid", (context) => {
  const directory = createTempDirectory(context, { "a.cu": bankConflictSource });
  const check = runForJson(directory, 1, "check", "a.cu");
  assert.ok(check.findings[0].fix.edits.length > 0);
  assertValidReport("CheckReport", check);

  const fixedDirectory = createTempDirectory(context, { "a.cu": bankConflictSource });
  const fix = runForJson(fixedDirectory, 0, "check", "a.cu", "--fix");
  assert.equal(fix.fixed.length, 1);
  assertValidReport("CheckReport", fix);

  const diff = runForJson(directory, 1, "diff", join(fixedDirectory, "a.cu"), "a.cu");
  assert.ok(diff.kernels[0].lines.length > 0 && diff.new_findings.length > 0);
  assertValidReport("DiffReport", diff);
});

test("the report of compile is valid", (context) => {
  const directory = createTempDirectory(context, { "a.cu": bankConflictSource });
  const command = ["compile", "--", "nvcc", "-arch=sm_90", "-lineinfo", "-cubin", "a.cu"];
  const { status, stderr } = runCommand(
    directory,
    "env",
    `PATH=${cudaToolsPath}`,
    warplintPath,
    ...command,
  );
  assert.equal(status, 0, stderr);
  const report = readJson(join(directory, "a.cubin.warplint.json"));
  assert.ok(report.kernels.length > 0 && report.findings.length > 0);
  assertValidReport("CompileReport", report);
});

test("the report of validate is valid", (context) => {
  const directory = createTempDirectory(context, {});
  const report = runForJson(directory, 0, "validate", "--measured", measurementPath);
  assert.ok(report.kernels[0].launches[0].instructions.length > 0);
  assertValidReport("ValidateReport", report);
});

test("the report of doctor is valid", (context) => {
  const report = runForJson(createTempDirectory(context, {}), 0, "doctor");
  assert.ok(report.checks.length > 0);
  assertValidReport("DoctorReport", report);
});

test("the data of the HTML page is valid", (context) => {
  const directory = createTempDirectory(context, { "a.cu": bankConflictSource });
  const definitions = {
    row: "PageRow",
    kernel: "PageKernel",
    source: "PageSource",
    errors: "PageErrors",
    difference: "DiffReport",
  };
  const seenParts = new Set();
  for (const args of [
    ["diff", "a.cu", "a.cu"],
    ["validate", "--measured", measurementPath],
    ["analyze", getDataPath("saved/compile-1.json")],
  ]) {
    const html = runWarplint(directory, 0, ...args, "--format", "html");
    for (const [, part, payload] of html.matchAll(/data-part="(\w+)">([^<]*)</g)) {
      const data = JSON.parse(inflateSync(Buffer.from(payload, "base64")));
      assertMatchesDefinition(definitions[part], data);
      seenParts.add(part);
    }
  }
  assert.deepEqual(seenParts, new Set(Object.keys(definitions)));
});
