export interface Template {
  name: string;
  description: string;
  /** `{name}` stands for a variable, here and in the criteria. */
  titleTemplate: string;
  /** May hold `Verify:`, `Depends on:` and `Group:` lines, as a task's own criteria do. */
  criteria: string[];
  priority: number | null;
  /** Each must be given a value. */
  variables: string[];
  /** From the root; null for a built-in template. */
  file: string | null;
}
