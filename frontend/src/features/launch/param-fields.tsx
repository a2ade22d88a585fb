import { SimpleGrid } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Folded } from "@/components/ui/page";
import { useIsAdmin } from "@/features/accounts/queries";
import { ParamInput } from "./param-input";
import { missingChoices, type Param, paramsOf } from "./params";

interface Props {
  workload: Schemas["WorkloadOut"];
  target?: Schemas["TargetOut"];
  values: Record<string, string>;
  /** What the empty fields stand for. */
  resolved?: Record<string, unknown>;
  errorAt: (field: string) => string | undefined;
  onChange: (values: Record<string, string>) => void;
}

export function ParamFields({ workload, target, values, resolved, errorAt, onChange }: Props) {
  const isAdmin = useIsAdmin();
  // One that has a value stays in sight, so that it can be cleared.
  const params = paramsOf(workload).filter(({ name, adminOnly }) => isAdmin || !adminOnly || name in values);
  const advanced = params.filter((param) => param.advanced);
  const inputs = (shown: Param[]) => (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      {shown.map((param) => (
        <ParamInput
          key={param.name}
          param={param}
          value={values[param.name] ?? ""}
          resolved={resolved?.[param.name]}
          missing={missingChoices(workload.name, param, target?.facts ?? null)}
          error={errorAt(`params.${param.name}`)}
          onChange={(value) => onChange({ ...values, [param.name]: value })}
        />
      ))}
    </SimpleGrid>
  );
  return (
    <>
      {inputs(params.filter((param) => !param.advanced))}
      {advanced.length > 0 && (
        <Folded
          title="Advanced"
          open={advanced.some(({ name }) => values[name] !== undefined || errorAt(`params.${name}`))}
        >
          {inputs(advanced)}
        </Folded>
      )}
    </>
  );
}
