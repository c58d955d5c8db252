// Decides whether a server that has died is started again.
import { CloseAction, ErrorAction, ErrorHandler } from "vscode-languageclient";

// A new server avoids the file that made the last one crash, but tries it again as it is saved. That can cost five
// crashes in two minutes, where the client's own rule would give up.
const crashLimit = 8;
const periodInMinutes = 5;

export function restartAfterCrashes(): ErrorHandler {
  let crashes: number[] = [];
  return {
    // Each message to a dead server is an error. Shutting down for those would prevent the restart.
    error: () => ({ action: ErrorAction.Continue, handled: true }),
    closed: () => {
      const now = Date.now();
      crashes = [...crashes.filter((time) => now - time < periodInMinutes * 60_000), now];
      // The new server tells the user what happened.
      if (crashes.length < crashLimit) return { action: CloseAction.Restart, handled: true };
      const message = "slanglens keeps crashing, and is now stopped. To try again, run Slang: Restart Server.";
      return { action: CloseAction.DoNotRestart, message };
    },
  };
}
