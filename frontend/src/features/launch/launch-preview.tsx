import { Stack } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { CodeBlock } from "@/components/ui/code-block";
import { LabelList } from "@/components/ui/labels";
import { Folded } from "@/components/ui/page";
import { flags, shellCommand } from "@/lib/shell";
import { migrationFlags } from "./migration";

export function launchCommand({
  workload,
  target,
  study,
  volumes,
  params,
  labels,
  repeat,
  migration,
}: Schemas["LaunchIn"]): string {
  const pairs = (values: object = {}) => Object.entries(values).map(([key, value]) => `${key}=${value}`);
  return shellCommand([
    ["pmemdash", "run", workload, "--target", target, "--study", study || "STUDY"],
    ...flags("--volume", pairs(volumes)),
    // The command line reads a file for a value that starts with one @.
    ...flags(
      "--param",
      pairs(params).map((pair) => pair.replace(/^([^=]*)=@/, "$1=@@")),
    ),
    ...flags("--label", pairs(labels)),
    ...migrationFlags(migration),
    ["--repeat", String(repeat ?? 1), "--wait"],
  ]);
}

export function LaunchPreview({ preview, request }: { preview?: Schemas["Preview"]; request: Schemas["LaunchIn"] }) {
  return (
    <Stack>
      {preview && <LabelList labels={preview.labels} />}
      {Object.entries(preview?.files ?? {}).map(([name, text], place) => (
        <Folded key={name} title={`Job file ${name}`} open={place === Object.keys(preview?.files ?? {}).length - 1}>
          <CodeBlock name={name}>{text}</CodeBlock>
        </Folded>
      ))}
      <Folded title="The same from the command line" open>
        <CodeBlock name="the command">{launchCommand(request)}</CodeBlock>
      </Folded>
    </Stack>
  );
}
