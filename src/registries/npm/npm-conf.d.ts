declare module '@pnpm/npm-conf' {
  const load: {
    (): { config: { get(key: string): unknown }; warnings: string[] };
    defaults: { registry: string };
  };
  export default load;
}
