// A program's source as HTML, a line at a time.
import { html } from "hono/html";
import jsTokens, { type Token } from "js-tokens";
import { printable } from "../../transformer/report/catalogue.js";

export type Html = ReturnType<typeof html>;

const KEYWORD =
  /^(as|async|await|break|case|catch|class|const|continue|default|do|else|export|extends|false|finally|for|from|function|if|import|in|instanceof|interface|let|new|null|of|return|static|switch|this|throw|true|try|type|typeof|undefined|var|while|yield)$/;

/** All that JavaScript ends a line at, so that no code can pass for the rest of a comment. */
const LINE_END = /(\r\n|[\n\r\u2028\u2029])/;

function styleOf({ type, value }: Token): string {
  if (type.endsWith("Comment")) return "comment";
  if (/String|Template|Regular/.test(type)) return "string";
  if (type === "NumericLiteral") return "number";
  return type === "IdentifierName" && KEYWORD.test(value) ? "keyword" : "";
}

export function highlight(source: string, calls: { start: number; length: number }[]): Html {
  const text = source.trimEnd();
  const inCall = new Uint8Array(text.length);
  for (const { start, length } of calls) inCall.fill(1, start, start + length);

  const lines = [{ pieces: [] as Html[], calls: false }];
  let at = 0;
  for (const token of jsTokens(text)) {
    for (const [index, piece] of token.value.split(LINE_END).entries()) {
      const line = lines.at(-1)!;
      if (index % 2 === 1) lines.push({ pieces: [], calls: false });
      else if (piece) {
        const [shown, style] = [printable(piece.replaceAll("\t", "  ")), styleOf(token)];
        line.calls ||= inCall[at] === 1;
        line.pieces.push(
          inCall[at] ? html`<mark class="${style}">${shown}</mark>` : html`<span class="${style}">${shown}</span>`,
        );
      }
      at += piece.length;
    }
  }
  const items = lines.map(({ pieces, calls }) => html`<li class="${calls ? "call" : ""}"><code>${pieces}</code></li>`);
  return html`<ol class="source">
    ${items}
  </ol>`;
}
