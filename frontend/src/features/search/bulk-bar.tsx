import { Anchor, Button, Group, Paper, Text } from "@mantine/core";
import { useState } from "react";
import { DialogButton } from "@/components/ui/dialog-button";
import { ButtonLink } from "@/components/ui/links";
import { ForMembers } from "@/features/accounts/only";
import { DeleteRuns } from "@/features/bin/delete";
import { count } from "@/lib/numbers";
import { MoveForm, RelabelForm } from "./bulk-forms";
import classes from "./search.module.css";
import type { Filter } from "./view";

interface Props {
  ticked: string[];
  filter: Filter;
  /** How many runs the filter finds. */
  matching: number | undefined;
  /** With what was done to them, if anything. */
  onUntick: (said?: string) => void;
}

export function BulkBar({ ticked, filter, matching = 0, onUntick }: Props) {
  const [all, setAll] = useState(false);
  const selection = all ? { filter } : { runs: ticked };
  const runs = count(all ? matching : ticked.length, "run");
  return (
    <Paper component="section" aria-label="Selected runs" className={classes.bar} withBorder shadow="md" p="xs" pl="md">
      <Group gap="xs" justify="space-between">
        <Group gap="sm">
          <Text fw={600}>{all ? `All ${runs} that match` : `${runs} ticked`}</Text>
          <ForMembers>
            {(all || matching > ticked.length) && (
              <Anchor component="button" onClick={() => setAll(!all)}>
                {all ? "Only those ticked" : `Select all ${matching.toLocaleString("en-US")} that match`}
              </Anchor>
            )}
          </ForMembers>
        </Group>
        <Group gap="xs">
          <Button variant="default" onClick={() => onUntick()}>
            Untick all
          </Button>
          <ForMembers>
            <DialogButton label="Relabel" title={`Relabel ${runs}`}>
              {() => <RelabelForm selection={selection} onDone={onUntick} />}
            </DialogButton>
            <DialogButton label="Move" title={`Move ${runs}`}>
              {() => <MoveForm selection={selection} onDone={onUntick} />}
            </DialogButton>
          </ForMembers>
          {!all && <DeleteRuns runs={ticked} onDeleted={() => onUntick(`Put ${runs} in the bin.`)} />}
          {!all && (
            <ButtonLink to="/compare" search={{ runs: ticked }}>
              Compare {runs}
            </ButtonLink>
          )}
        </Group>
      </Group>
    </Paper>
  );
}
