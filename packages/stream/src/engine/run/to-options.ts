type WithoutNulls<Settings> = { [Name in keyof Settings]?: NonNullable<Settings[Name]> };

/** Settings as the options that would give them: what is off is left out. */
export function toOptions<Settings extends object>(settings: Settings): WithoutNulls<Settings> {
  const given = Object.entries(settings).filter(([, value]) => value !== null);
  return Object.fromEntries(given) as WithoutNulls<Settings>;
}
