/** The line diff of one entry of `Report.files`. */
export interface FilePatch {
  /** Unified hunks from the first `@@` line on, byte for byte, without file headers. */
  hunks: Buffer;
  /** Whether `hunks` stops short at a storage budget. `diff` never cuts one. */
  cut: boolean;
}
