/**
 * The doc comments in the text that declarations were parsed from. A comment is looked up only when it is asked for,
 * since few ever are. Each is Markdown without the language's marks, and empty where there is none.
 */
export interface DocComments {
  /** False where one search of the source shows that no comment speaks of deprecation, as in most files. */
  mayDeprecate(): boolean;
  ofDeclaration(offset: number): string;
  ofMember(member: { offset: number; identifier?: string }): string;
}

export const NO_DOC_COMMENTS: DocComments = { mayDeprecate: () => false, ofDeclaration: () => '', ofMember: () => '' };

/** No text without this states a deprecation. */
export const MENTION = /deprecat/i;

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
