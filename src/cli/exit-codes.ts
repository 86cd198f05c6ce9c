export const EXIT = { done: 0, matched: 1, badInput: 2, unfinished: 3 } as const;
