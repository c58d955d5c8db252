// The requests that slanglens adds to LSP.
import { Diagnostic, NotificationType, Position, Range, RequestType, TextDocumentIdentifier } from "vscode-languageclient";

export interface ViewChoices {
  views: { id: string; title: string; languageId: string }[];
  entryPoints: { name: string; stage: string; range: Range }[];
  function?: string;
}

/** What a view shows. With no entry point, function or position, the server chooses. */
export interface ViewChoice {
  view: string;
  entry?: string;
  function?: string;
  position?: Position;
  target?: string;
}

export interface Mapping {
  line: number;
  uri: string;
  range: Range;
}

export interface FunctionInfo {
  name: string;
  parameters: string;
  range: Range;
  nameRange: Range;
}

export type PlacedDiagnostic = Diagnostic & { uri: string };

export interface Verdict {
  summary: string;
  diagnostics: PlacedDiagnostic[];
}

export interface Emitted {
  text: string;
  languageId: string;
  mappings: Mapping[];
  diagnostics: PlacedDiagnostic[];
}

interface InDocument {
  textDocument: TextDocumentIdentifier;
}

export const viewsRequest = new RequestType<InDocument & { position?: Position }, ViewChoices, void>("slanglens/views");
export const emitRequest = new RequestType<InDocument & ViewChoice, Emitted | null, void>("slanglens/emit");
export const functionsRequest = new RequestType<InDocument, FunctionInfo[] | null, void>("slanglens/functions");
export const outdatedNotification = new NotificationType<object>("slanglens/outdated");
export const profilesRequest = new RequestType<InDocument, { profiles: string[]; active: string }, void>(
  "slanglens/profiles",
);
