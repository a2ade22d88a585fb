const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** A command to paste into a POSIX shell, with a line for each list of words. */
export const shellCommand = (lines: string[][]) => lines.map((words) => words.map(quote).join(" ")).join(" \\\n  ");

/** `--flag VALUE` for each value. */
export const flags = (flag: string, values: string[] = []) => values.map((value) => [flag, value]);
