// Keeps count of what each subscriber received, and of which repeats the delivery promise allows.

/** How close to the kill of its sender a message may have arrived and still be unrecorded. */
const RECORDING_TIME = 1000;

export function createLedger({ slack, smtp }) {
  const kills = [];
  const arrivals = new Map();
  const posts = (channel) => slack.messages.filter((message) => message.channel === channel && !message.threadTs);
  const inboxes = () => ({ bot: posts('C01'), webhook: posts('webhook:hook'), email: smtp.messages });
  const clock = setInterval(() => {
    for (const message of Object.values(inboxes()).flat())
      if (!arrivals.has(message)) arrivals.set(message, Date.now());
  }, 20);
  const headlineOf = (message) => /\w+ \d+\.\d+\.\d+: .*/.exec(message.subject ?? message.text)?.[0] ?? message.text;
  const mayRepeat = (message) =>
    message.unconfirmed || kills.some(({ from, to }) => from <= arrivals.get(message) && arrivals.get(message) <= to);

  return {
    async killingSender(kill) {
      const from = Date.now() - RECORDING_TIME;
      await kill();
      kills.push({ from, to: Date.now() + RECORDING_TIME });
    },
    stop: () => clearInterval(clock),
    /** `expected` holds each alert's first line. */
    audit(expected) {
      return Object.entries(inboxes()).map(([channel, messages]) => {
        const copies = new Map(expected.map((headline) => [headline, []]));
        const strays = messages.filter((message) => !copies.get(headlineOf(message))?.push(message));
        const repeated = [...copies.values()].flatMap((list) => list.slice(0, -1));
        const messageIdsOf = (list) => new Set(list.map(({ messageId }) => messageId));
        return {
          channel,
          lost: expected.filter((headline) => copies.get(headline).length === 0),
          unexpected: strays.map(headlineOf),
          repeatedInside: repeated.filter(mayRepeat).length,
          repeatedOutside: repeated.filter((message) => !mayRepeat(message)).length,
          changedMessageIds: [...copies.values()].filter((list) => messageIdsOf(list).size > 1).length,
        };
      });
    },
  };
}
