# yaml-language-server: $schema=provider-watch.schema.json
# What `npm start` runs. It needs no Redis, database or token. docs/configuration.md has every key.
dataDir: ../data
subscriptions:
  - name: first-look
    packages: [docker, random, tls]
    to: console
    backfill: 1 # also report the newest existing release
