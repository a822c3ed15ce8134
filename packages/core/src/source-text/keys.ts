/** What `dependsOn`, `depends_on` and `Depends-On` have in common. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[ _-]/g, "");
}
