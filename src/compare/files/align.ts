import { diffArrays } from 'diff/lib/diff/array.js';

/** Old lines `[oldStart, oldEnd)` give way to new lines `[newStart, newEnd)`. Counted from 0. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** Each level of anchoring reads its lines again, so the levels are bounded. */
const MAX_DEPTH = 6;

/**
 * Myers' algorithm finds the shortest diff, at a cost that is the square of that diff's length. It is allowed a length
 * near the root of the input's, which keeps the whole linear: briefly at first, and longer where anchors cannot help.
 */
const quickEffort = (lines: number) => Math.min(500, Math.ceil(Math.sqrt(64 * lines)));
const fullEffort = (lines: number) => Math.min(2000, Math.ceil(Math.sqrt(400 * lines)));

/** The edits that turn one sequence of line ids into another. */
export function align(oldIds: Int32Array, newIds: Int32Array, idLimit: number): Edit[] {
  const aligner = new Aligner(oldIds, newIds, idLimit);
  aligner.solve(0, oldIds.length, 0, newIds.length, 0);
  aligner.match(oldIds.length, newIds.length, 0);
  return aligner.edits;
}

/** Lines of one side that also occur on the other, and where each stands. */
interface Shared {
  ids: number[];
  places: number[];
}

class Aligner {
  readonly edits: Edit[] = [];
  private oldDone = 0;
  private newDone = 0;
  /** A counter for each id, all zero between uses. */
  private readonly tally: Int32Array;

  constructor(
    private readonly oldIds: Int32Array,
    private readonly newIds: Int32Array,
    idLimit: number,
  ) {
    this.tally = new Int32Array(idLimit);
  }

  /** Records a run of equal lines. Runs come in order, and whatever lies between two of them is an edit. */
  match(oldAt: number, newAt: number, length: number): void {
    if (oldAt > this.oldDone || newAt > this.newDone) {
      this.edits.push({ oldStart: this.oldDone, oldEnd: oldAt, newStart: this.newDone, newEnd: newAt });
    }
    this.oldDone = oldAt + length;
    this.newDone = newAt + length;
  }

  solve(oldStart: number, oldEnd: number, newStart: number, newEnd: number, depth: number): void {
    const { oldIds, newIds } = this;
    const shorter = Math.min(oldEnd - oldStart, newEnd - newStart);
    let head = 0;
    while (head < shorter && oldIds[oldStart + head] === newIds[newStart + head]) head++;
    let tail = 0;
    while (head + tail < shorter && oldIds[oldEnd - tail - 1] === newIds[newEnd - tail - 1]) tail++;

    if (head > 0) this.match(oldStart, newStart, head);
    if (head + tail < shorter) this.solveMiddle(oldStart + head, oldEnd - tail, newStart + head, newEnd - tail, depth);
    if (tail > 0) this.match(oldEnd - tail, newEnd - tail, tail);
  }

  private solveMiddle(oldStart: number, oldEnd: number, newStart: number, newEnd: number, depth: number): void {
    const [oldPart, newPart] = [this.oldIds.subarray(oldStart, oldEnd), this.newIds.subarray(newStart, newEnd)];
    const [before, after] = [this.shared(oldPart, oldStart, newPart), this.shared(newPart, newStart, oldPart)];
    const lines = before.ids.length + after.ids.length;
    if (lines === 0 || this.tryShortest(before, after, quickEffort(lines))) return;

    let anchors = depth < MAX_DEPTH ? anchorsOf(before, after, true) : [];
    if (anchors.length === 0) {
      if (this.tryShortest(before, after, fullEffort(lines)) || depth >= MAX_DEPTH) return;
      anchors = anchorsOf(before, after, false);
    }
    let [oldAt, newAt] = [oldStart, newStart];
    for (const { oldPlace, newPlace } of anchors) {
      this.solve(oldAt, oldPlace, newAt, newPlace, depth + 1);
      this.match(oldPlace, newPlace, 1);
      oldAt = oldPlace + 1;
      newAt = newPlace + 1;
    }
    this.solve(oldAt, oldEnd, newAt, newEnd, depth + 1);
  }

  /** Drops the lines that the other side lacks. They can never match, and would count against the allowed length. */
  private shared(part: Int32Array, offset: number, other: Int32Array): Shared {
    const { tally } = this;
    const shared: Shared = { ids: [], places: [] };
    for (let index = 0; index < other.length; index++) tally[other[index] ?? 0] = 1;
    for (let index = 0; index < part.length; index++) {
      const id = part[index] ?? 0;
      if (tally[id] === 0) continue;
      shared.ids.push(id);
      shared.places.push(offset + index);
    }
    for (let index = 0; index < other.length; index++) tally[other[index] ?? 0] = 0;
    return shared;
  }

  private tryShortest(before: Shared, after: Shared, maxEditLength: number): boolean {
    if (Math.abs(before.ids.length - after.ids.length) > maxEditLength) return false;
    const changes = diffArrays(before.ids, after.ids, { maxEditLength });
    if (!changes) return false;
    let [oldAt, newAt] = [0, 0];
    for (const { added, removed, count } of changes) {
      if (added) newAt += count;
      else if (removed) oldAt += count;
      else for (let n = 0; n < count; n++) this.match(before.places[oldAt++] ?? 0, after.places[newAt++] ?? 0, 1);
    }
    return true;
  }
}

interface Anchor {
  oldPlace: number;
  newPlace: number;
  previous: Anchor | undefined;
}

/**
 * The longest chain of equal lines that keeps its order on both sides. Lines that occur once on each side make the best
 * anchors (patience diff); failing those, a line's nth occurrence is paired with its nth.
 */
function anchorsOf(before: Shared, after: Shared, uniqueOnly: boolean): Anchor[] {
  const occurrences = new Map<number, { inOld: number; used: number; newPlaces: number[] }>();
  after.ids.forEach((id, index) => {
    const place = after.places[index] ?? 0;
    const seen = occurrences.get(id);
    if (seen) seen.newPlaces.push(place);
    else occurrences.set(id, { inOld: 0, used: 0, newPlaces: [place] });
  });
  const perLine = before.ids.map((id) => occurrences.get(id));
  for (const seen of perLine) if (seen) seen.inOld++;

  /** For each length, the chain of that length which ends earliest in the new text. */
  const chains: Anchor[] = [];
  perLine.forEach((seen, index) => {
    if (!seen || (uniqueOnly && (seen.inOld > 1 || seen.newPlaces.length > 1))) return;
    const newPlace = seen.newPlaces[seen.used++];
    if (newPlace === undefined) return;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle]?.newPlace ?? 0) < newPlace) low = middle + 1;
      else high = middle;
    }
    chains[low] = { oldPlace: before.places[index] ?? 0, newPlace, previous: low > 0 ? chains[low - 1] : undefined };
  });

  const anchors: Anchor[] = [];
  for (let anchor = chains.at(-1); anchor; anchor = anchor.previous) anchors.push(anchor);
  return anchors.reverse();
}
