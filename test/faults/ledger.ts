// Keeps count of what each subscriber received, and of which repeats the delivery promise allows.

/** How long before an interruption a message may have arrived and still be unrecorded. */
const RECORDING_TIME = 1000;

export function createLedger({ slack, smtp }) {
  const interruptions = [];
  const allowances = { bot: 0, webhook: 0, email: 0 };
  const arrivals = new Map();
  const posts = (channel) => slack.messages.filter((message) => message.channel === channel && !message.threadTs);
  const inboxes = () => ({ bot: posts('C01'), webhook: posts('webhook:hook'), email: smtp.messages });
  const clock = setInterval(() => {
    for (const message of Object.values(inboxes()).flat())
      if (!arrivals.has(message)) arrivals.set(message, Date.now());
  }, 20);
  const headlineOf = (message) => /\w+ \d+\.\d+\.\d+: .*/.exec(message.subject ?? message.text)?.[0] ?? message.text;

  return {
    async interruption(fault) {
      const from = Date.now() - RECORDING_TIME;
      await fault();
      interruptions.push({ from, to: Date.now() + 100 });
    },
    allowRepeat(channel) {
      allowances[channel]++;
    },
    stop: () => clearInterval(clock),
    /** `expected` names each alert, as `acme 1.2.0`. */
    audit(expected) {
      return Object.entries(inboxes()).map(([channel, messages]) => {
        const copies = new Map(expected.map((name) => [name, []]));
        const strays = messages.filter((message) => !copies.get(headlineOf(message).split(':')[0])?.push(message));
        const superseded = [...copies.values()].flatMap((list) => list.slice(0, -1));
        const unexplained = superseded.filter(
          (message) =>
            !interruptions.some(({ from, to }) => from <= arrivals.get(message) && arrivals.get(message) <= to),
        );
        const repeatedOutside = Math.max(0, unexplained.length - allowances[channel]);
        return {
          channel,
          lost: expected.filter((name) => copies.get(name).length === 0),
          unexpected: strays.map(headlineOf),
          repeatedInside: superseded.length - repeatedOutside,
          repeatedOutside,
          changedMessageIds: [...copies.values()].filter(
            (list) => new Set(list.map(({ messageId }) => messageId)).size > 1,
          ).length,
          notAnalysed: [...new Set(messages.map(headlineOf).filter((line) => line.includes('could not be analysed')))],
        };
      });
    },
  };
}
