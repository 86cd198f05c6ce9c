// Tells that something is the same in two releases without parsing it.
import type { Declaration } from '../model.js';
import type { NestedTypeSpan, Section } from '../reader.js';
import { shortcut } from './switch.js';

export const isSameSpan = shortcut(
  (before: NestedTypeSpan | Section, after: NestedTypeSpan | Section) =>
    before.text === after.text && before.code === after.code,
);

export const hasSameBehaviour = shortcut((before: Declaration, after: Declaration) => {
  const fingerprint = before.behaviourFingerprint();
  return fingerprint !== undefined && fingerprint === after.behaviourFingerprint();
});
