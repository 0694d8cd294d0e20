// Usage: page.mjs WARPLINT. Benchmarks the HTML report of a 50,000-instruction kernel in Chromium.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createTempDirectory, launchBrowser, runCommand } from "../web/support.mjs";

const statements = Array.from({ length: 12500 }, (_, k) => `x = fmaxf(x * y, ${k}.5f) + y; y = y * x + ${k}.25f;`);
const source = `__global__ void wide(float* p) {\nfloat x = p[threadIdx.x], y = p[0];\n${statements.join("\n")}\np[threadIdx.x] = x + y;\n}\n`;
const directory = createTempDirectory({ after: (cleanup) => process.on("exit", cleanup) }, { "wide.cu": source });
const result = runCommand(directory, resolve(process.argv[2]), "analyze", "wide.cu", "--format", "html", "-o", "wide.html");
if (result.status !== 0) throw new Error(result.stderr);

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1560, height: 860 } });
const printResult = (name, value) => console.log(`  ${name.padEnd(58)}${value.toFixed(3).padStart(9)}`);
const startTime = performance.now();
await page.goto(pathToFileURL(join(directory, "wide.html")).href);
const pane = page.getByRole("grid", { name: "SASS" });
await pane.getByText("LDC").first().waitFor();
console.log("HTML report of a 50,000-instruction kernel, with software rendering");
printResult("load time: seconds", (performance.now() - startTime) / 1000);
for (const action of ["scroll by three rows", "page down"]) {
  const sortedFrameTimes = await pane.evaluate(async (grid, shouldScroll) => {
    const frameTimes = [];
    for (let frame = 0; frame < 60; frame++) {
      const frameStartTime = performance.now();
      if (shouldScroll) grid.scrollTop += 60;
      else grid.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
      await new Promise(requestAnimationFrame);
      frameTimes.push(performance.now() - frameStartTime);
    }
    return frameTimes.sort((a, b) => a - b);
  }, action.includes("scroll"));
  printResult(`${action}: median seconds per frame`, sortedFrameTimes[30] / 1000);
}
await browser.close();
