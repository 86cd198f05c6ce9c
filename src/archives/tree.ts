/** The files of one release, addressed without the archive's top folder (`package/`, `pulumi_aws-7.1.0/`). */
export interface PackageTree {
  /** Every regular file. */
  readonly paths: readonly string[];
  /** The path as the archive and the report spell it. */
  archivePath(path: string): string;
  /**
   * A file's bytes. Available for every changed file, and for the unchanged ones that the analysis may need:
   * declarations, Python sources and manifests.
   */
  read(path: string): Buffer | undefined;
}

/** Two releases, and the paths whose content differs or that only one of them has. */
export interface TreePair {
  before: PackageTree;
  after: PackageTree;
  changed: ReadonlySet<string>;
}
