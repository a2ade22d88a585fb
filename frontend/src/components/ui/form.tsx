import { Button, type ButtonProps, Group, Stack } from "@mantine/core";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { fieldErrors } from "@/api/client";

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
    >
      <Stack>{children}</Stack>
    </form>
  );
}

/** The last row of a form that has one button. */
export function Submit(props: ButtonProps) {
  return (
    <Group justify="flex-end">
      <Button type="submit" {...props} />
    </Group>
  );
}

/** The error, unless all of it stands beside these fields. */
export function errorBeyond(error: unknown, names: string[]): Error | null {
  const faulty = Object.keys(fieldErrors(error));
  return error instanceof Error && !(faulty.length && faulty.every((name) => names.includes(name))) ? error : null;
}

/** Text fields, named by the API's dotted paths so that each refusal lands beside its field. */
export function useFields<Name extends string>(initial: Record<Name, string>, error: unknown) {
  const [values, setValues] = useState(initial);
  const set = (name: Name, value: string) => setValues((old) => ({ ...old, [name]: value }));
  const bind = (name: Name) => ({
    value: values[name],
    error: fieldErrors(error)[name],
    onChange: (change: string | ChangeEvent<{ value: string }>) =>
      set(name, typeof change === "string" ? change : change.target.value),
  });
  return { values, set, bind, otherError: errorBeyond(error, Object.keys(values)) };
}

export type Fields<Name extends string> = ReturnType<typeof useFields<Name>>;
