// Reads a message as any release of the service stored it, and gives it today's form.
import type { Alert, Analysis, Digest, Message, Notice, ReleaseAlert, WithdrawalAlert } from './message.js';

/** Alerts once had room for one pin only, and knew nothing of earlier ones. */
type StoredAlert =
  | (Omit<ReleaseAlert, 'sincePins' | 'knownFaults'> & ({ sincePins: Analysis[] } | { sincePin: Analysis | null }))
  | Omit<WithdrawalAlert, 'otherPins'>;

type StoredMessage = StoredAlert | (Omit<Digest, 'alerts'> & { alerts: StoredAlert[] }) | Notice;

export function parseMessage(json: string): Message {
  const message: StoredMessage = JSON.parse(json);
  if (message.kind === 'notice') return message;
  return message.kind === 'digest' ? { ...message, alerts: message.alerts.map(upgraded) } : upgraded(message);
}

export function parseAlert(json: string): Alert {
  return upgraded(JSON.parse(json));
}

function upgraded(alert: StoredAlert): Alert {
  if (alert.kind === 'withdrawal') return { otherPins: [], ...alert };
  if ('sincePins' in alert) return { knownFaults: [], ...alert };
  const { sincePin, ...rest } = alert;
  return { ...rest, knownFaults: [], sincePins: sincePin ? [sincePin] : [] };
}
