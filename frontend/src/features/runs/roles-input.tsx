import { Input, SimpleGrid, Stack, TagsInput } from "@mantine/core";
import type { Schemas } from "@/api/types";

type Rule = Schemas["RoleRule"];

const USUAL_ROLES = ["data", "log", "log-buffer"];
const isGlob = (rule: Rule) => /[*?[]/.test(rule.device);

/** The first match wins, so a device that was picked goes before every glob. A device has one role. */
function assign(rules: Rule[], role: string, devices: string[]): Rule[] {
  const kept = rules.filter((rule) => (rule.role === role) === devices.includes(rule.device));
  const added = devices.filter((device) => !kept.some((rule) => rule.device === device));
  const fresh = added.map((device) => ({ device, role }));
  const firstGlob = kept.some(isGlob) ? kept.findIndex(isGlob) : kept.length;
  return [...kept.toSpliced(firstGlob, 0, ...fresh.filter((rule) => !isGlob(rule))), ...fresh.filter(isGlob)];
}

interface Props {
  devices: string[];
  value: Rule[];
  onChange: (rules: Rule[]) => void;
}

export function RolesInput({ devices, value, onChange }: Props) {
  const roles = [...new Set([...USUAL_ROLES, ...value.map((rule) => rule.role)])];
  const options = [...new Set(devices)].sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  return (
    <Stack gap={6}>
      <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
        {roles.map((role) => {
          const own = value.filter((rule) => rule.role === role).map((rule) => rule.device);
          return (
            <TagsInput
              key={role}
              label={`${role.charAt(0).toUpperCase()}${role.slice(1)} devices`}
              placeholder={own.length ? undefined : "Pick devices"}
              data={options}
              limit={100}
              splitChars={[]}
              value={own}
              onChange={(picked) => onChange(assign(value, role, picked))}
            />
          );
        })}
      </SimpleGrid>
      <Input.Description>
        Once a device has a role, comparisons leave out those with none. You can also type a glob, such as nvme0*.
      </Input.Description>
    </Stack>
  );
}
