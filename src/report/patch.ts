/** The line diff of one entry of `Report.files`. */
export interface FilePatch {
  /** Unified hunks from the first `@@` line on, without file headers. Empty for a binary file or a pure rename. */
  hunks: string;
  /** Whether `hunks` stops short at a storage budget. `diff` never cuts one. */
  cut: boolean;
}
