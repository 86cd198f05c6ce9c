// A provider's settings, where a program names them in strings.
import type { Literal, Place } from '../program/expression.js';
import type { CallContext, CallModel } from './call-context.js';
import {
  ANYTHING,
  argument,
  FOREIGN,
  flatten,
  gather,
  isLiteral,
  NOTHING,
  SCALAR,
  type SdkObject,
  slotAt,
  UNKNOWN,
  union,
  type Values,
} from './values.js';

/** A stack file's settings for one provider, by their own names: `aws:region` and `aws:config:region` as `region`. */
export function settingsOf(provider: string, all: Literal): Literal {
  const prefix = `${provider}:`;
  const entries = all.entries.flatMap((entry) => {
    const key = String(entry.key);
    return key.startsWith(prefix) ? { ...entry, key: key.slice(prefix.length).replace(/^config:/, '') } : [];
  });
  return { ...all, entries };
}

/** `new pulumi.Config("aws")`. */
export const configuration: CallModel = ({ heap: { use }, args }) => {
  const names = union(argument(args, '0'), argument(args, 'name'));
  const namesProvider = names.some((name) => name.kind === 'constant' && name.value === use.sdk.provider);
  return [(namesProvider && use.settings()) || FOREIGN];
};

/** `config.require("region")` and its like. */
export function callSettingGetter(settings: SdkObject, method: string, { heap, call, args }: CallContext): Values {
  const { at, values } = slotAt(args, '0') ?? slotAt(args, 'key') ?? { at: call.at, values: NOTHING };
  const read = gather(values, (key) => {
    if (key.kind === 'constant') return heap.member([settings], String(key.value), at);
    heap.use.recorder.note(heap.use.tracked.on(settings.declaration, 'use'), at, 'possible');
    return NOTHING;
  });
  // The method decides the type of the result, whatever the SDK declares: `requireNumber` gives a scalar,
  // while `requireObject` may give anything and `get` nothing.
  return union(
    read.filter(({ kind }) => kind !== 'derived'),
    [/^require(?!.*object)/i.test(method) ? SCALAR : UNKNOWN],
  );
}

/** `stack.setConfig("aws:region", …)`, or an object with such keys. */
export const qualifiedSettings: CallModel = ({ heap, call, args }) => {
  const { use } = heap;
  const prefix = `${use.sdk.provider}:`;
  const names = union(argument(args, '0'), argument(args, 'key')).flatMap((value): { at: Place; key: unknown }[] => {
    return value.kind === 'constant' ? [{ at: call.at, key: value.value }] : isLiteral(value) ? flatten(value) : [];
  });
  for (const { at, key } of names) {
    if (typeof key !== 'string' || !key.startsWith(prefix)) continue;
    heap.member([use.settings() ?? UNKNOWN], key.slice(prefix.length), at);
  }
  heap.handOver([args], call.at);
  return ANYTHING;
};
