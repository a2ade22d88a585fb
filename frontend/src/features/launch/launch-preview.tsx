import { Stack } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { LabelList } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { Folded } from "@/components/ui/page";
import { count } from "@/lib/numbers";
import { flags, shellCommand } from "@/lib/shell";
import { formatDuration } from "@/lib/time";
import { assignments, companyFlags } from "./company-flags";
import { Footprint } from "./footprint";
import { migrationFlags } from "./migration";

/** How long a migration takes is known only afterwards, so its limits are given. */
export function timeEstimate({ expected_s, prepare_s = 0, migration }: Schemas["Preview"], repeat: number): string {
  if (!expected_s) return "Its length is not known beforehand.";
  const load =
    prepare_s >= 1
      ? `About ${formatDuration(expected_s + prepare_s)}, of which roughly ${formatDuration(prepare_s)} go to preparing its data.`
      : `About ${formatDuration(expected_s)}.`;
  if (!migration) return load;
  const moves = migration.count * repeat;
  const most = formatDuration(moves * (migration.deadline_s + migration.recovery_limit_s));
  return `${load} The load goes on until it has recovered from ${count(moves, "migration")}, which may add up to ${most}.`;
}

function launchCommand(request: Schemas["LaunchIn"]): string {
  const { workload, target, study, volumes, params, labels, repeat, migration, queue_timeout_s } = request;
  return shellCommand([
    ["pmemdash", "run", workload, "--target", target, "--study", study || "STUDY"],
    ...flags("--volume", assignments(volumes)),
    ...companyFlags(request),
    // The command line reads a file for a value that starts with one @.
    ...flags(
      "--param",
      assignments(params).map((pair) => pair.replace(/^([^=]*)=@/, "$1=@@")),
    ),
    ...flags("--label", assignments(labels)),
    ...migrationFlags(migration),
    ...flags("--queue-timeout", queue_timeout_s ? [String(queue_timeout_s)] : []),
    ["--repeat", String(repeat ?? 1), "--wait"],
  ]);
}

export function LaunchPreview({ preview, request }: { preview?: Schemas["Preview"]; request: Schemas["LaunchIn"] }) {
  const files = Object.entries(preview?.files ?? {});
  return (
    <Stack>
      {preview?.waiting_for && (
        <Callout tone="info" title="It would wait">
          <span>
            {preview.waiting_for}{" "}
            <TextLink to="/queue" underline="always">
              See the queue
            </TextLink>
          </span>
        </Callout>
      )}
      {preview && <LabelList labels={preview.labels} />}
      {preview?.footprint?.length ? <Footprint items={preview.footprint} /> : null}
      {files.map(([name, text], place) => (
        <Folded
          key={name}
          title={`${request.workload === "fio" ? "Job file" : "File"} ${name}`}
          open={request.workload === "fio" && place === files.length - 1}
        >
          <CodeBlock name={name}>{text}</CodeBlock>
        </Folded>
      ))}
      <Folded title="The same from the command line" open>
        <CodeBlock name="the command">{launchCommand(request)}</CodeBlock>
      </Folded>
    </Stack>
  );
}
