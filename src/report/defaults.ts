// Defaults as a finding's `before` and `after` write them: `5432`, `$PGPORT or 5432`.

export const NO_DEFAULT = 'none';

/** `$PGHOST or $HOST`: the input stays empty unless a variable is set. */
export function isOnlyFromEnvironment(value: string): boolean {
  return /^\$\w+(?: or \$\w+)*$/.test(value);
}
