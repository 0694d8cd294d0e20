import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import rpc from "vscode-jsonrpc/node.js";
import {
  bankConflictSource,
  createTempDirectory,
  cudaToolsPath,
  repositoryRoot,
  runCommand,
  warplintPath,
} from "./support.mjs";

const fullRange = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };

// The cache key of a compilation includes the paths, so the tests that need only the unmodified
// kernel on disk share one workspace and one compilation of it.
const sharedWorkspace = createTempDirectory({ after }, { "k.cu": bankConflictSource });

const capabilities = {
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: {
    hover: { contentFormat: ["markdown"] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } } },
  },
};

/** Polls `condition` until it returns a truthy value, and returns that value. */
async function waitUntil(condition) {
  for (let attempt = 0; attempt < 6000; attempt++) {
    const result = await condition();
    if (result) return result;
    await sleep(10);
  }
  assert.fail(`timed out waiting for: ${condition}`);
}

/** Starts an initialized language server in `directory` and returns a client for it. */
async function startServer(context, directory, initializationOptions = {}, environment = {}) {
  const server = spawn(warplintPath, ["lsp"], {
    cwd: directory,
    env: { ...process.env, ...environment },
  });
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  const publishedDiagnostics = [];
  const messages = [];
  connection.onNotification("textDocument/publishDiagnostics", (params) =>
    publishedDiagnostics.push(params),
  );
  connection.onNotification("window/showMessage", (params) => messages.push(params.message));
  const capabilityRegistrations = [];
  connection.onRequest(
    "client/registerCapability",
    (params) => void capabilityRegistrations.push(...params.registrations),
  );
  connection.listen();
  context.after(() => server.kill());
  await connection.sendRequest("initialize", { capabilities, initializationOptions });
  await connection.sendNotification("initialized", {});
  // Answer the server's request now, since a write after a test has killed the server fails.
  await waitUntil(() => capabilityRegistrations.length > 0);
  const getUri = (name) => pathToFileURL(join(directory, name)).href;
  let version = 0;
  return {
    server,
    connection,
    publishedDiagnostics,
    messages,
    capabilityRegistrations,
    getUri,
    openDocument: (name, text = readFileSync(join(directory, name), "utf8")) =>
      connection.sendNotification("textDocument/didOpen", {
        textDocument: { uri: getUri(name), version: ++version, text },
      }),
    changeDocument: (name, text) =>
      connection.sendNotification("textDocument/didChange", {
        textDocument: { uri: getUri(name), version: ++version },
        contentChanges: [{ text }],
      }),
    closeDocument: (name) =>
      connection.sendNotification("textDocument/didClose", { textDocument: { uri: getUri(name) } }),
    sendDocumentRequest: (method, name, params) =>
      connection.sendRequest(`textDocument/${method}`, {
        textDocument: { uri: getUri(name) },
        ...params,
      }),
    /** Waits until the comma-separated diagnostic codes of file `name` equal `expectedCodes`. */
    async waitForDiagnostics(name, expectedCodes) {
      const getLatestDiagnostics = () =>
        publishedDiagnostics.findLast(({ uri }) => uri === getUri(name))?.diagnostics;
      await waitUntil(
        () =>
          getLatestDiagnostics()
            ?.map(({ code }) => code)
            .join() === expectedCodes,
      );
      return getLatestDiagnostics();
    },
  };
}

test("provides diagnostics, hover, inlay hints, code lenses and a verified fix", async (context) => {
  const client = await startServer(context, sharedWorkspace);
  client.openDocument("k.cu");
  const [finding] = await client.waitForDiagnostics("k.cu", "bank-conflict");
  assert.deepEqual(finding.range, {
    start: { line: 6, character: 34 },
    end: { line: 6, character: 47 },
  });
  assert.ok(finding.relatedInformation.length > 0);
  assert.match(readFileSync(fileURLToPath(finding.codeDescription.href), "utf8"), /bank-conflict/);

  const hover = await client.sendDocumentRequest("hover", "k.cu", {
    position: { line: 6, character: 0 },
  });
  assert.match(
    hover.contents.value,
    /executed.*exact[\s\S]*live[\s\S]*bank +0: lanes 0 1 2[\s\S]*LDS/,
  );
  const hints = await client.sendDocumentRequest("inlayHint", "k.cu", { range: fullRange });
  assert.match(hints.find(({ position }) => position.line === 6).label, /shared 4 B 32.0×/);
  const requestCodeActions = () =>
    client.sendDocumentRequest("codeAction", "k.cu", { range: fullRange });
  const fixAction = await waitUntil(async () =>
    (await requestCodeActions()).find((action) => action.isPreferred),
  );
  const [lens] = await client.sendDocumentRequest("codeLens", "k.cu");
  assert.match(
    lens.command.title,
    /registers · 100% occupancy · about .* µs, bound by memory .* grid 64x64, block 32x8/,
  );
  const [{ range, newText }] = fixAction.edit.changes[client.getUri("k.cu")];
  const lines = bankConflictSource.split("\n");
  const line = lines[range.start.line];
  lines[range.start.line] =
    line.slice(0, range.start.character) + newText + line.slice(range.end.character);
  client.changeDocument("k.cu", lines.join("\n"));
  assert.deepEqual(await requestCodeActions(), []);
  await client.waitForDiagnostics("k.cu", "");
  assert.equal(readFileSync(join(sharedWorkspace, "k.cu"), "utf8"), bankConflictSource);

  await client.connection.sendRequest("shutdown");
  client.connection.sendNotification("exit");
  assert.deepEqual(await once(client.server, "exit"), [0, null]);
});

test("an unsaved header edit triggers reanalysis of the including file", async (context) => {
  const directory = createTempDirectory(context, {
    "src/k.cu":
      '#include "../lib/all.cuh"\n__global__ void k(float* out) {\n  out[(blockIdx.x * 256 + threadIdx.x) * kStride] = 1;\n}\n',
    "lib/all.cuh": '#include "stride.cuh"\n',
    "lib/stride.cuh": "constexpr int kStride = 1;\n",
  });
  const client = await startServer(context, directory);
  client.openDocument("src/k.cu");
  await client.waitForDiagnostics("src/k.cu", "");
  client.openDocument("lib/stride.cuh", "constexpr int kStride = 32;\n");
  await client.waitForDiagnostics("src/k.cu", "uncoalesced-global");
  client.closeDocument("lib/stride.cuh");
  await client.waitForDiagnostics("src/k.cu", "");
});

test("columns count UTF-16 code units in an unsaved CRLF buffer", async (context) => {
  const client = await startServer(context, sharedWorkspace);
  const text = bankConflictSource.replace("    out[", "/*中😀*/ out[").replaceAll("\n", "\r\n");
  client.openDocument("新 file.cu", text);
  await waitUntil(() => client.publishedDiagnostics.length > 0);
  const { start: rangeStart, end: rangeEnd } = client.publishedDiagnostics[0].diagnostics[0].range;
  assert.equal(
    text.split("\r\n")[rangeStart.line].slice(rangeStart.character, rangeEnd.character),
    "tile[lane][j]",
  );
  assert.equal(client.publishedDiagnostics[0].uri, client.getUri("新 file.cu"));
});

test("a compile error is reported once, and the server recovers", async (context) => {
  const client = await startServer(context, sharedWorkspace);
  client.openDocument("k.cu", bankConflictSource.replace("__syncthreads()", "first; second"));
  const [compileError] = await client.waitForDiagnostics("k.cu", "not-analysed");
  assert.match(compileError.message, /does not compile: identifier "first" is undefined$/);
  assert.equal(compileError.range.start.line, 4);
  await assert.rejects(
    client.connection.sendRequest("textDocument/hover", {}),
    /textDocument|position/,
  );
  client.changeDocument("k.cu", bankConflictSource);
  await client.waitForDiagnostics("k.cu", "bank-conflict");
  assert.deepEqual(client.messages, []);
});

test("an edit cancels the stale compilation, and hover does not block on it", async (context) => {
  const toolDirectory = createTempDirectory(context, {
    nvcc: `#!/bin/sh\nfor last; do :; done\nif grep -q STALL "$last"; then echo $$ > "$0.pid"; exec sleep 500; fi\nexec '${process.env.NVCC ?? "nvcc"}' "$@"\n`,
  });
  const client = await startServer(
    context,
    sharedWorkspace,
    {},
    { NVCC: join(toolDirectory, "nvcc"), PATH: cudaToolsPath },
  );
  client.openDocument("k.cu");
  await client.waitForDiagnostics("k.cu", "bank-conflict");
  client.changeDocument("k.cu", `// STALL\n${bankConflictSource}`);
  const stalledPid = await waitUntil(
    () =>
      existsSync(join(toolDirectory, "nvcc.pid")) &&
      Number(readFileSync(join(toolDirectory, "nvcc.pid"))),
  );
  const hover = await client.sendDocumentRequest("hover", "k.cu", {
    position: { line: 7, character: 0 },
  });
  assert.match(hover.contents.value, /LDS/);
  client.changeDocument("k.cu", bankConflictSource.replace("[32][32]", "[32][33]"));
  await client.waitForDiagnostics("k.cu", "");
  assert.ok(!existsSync(`/proc/${stalledPid}`));
});

test("a file keeps its diagnostics when a symlink to it is closed", async (context) => {
  const client = await startServer(context, sharedWorkspace);
  const linkPath = join(sharedWorkspace, "link.cu");
  symlinkSync("k.cu", linkPath);
  context.after(() => unlinkSync(linkPath));
  client.openDocument("k.cu");
  client.openDocument("link.cu", bankConflictSource);
  await client.waitForDiagnostics("link.cu", "bank-conflict");
  client.closeDocument("link.cu");
  await client.waitForDiagnostics("link.cu", "");
  await client.waitForDiagnostics("k.cu", "bank-conflict");
  const hover = await client.sendDocumentRequest("hover", "k.cu", {
    position: { line: 6, character: 0 },
  });
  assert.equal(hover.contents.kind, "markdown");
});

test("SIGTERM sent to a worker thread terminates the server", {
  timeout: 60_000,
}, async (context) => {
  const { server } = await startServer(context, sharedWorkspace);
  context.after(() => server.kill("SIGKILL"));
  const workerThreadId = await waitUntil(() =>
    readdirSync(`/proc/${server.pid}/task`)
      .map(Number)
      .find((threadId) => threadId !== server.pid),
  );
  process.kill(workerThreadId);
  assert.deepEqual(await once(server, "exit"), [null, "SIGTERM"]);
});

test("registers a file watcher for warplint.toml", async (context) => {
  const client = await startServer(context, sharedWorkspace);
  const { registerOptions } = await waitUntil(() => client.capabilityRegistrations[0]);
  assert.match(registerOptions.watchers[0].globPattern, /warplint.toml/);
});

test("programs named in compiler flags run only in a trusted workspace", async (context) => {
  for (const trusted of [false, true]) {
    const toolDirectory = createTempDirectory(context, {
      "g++": '#!/bin/sh\n: > "$0.ran"\nexec g++ "$@"\n',
    });
    const hostCompiler = join(toolDirectory, "g++");
    const directory = createTempDirectory(context, {
      "k.cu": bankConflictSource.replace("[32][32]", "[32][WIDTH]"),
      "compile_commands.json": JSON.stringify([
        {
          directory: ".",
          file: "k.cu",
          arguments: [
            hostCompiler,
            "nvcc",
            "-ccbin",
            hostCompiler,
            "-Xcompiler=-fPIC",
            "-DWIDTH=32",
            "-c",
            "k.cu",
          ],
        },
      ]),
    });
    const client = await startServer(context, directory, { trusted });
    client.openDocument("k.cu");
    await client.waitForDiagnostics("k.cu", "bank-conflict");
    assert.equal(existsSync(`${hostCompiler}.ran`), trusted);
    assert.equal(client.messages.filter((text) => text.includes("-ccbin")).length, trusted ? 0 : 1);
  }
});

test("Neovim shows a diagnostic and suppresses it with a code action", (context) => {
  const stateDirectory = createTempDirectory(context, {});
  const { status, stdout, stderr } = runCommand(
    sharedWorkspace,
    "env",
    `WARPLINT=${warplintPath}`,
    `XDG_CACHE_HOME=${stateDirectory}`,
    `XDG_STATE_HOME=${stateDirectory}`,
    "nvim",
    "--headless",
    "--clean",
    "-n",
    "k.cu",
    "-c",
    `luafile ${join(repositoryRoot, "tests/web/neovim.lua")}`,
  );
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout), {
    code: "bank-conflict",
    line: 6,
    hoverHasSass: true,
    insertedLine: "    // warplint: ignore[bank-conflict]",
    remainingCount: 0,
  });
});

test("pack.sh builds the VS Code extension", (context) => {
  const directory = createTempDirectory(context, {});
  const { status, stderr } = runCommand(
    directory,
    join(repositoryRoot, "editors/vscode/pack.sh"),
    "warplint.vsix",
  );
  assert.equal(status, 0, stderr);
  assert.ok(readFileSync(join(directory, "warplint.vsix")).includes("extension/extension.cjs"));
});
