// The prover's thread.
import { parentPort, workerData } from "node:worker_threads";
import { warm } from "../../transformer/engine/index.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import type { Answer, Question, Settings } from "../protocol.js";
import { describeLayers } from "./describe.js";
import { examine } from "./examine.js";
import { Workspace } from "./workspace.js";

warm();
let workspace: Workspace | undefined;

function answer(question: Question): Answer {
  try {
    workspace ??= new Workspace(workerData as Settings);
    workspace.refresh();
    if (question.kind === "describe") return { value: describeLayers(workspace) };
    return { value: examine(workspace, question.program, question.withRules) };
  } catch (error) {
    const isConfiguration = error instanceof ConfigurationError;
    return { error: isConfiguration ? error.message : String((error as Error).stack), isConfiguration };
  }
}

parentPort!.on("message", (question: Question) => parentPort!.postMessage(answer(question)));
