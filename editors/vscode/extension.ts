import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const configuration = workspace.getConfiguration("warplint");
  const client = new LanguageClient(
    "warplint",
    {
      command: configuration.get("path", "warplint"),
      args: ["lsp", ...configuration.get<string[]>("arguments", [])],
    },
    {
      documentSelector: ["cuda-cpp", "cpp"].map((language) => ({ scheme: "file", language })),
      initializationOptions: () => ({ trusted: workspace.isTrusted }),
    },
  );
  context.subscriptions.push(
    client,
    workspace.onDidGrantWorkspaceTrust(() => client.restart()),
  );
  await client.start();
}
