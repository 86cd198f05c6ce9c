import { createHash } from 'node:crypto';
import { unescape as percentDecoded } from 'node:querystring';
import { createTransport, type NodemailerError } from 'nodemailer';
import { type EmailMessage, emailMessage } from '../render/email.js';
import { messageOf } from '../support/errors.js';
import type { Attempt, Channel, SendOutcome } from './channel.js';
import { errorOf, type Failure, neverConnected, refusal, withoutSecrets } from './failure.js';

interface Body extends EmailMessage {
  unsubscribeUrl: string | null;
}

const AUTHENTICATION_REQUIRED = 530;
const NOT_SET = refusal('Set email.smtpUrl and email.from in the config to send email.');
const NOT_A_URL = refusal('email.smtpUrl in the config is not an smtp:// or smtps:// URL.');

export function emailChannel({ smtpUrl, from }: { smtpUrl?: string; from?: string }, timeoutMs: number): Channel {
  /** Runs `use` on a new connection. A pool is not used, since it would send again by itself after a disconnect. */
  async function withServer(
    use: (server: ReturnType<typeof connect>, sender: string) => Promise<unknown>,
  ): Promise<SendOutcome> {
    if (!smtpUrl || !from) return NOT_SET;
    if (!/^smtps?:\/\//i.test(smtpUrl) || !URL.canParse(smtpUrl)) return NOT_A_URL;
    let server: ReturnType<typeof connect> | undefined;
    try {
      server = connect(smtpUrl, timeoutMs);
      await use(server, from);
      return { result: 'sent' };
    } catch (error) {
      return failureOf(error, new URL(smtpUrl));
    } finally {
      server?.close();
    }
  }

  return {
    compose(message, options) {
      const body: Body = { ...emailMessage(message, options), unsubscribeUrl: options.unsubscribeUrl };
      return JSON.stringify(body);
    },
    send: (address, body, attempt) =>
      withServer((server, sender) => server.sendMail(mailOf(sender, address, JSON.parse(body), attempt))),
    async verify() {
      const outcome = await withServer((server) => server.verify());
      if (outcome.result !== 'sent') throw errorOf(outcome);
      return 'the SMTP server accepts the connection';
    },
  };
}

function connect(url: string, timeoutMs: number) {
  return createTransport({
    url,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    dnsTimeout: timeoutMs,
    // Servers may scan a message before they accept it, and giving up then would send it twice.
    socketTimeout: 2 * timeoutMs,
  });
}

function mailOf(from: string, address: string, { subject, text, html, unsubscribeUrl }: Body, { deliveryId }: Attempt) {
  // `example.com` of `watch@example.com` or `Watch <watch@example.com>`.
  const domain = /@([\w.-]+)>?\s*$/.exec(from)?.[1] ?? 'provider-watch.invalid';
  return {
    from,
    // An object, because a string is parsed as a list of recipients.
    to: { name: '', address },
    subject,
    text,
    html,
    messageId: `<${createHash('sha256').update(`${deliveryId} ${address}`).digest('hex').slice(0, 32)}@${domain}>`,
    // RFC 3834 keeps out-of-office replies away; RFC 8058 gives mail clients their unsubscribe button.
    headers: {
      'Auto-Submitted': 'auto-generated',
      ...(unsubscribeUrl && { 'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click' }),
    },
    ...(unsubscribeUrl && { list: { unsubscribe: unsubscribeUrl } }),
    disableFileAccess: true,
    disableUrlAccess: true,
  };
}

function failureOf(error: unknown, { password }: URL): Failure {
  const said = withoutSecrets(messageOf(error), [password, percentDecoded(password)]);
  // `permanent` is set only where the server replied.
  const { code, responseCode, permanent }: Partial<NodemailerError> = error instanceof Error ? error : {};
  if (permanent === false)
    return { result: 'retry', reason: `The SMTP server asks to wait: ${said}`, uncertain: false };
  if (code === 'EAUTH' || responseCode === AUTHENTICATION_REQUIRED) {
    return refusal(`The SMTP server refused the login (${said}). Check the user and password in email.smtpUrl.`);
  }
  if (permanent) return refusal(`The SMTP server refused (${said}). Check the address, email.from and email.smtpUrl.`);
  return { result: 'retry', reason: `No answer from the SMTP server: ${said}`, uncertain: !neverConnected(error) };
}
