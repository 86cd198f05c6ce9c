import { startPostgres, startRedis } from './servers.js';

export default async function setUp({ provide }) {
  const [redis, postgres] = [await startRedis(), await startPostgres()];
  provide('redisUrl', redis.url);
  provide('postgresUrl', postgres.url);
  return () => Promise.all([redis.stop(), postgres.stop()]);
}
