import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { IconSearch } from "./icons";

interface Props {
  name: string;
  placeholder: string;
  value: string | undefined;
  onChange: (text: string) => void;
}

/** A search that the server answers. It reports the text once typing pauses. */
export function SearchInput({ name, placeholder, value = "", onChange }: Props) {
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  const search = useDebouncedCallback(onChange, 250);
  return (
    <TextInput
      type="search"
      aria-label={name}
      placeholder={placeholder}
      leftSection={<IconSearch size={15} />}
      maxLength={200}
      value={typed}
      onChange={(event) => {
        setTyped(event.target.value);
        search(event.target.value);
      }}
    />
  );
}
