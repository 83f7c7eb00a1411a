// What the language service plugin and its worker say to each other.

export interface Question {
  /** The tsconfig. */
  config: string;
  /** The text of each open file. */
  unsaved: Map<string, string>;
}

export interface Place {
  /** Absent for what concerns the whole project. */
  file?: string;
  start: number;
  length: number;
}

export interface Note extends Place {
  isError: boolean;
  code: number;
  message: string;
  related: (Place & { message: string })[];
}

export interface Answer {
  notes: Note[];
  /** For each entry: where its name is, and Markdown to show there. */
  hovers: (Place & { text: string })[];
}
