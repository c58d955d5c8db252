// Asks which trip of a loop, or which call of a function, shows its inline values.
import * as vscode from "vscode";

import { Server } from "./server";

interface Choice {
  count: number;
  number?: number;
}

/** The server would offer only a few numbers, as buttons. */
export async function chooseValues(server: Server, scope: "Trip" | "Call", argument: unknown): Promise<boolean> {
  const choice = argument as Choice;
  let number = choice.number;
  if (number === undefined) {
    const isValid = (text: string): boolean => /^\d*$/.test(text.trim()) && Number(text) <= choice.count;
    const range = `from 1 to ${String(choice.count)}`;
    const answer = await vscode.window.showInputBox({
      prompt: scope === "Trip" ? `Which trip, ${range}? Leave it empty for all.` : `Which call, ${range}?`,
      validateInput: (text) => (isValid(text) ? undefined : `Give a number ${range}.`),
    });
    if (answer === undefined) return false;
    number = Number(answer);
  }
  const client = await server.client();
  await client.sendRequest("workspace/executeCommand", {
    command: `slanglens.choose${scope}`,
    arguments: [{ ...choice, number }],
  });
  return true;
}
