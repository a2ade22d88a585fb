import { Button, Group, Select, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { IconX } from "@/components/ui/icons";
import { SearchInput } from "@/components/ui/search-input";
import { auditChoicesQuery } from "./queries";
import type { AuditSearch } from "./view";

export function AuditFilters({ value, onChange }: { value: AuditSearch; onChange: (changed: AuditSearch) => void }) {
  const choices = useQuery(auditChoicesQuery).data;
  const pick = (key: "person" | "action", known: string[] = []) => ({
    data: [...new Set([...known, ...(value[key] ? [value[key]] : [])])],
    value: value[key] ?? null,
    onChange: (picked: string | null) => onChange({ [key]: picked ?? undefined }),
    searchable: true,
    clearable: true,
    w: 170,
  });
  const day = (key: "from" | "to") => ({
    type: "date",
    value: value[key] ?? "",
    onChange: (event: { target: { value: string } }) => onChange({ [key]: event.target.value }),
  });
  return (
    <Group gap="xs" align="flex-end">
      <SearchInput name="Search the log" placeholder="Search" value={value.q} onChange={(q) => onChange({ q })} />
      <Select label="Person" placeholder="Anyone" {...pick("person", choices?.people)} />
      <Select label="Action" placeholder="Any action" {...pick("action", choices?.actions)} />
      <TextInput label="From" {...day("from")} />
      <TextInput label="To" {...day("to")} />
      {value.subject && (
        <Button
          variant="light"
          rightSection={<IconX size={14} />}
          title="Show entries about anything"
          onClick={() => onChange({ subject: undefined, about: undefined })}
        >
          About {value.about ?? value.subject}
        </Button>
      )}
    </Group>
  );
}
