/** Something that a folder would run. */
export interface Finding {
  /** Who would run it: `git`, `npm`, `direnv`, or an adapter's name. */
  by: string;
  /** The file that says so, relative to the project. */
  file: string;
  /** A few words on what it is: `pre-commit hook`, `MCP server "db"`. */
  what: string;
  /** The command, where the file names one. */
  runs?: string;
}

/** Reads a folder without running anything, following a link out of it or blocking. Paths are relative to its top. */
export interface FolderReader {
  /** The folders in which agents look for project settings: from the top (`''`) down to where the agent starts. */
  levels: string[];
  /** Whether anything is at the path, even a link or a file that `text` refuses. */
  exists(file: string): boolean;
  /** A regular file's text, or undefined. */
  text(file: string): string | undefined;
  /** A JSON, JSONC, TOML or YAML file's value, by its ending. Undefined when it is missing or cannot be parsed. */
  data(file: string): unknown;
  /** The names in a folder, or none. */
  list(folder: string): string[];
}
