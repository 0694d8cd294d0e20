// Helpers shared by the web tests: temporary directories, a test kernel and subprocesses.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const repositoryRoot = fileURLToPath(new URL("../..", import.meta.url));
export const warplintPath = process.env.WARPLINT ?? join(repositoryRoot, "build/bin/warplint");
/** `PATH` plus the directories in which the build looks for CUDA tools. */
export const cudaToolsPath = `${process.env.PATH}:/usr/local/cuda/bin:${join(warplintPath, "../../tools/bin")}`;

/** A kernel with a bank conflict on line 7, which reads a column of `tile`. */
export const bankConflictSource = `__global__ void transpose(float* out, const float* in, int n) {
  __shared__ float tile[32][32];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32, lane = threadIdx.x;
  for (int j = threadIdx.y; j < 32; j += 8) tile[j][lane] = in[(y + j) * n + x + lane];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8)
    out[(x + j) * n + y + lane] = tile[lane][j];
}
void launch(float* out, const float* in) { transpose<<<dim3(64, 64), dim3(32, 8)>>>(out, in, 2048); }
`;

/** Creates a directory with `files` (relative path to content), and removes it after the test. */
export function createTempDirectory(context, files) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "warplint-test-")));
  context.after(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text, { mode: 0o755 });
  }
  return directory;
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: runCommand(repositoryRoot, "sh", "-c", "command -v chromium").stdout.trim(),
    args: ["--disable-gpu", "--disable-background-networking"],
  });
}

export function runCommand(directory, program, ...args) {
  return spawnSync(program, args, { cwd: directory, encoding: "utf8" });
}
