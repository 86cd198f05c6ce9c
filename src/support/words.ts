/** `40900` → `40,900`. Avoids Intl, whose first use costs a short command a tenth of its time. */
export function formatCount(count: number): string {
  // Matches each place inside the number that has a multiple of three digits after it.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 input`, `11 inputs`. */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
