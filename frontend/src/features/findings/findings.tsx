import { Anchor, Box, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Callout, Message } from "@/components/ui/callout";
import { useOnPaper } from "@/components/ui/paper";
import { Age } from "@/components/ui/values";
import { Acknowledge, type Subject, Withdraw } from "./acknowledge";
import classes from "./findings.module.css";
import { distinct, type Finding, warningLines, warningsIn } from "./words";

interface Props {
  findings: Finding[];
  /** With one, warnings can be acknowledged. */
  subject?: Subject;
  /** Explanations stay closed, as on a page where many figures have the same warning. */
  folded?: boolean;
}

// Beyond these, findings would push the answer off the screen.
const MOST_EXPLAINED = 2;
const MOST_SHOWN = 5;

function Evidence({ finding, subject }: { finding: Finding; subject?: Subject }) {
  const { code, message, severity, acknowledged } = finding;
  const onPaper = useOnPaper();
  return (
    <Group align="flex-start" gap="4px 12px">
      <Box flex="1 1 16rem" miw={0}>
        <Message>{message}</Message> <code className={classes.code}>{code}</code>
        {acknowledged && (
          <div>
            <b>Acknowledged</b> by {acknowledged.by}, <Age of={acknowledged.at} />: {acknowledged.reason}
          </div>
        )}
      </Box>
      {onPaper ? null : acknowledged ? (
        <Withdraw id={acknowledged.id} code={code} />
      ) : (
        subject && severity === "warning" && <Acknowledge finding={finding} subject={subject} />
      )}
    </Group>
  );
}

function Explanation({ finding: { why, advice }, open }: { finding: Finding; open: boolean }) {
  const parts = Object.entries({ "Why it matters": why, "What to do": advice }).flatMap(([name, text]) =>
    text ? [{ name, text }] : [],
  );
  const lines = parts.map(({ name, text }) => (
    <Text key={name} c="dimmed">
      <Text span inherit fw={600}>
        {name}:
      </Text>{" "}
      <Message>{text}</Message>
    </Text>
  ));
  if (open || !lines.length) return lines;
  return (
    <details>
      <summary>{why && advice ? "Why it matters, and what to do" : parts[0]?.name}</summary>
      {lines}
    </details>
  );
}

const isOpen = (finding: Finding) => finding.severity !== "info" && !finding.acknowledged;
const kindOf = ({ code, why, advice }: Finding) => JSON.stringify([code, why, advice]);

/** Findings of one severity. Those of a kind share one explanation, and no kind is crowded out by another's repeats. */
function OfSeverity({ findings, subject, folded, severity }: Props & { severity: Finding["severity"] }) {
  const [whole, { toggle }] = useDisclosure();
  const onPaper = useOnPaper();
  const kinds = new Map<string, Finding[]>();
  for (const one of findings.toSorted((a, b) => Number(isOpen(b)) - Number(isOpen(a)))) {
    kinds.set(kindOf(one), [...(kinds.get(kindOf(one)) ?? []), one]);
  }
  const isLong = !onPaper && findings.length > MOST_SHOWN;
  const each = Math.max(Math.floor(MOST_SHOWN / kinds.size), 1);
  const brief = [...kinds].slice(0, MOST_SHOWN).map(([kind, all]) => [kind, all.slice(0, each)] as const);
  const more = findings.length - brief.flatMap(([, some]) => some).length;
  return (
    <Callout tone={findings.some(isOpen) ? (severity ?? "warning") : "info"}>
      <ul className={classes.list}>
        {(isLong && !whole ? brief : [...kinds]).map(([kind, some]) => (
          <Stack component="li" key={kind} gap={4}>
            {some.map((one) => (
              <Evidence key={one.message} finding={one} subject={subject} />
            ))}
            {some[0] && (
              <Explanation
                finding={some[0]}
                open={onPaper || (!folded && isOpen(some[0]) && kinds.size <= MOST_EXPLAINED)}
              />
            )}
          </Stack>
        ))}
      </ul>
      {isLong && (
        <Anchor component="button" type="button" w="fit-content" aria-expanded={whole} onClick={toggle}>
          {whole ? "Show fewer" : `Show ${more} more`}
        </Anchor>
      )}
    </Callout>
  );
}

/** Only the warnings, a line each. For a report, which explains them in one place. */
export function WarningLines({ findings }: Pick<Props, "findings">) {
  const warnings = warningsIn(findings);
  return (
    warnings.length > 0 && (
      <Callout tone={warnings.some(isOpen) ? "warning" : "info"}>
        {warningLines(warnings).map((line) => (
          <Text key={line} size="xs">
            <Message>{line}</Message>
          </Text>
        ))}
      </Callout>
    )
  );
}

/** A callout for each severity, the gravest first. */
export function Findings({ findings, ...rest }: Props) {
  return (["error", "warning", "info"] as const).map((severity) => {
    const own = distinct(findings.filter((one) => one.severity === severity));
    return own.length > 0 && <OfSeverity key={severity} severity={severity} findings={own} {...rest} />;
  });
}
