// The language service plugin. It answers at once from the last proof, and has the editor ask again after the next.
import path from "node:path";
import { Worker } from "node:worker_threads";
import type * as TS from "typescript";
import { CATALOGUE, crashMessage } from "../../report/catalogue.js";
import type { Answer, Place, Question } from "./protocol.js";

/** How long typing must pause before a proof starts. */
const PAUSE_MS = 200;

class Prover {
  private last?: Answer & Pick<Question, "unsaved">;
  private worker?: Worker;
  private pending?: Question;
  private timer?: NodeJS.Timeout;
  private askedAt?: string;

  constructor(private readonly project: TS.server.Project) {}

  /** The last answer, unless `file` has been edited since, which would put its positions out. */
  about(file: TS.SourceFile): Answer | undefined {
    this.update();
    const text = this.last?.unsaved.get(file.fileName) ?? file.text;
    return text === file.text ? this.last : undefined;
  }

  stop(): void {
    clearTimeout(this.timer);
    void this.worker?.terminate();
  }

  private update(): void {
    const version = this.project.getProjectVersion();
    if (version === this.askedAt) return;
    this.askedAt = version;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.ask(), PAUSE_MS).unref();
  }

  private ask(): void {
    if (this.pending) return void this.timer!.refresh();
    const { project } = this;
    const files = project.getLanguageService().getProgram()?.getSourceFiles() ?? [];
    const open = files.filter(({ fileName }) => project.projectService.getScriptInfo(fileName)?.isScriptOpen());
    this.pending = {
      config: project.getProjectName(),
      unsaved: new Map(open.map((file) => [file.fileName, file.text])),
    };
    (this.worker ??= this.start()).postMessage(this.pending);
  }

  private start(): Worker {
    const worker = new Worker(path.join(import.meta.dirname, "editor-worker.cjs"), { stdout: true });
    worker.on("message", (answer: Answer) => this.receive(answer));
    worker.on("error", (error) => {
      this.worker = undefined;
      const note = { isError: true, code: CATALOGUE.crash.code, message: crashMessage("this project", error) };
      this.receive({ notes: [{ ...note, start: 0, length: 0, related: [] }], hovers: [] });
    });
    worker.unref();
    return worker;
  }

  private receive(answer: Answer): void {
    this.last = { ...answer, unsaved: this.pending?.unsaved ?? new Map() };
    this.pending = undefined;
    this.project.refreshDiagnostics();
  }
}

export default function plugin({ typescript: ts }: { typescript: typeof TS }): TS.server.PluginModule {
  const create = ({ languageService: service, project }: TS.server.PluginCreateInfo): TS.LanguageService => {
    if (project.projectKind !== ts.server.ProjectKind.Configured) return service;
    const prover = new Prover(project);
    const sourceOf = (name?: string): TS.SourceFile | undefined => service.getProgram()?.getSourceFile(name ?? "");
    const answerFor = (name: string): Answer | undefined => {
      const file = sourceOf(name);
      return file && prover.about(file);
    };
    const at = ({ file, start, length }: Place): Pick<TS.Diagnostic, "file" | "start" | "length"> => ({
      file: sourceOf(file),
      start,
      length,
    });
    const { Error, Warning, Message } = ts.DiagnosticCategory;

    return {
      ...service,
      getSemanticDiagnostics(name) {
        const notes = answerFor(name)?.notes.filter(({ file = name }) => sourceOf(file) === sourceOf(name)) ?? [];
        const diagnostics = notes.map(({ isError, code, message, related, ...place }) => ({
          ...at({ ...place, file: name }),
          category: isError ? Error : Warning,
          code,
          source: "ts-surety",
          messageText: message,
          relatedInformation: related
            .filter(({ file }) => answerFor(file!))
            .map((each) => ({ ...at(each), category: Message, code, messageText: each.message })),
        }));
        return [...service.getSemanticDiagnostics(name), ...diagnostics];
      },
      getQuickInfoAtPosition(name, position, ...rest) {
        const info = service.getQuickInfoAtPosition(name, position, ...rest);
        if (!info) return info;
        const places = [
          { fileName: name, textSpan: info.textSpan },
          ...(service.getDefinitionAtPosition(name, position) ?? []),
        ];
        const [hover] = places.flatMap(
          ({ fileName, textSpan }) =>
            answerFor(fileName)?.hovers.filter(({ file, start }) => file === fileName && start === textSpan.start) ??
            [],
        );
        if (!hover) return info;
        return { ...info, documentation: [...(info.documentation ?? []), { kind: "text", text: `\n\n${hover.text}` }] };
      },
      dispose() {
        prover.stop();
        service.dispose();
      },
    };
  };
  return { create };
}
