import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  bankConflictSource,
  createTempDirectory,
  cudaToolsPath,
  launchBrowser,
  repositoryRoot,
  runCommand,
  warplintPath,
} from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());
// The cache key of a compilation includes the working directory. The tests analyze this file from
// `repositoryRoot`, so that it is compiled only once.
const reducePath = "kernels/reduce.cu";
const reduceArgs = [reducePath, "--kernel", "reduce_ill"];

/**
 * Runs warplint with `args` in `workingDirectory` and opens its HTML report. A script error or a
 * network request fails the test.
 */
async function openReport(context, workingDirectory, ...args) {
  const reportPath = join(createTempDirectory(context, {}), "report.html");
  const outputArgs = ["--format", "html", "-o", reportPath];
  const { status, stderr } = runCommand(workingDirectory, warplintPath, ...args, ...outputArgs);
  assert.ok(status < 2, stderr);
  const page = await browser.newPage({ viewport: { width: 1560, height: 860 } });
  const url = pathToFileURL(reportPath).href;
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url() === url || errors.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

const getPane = (page, name) => page.getByRole("grid", { name });
const getSelectedRows = (page) => page.locator("tr[aria-selected=true]");
const selectTab = (page, name) => page.getByRole("tab", { name, exact: true }).click();
const waitForText = (locator, text) =>
  locator.filter({ hasText: text }).first().waitFor({ timeout: 20000 });

async function searchRows(page, query) {
  await page.getByLabel("Find").fill(query);
  await page.getByLabel("Find").press("Enter");
}

test("linked panes support navigation by metric, search and keyboard", async (context) => {
  const page = await openReport(context, repositoryRoot, "analyze", ...reduceArgs);
  await page.getByLabel("Navigate by").selectOption("sectors_excessive");
  await page.getByRole("button", { name: "Highest" }).click();
  await waitForText(getSelectedRows(page), /input\[globalIdx\].*14.7M/);
  await waitForText(getPane(page, "SASS").locator(".linked"), "ISETP");

  await page.getByLabel("Navigate by").selectOption("executed");
  await searchRows(page, ">= 5m");
  await waitForText(getSelectedRows(page), "threadIdx.x % (2 * stride)");
  await page.getByRole("button", { name: "Previous" }).click();
  await waitForText(getSelectedRows(page), "unsigned stride = 1");
  await getPane(page, "Source").press("Shift+ArrowDown");
  await selectTab(page, "Statistics");
  await waitForText(
    page.getByRole("tabpanel").getByRole("row"),
    /Instructions Executed11,730,9449,961,4721,769,4725,865,472/,
  );

  await page.getByLabel("View").selectOption("PTX and SASS");
  await searchRows(page, "ld.global");
  await waitForText(getPane(page, "SASS").locator(".linked"), "LDG.E R16");
  await getPane(page, "SASS").locator(".linked").getByRole("button", { name: "R16" }).click();
  await selectTab(page, "Register accesses");
  await waitForText(page.getByRole("tabpanel").getByRole("row"), /read.*STS.*R16/);
  assert.ok((await page.locator(".gutter .write").count()) > 0);
});

test("settings control formatting, columns and folding, and persist in a profile", async (context) => {
  const page = await openReport(context, repositoryRoot, "analyze", ...reduceArgs);
  const executedCell = page.locator("#Source-9 [data-column=executed]");
  await page.getByLabel("Numbers").selectOption("Full");
  await waitForText(executedCell, "3,997,696");
  await page.getByLabel("Counts").selectOption("Percent");
  await waitForText(executedCell, "18.7%");
  await page.getByText("Columns", { exact: true }).click();
  await page.getByLabel("Show Bank Conflicts").check();
  await page.getByLabel("Freeze Bank Conflicts").check();
  await waitForText(getPane(page, "Source").getByRole("columnheader").nth(2), "Bank Conflicts");
  await page.getByText("Profiles").click();
  await page.getByLabel("Profile name").fill("custom");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Default" }).click();
  await waitForText(executedCell, "4M");

  await page.reload();
  await page.getByText("Profiles").click();
  await page.getByRole("button", { name: "custom", exact: true }).click();
  await waitForText(executedCell, "18.7%");
  await page.locator("#Source-4").getByRole("button").click();
  await waitForText(page.locator("#Source-4 [data-column=executed]"), "100%");
  assert.equal(await executedCell.count(), 0);
  await searchRows(page, "threadSum +=");
  await waitForText(getSelectedRows(page), "threadSum +=");
});

test("the kernel table sorts, and a kernel shows charts and lane addresses", async (context) => {
  const page = await openReport(context, repositoryRoot, "analyze", reducePath);
  await waitForText(page.getByRole("row").nth(1), /reduce_ill.*µs.*memory/);
  await page.getByRole("button", { name: "Time" }).click();
  await waitForText(page.getByRole("row").nth(1), "reduce_well");
  await page.getByRole("button", { name: "reduce_ill" }).click();
  await selectTab(page, "Details");
  for (const chart of ["Roofline", "Occupancy by registers"])
    await page.getByRole("region", { name: chart }).getByRole("img").waitFor();
  await selectTab(page, "Registers and memory");
  await page.getByRole("button", { name: "shared load of 16 B" }).click();
  await waitForText(page.locator(".lanes th"), "bank");
  assert.equal(await page.locator(".lanes .used").count(), 32 * 4);
});

test("source is escaped, inline functions are listed, and a missing or stale source is flagged", async (context) => {
  const markupComment = '// </script><img src=x onerror="document.title=1"> <!--';
  const directory = createTempDirectory(context, {
    "old/src/k.cu": `${markupComment}\n__device__ float twice(float x) { return x * x + 2; }\n__global__ void k(float* a) { a[threadIdx.x] = twice(a[0]); }\n`,
  });
  let page = await openReport(context, directory, "analyze", "old/src/k.cu");
  await waitForText(getPane(page, "Source").getByRole("row"), markupComment);
  assert.equal(await page.title(), "warplint");
  await selectTab(page, "Inline functions");
  await waitForText(page.getByRole("tabpanel").getByRole("row"), /twicek.cu:3/);

  const nvccArgs = ["-cubin", "-lineinfo", "-arch=sm_90", "old/src/k.cu"];
  runCommand(directory, "env", `PATH=${cudaToolsPath}`, "nvcc", ...nvccArgs);
  renameSync(join(directory, "old"), join(directory, "new"));
  page = await openReport(context, directory, "analyze", "k.cubin");
  await waitForText(getPane(page, "Source"), "not found");
  page = await openReport(context, directory, "analyze", "k.cubin", "--source-root", "new");
  await waitForText(getPane(page, "Source"), "twice(a[0])");
  writeFileSync(join(directory, "new/src/k.cu"), "// edited");
  page = await openReport(context, directory, "analyze", "k.cubin", "--source-root", "new");
  await waitForText(getPane(page, "Source"), "differs from the compiled source");
});

test("measured values are shown next to predicted values", async (context) => {
  const directory = createTempDirectory(context, {});
  mkdirSync(join(directory, "saved"));
  copyFileSync(
    join(repositoryRoot, "tests/data/saved/measurement-1.json"),
    join(directory, "saved/run.json"),
  );
  const page = await openReport(context, directory, "validate", "--measured", "saved/run.json");
  await selectTab(page, "Source");
  await waitForText(page.locator("#SASS-0 [data-column=executed]"), "65.5K •65.5K");
});

test("a diff report lists the changes and the kernels of both versions", async (context) => {
  const directory = createTempDirectory(context, {
    "old.cu": bankConflictSource.replace("[32][32]", "[32][33]"),
    "new.cu": bankConflictSource,
  });
  const page = await openReport(context, directory, "diff", "old.cu", "new.cu");
  await waitForText(page.getByRole("row"), /new.cu:7excess wavefronts04,063,232/);
  await waitForText(page.getByRole("main"), /New findings.*bank-conflict/);
  await selectTab(page, "Kernels");
  await waitForText(page.getByRole("row").nth(2), "(old)");
});

test("a listing of 50,000 instructions renders only the visible rows", async (context) => {
  const directory = createTempDirectory(context, {});
  const report = JSON.parse(
    runCommand(repositoryRoot, warplintPath, "analyze", ...reduceArgs, "--format", "json").stdout,
  );
  const [kernel] = report.kernels;
  const { instructions } = kernel;
  kernel.instructions = Array.from({ length: 50000 }, (_, index) => ({
    ...instructions[index % instructions.length],
    offset: 16 * index,
  }));
  writeFileSync(join(directory, "large.json"), JSON.stringify(report));
  const page = await openReport(context, directory, "analyze", "large.json");
  await getPane(page, "SASS").press("End");
  await waitForText(getSelectedRows(page), (16 * 49999).toString(16));
  assert.ok((await page.getByRole("row").count()) < 200);
  assert.ok(readFileSync(new URL(page.url())).length < 10e6);
});
