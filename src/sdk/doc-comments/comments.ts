/**
 * The doc comments in the text that declarations were parsed from. A comment is looked up only when it is asked for,
 * since few ever are. Each is Markdown without the language's marks, and empty where there is none.
 */
export interface DocComments {
  /** All of the source, in which one search can rule out every comment. */
  source: string;
  ofDeclaration(offset: number): string;
  ofMember(member: { offset: number; identifier?: string }): string;
}

export const NO_DOC_COMMENTS: DocComments = { source: '', ofDeclaration: () => '', ofMember: () => '' };

interface Documented {
  docs: DocComments;
  methods: Documented[];
}

/** Gives declarations, and their methods, the comments of the text that they were all parsed from. */
export function withDocs<T extends Documented>(declarations: T[], docs: DocComments): T[] {
  for (const declaration of declarations) {
    declaration.docs = docs;
    withDocs(declaration.methods, docs);
  }
  return declarations;
}
