/** Sent with every message: Slack is to neither preview its links nor read markup in its notification text. */
export const AS_WRITTEN = { unfurl_links: false, unfurl_media: false, mrkdwn: false };
