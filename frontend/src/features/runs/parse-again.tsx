import { Button, Checkbox, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, Submit } from "@/components/ui/form";
import { ForMembers } from "@/features/accounts/only";
import { count } from "@/lib/numbers";
import { countRuns, runsQuery } from "./queries";

interface Props {
  study: string | undefined;
  onQueued: (runCount: number) => void;
}

export function ParseAgainButton({ study, onQueued }: Props) {
  const [onlyOutdated, setOnlyOutdated] = useState(false);
  const body = { study, only_outdated: onlyOutdated };
  const parse = useAction(() => unwrap(api.POST("/api/v1/runs/parse", { body })), ["runs"]);
  const [opened, { open, close }] = useDisclosure(false, { onOpen: parse.reset });
  const submit = () =>
    parse.mutate(undefined, {
      onSuccess({ run_count }) {
        onQueued(run_count);
        close();
      },
    });
  return (
    <ForMembers>
      <Button variant="default" onClick={open}>
        Parse again
      </Button>
      <Modal opened={opened} onClose={close} title={study ? "Parse this study again?" : "Parse every run again?"}>
        <Form onSubmit={submit}>
          <Text>
            The raw files of every run in {study ? `“${study}”` : "every study"} are read with today’s parsers, so
            figures may change. Labels, roles, hints and windows that people entered stay.
          </Text>
          <Checkbox
            label="Only runs with a file that an older parser read, or none could"
            checked={onlyOutdated}
            onChange={(event) => setOnlyOutdated(event.target.checked)}
          />
          <ErrorCallout error={parse.error} />
          <Submit loading={parse.isPending}>{study ? "Parse this study" : "Parse all runs"}</Submit>
        </Form>
      </Modal>
    </ForMembers>
  );
}

/** What is left, whoever asked for it. `queued` is the number of runs that this page asked for. */
export function ParseAgainProgress({ study, queued }: { study: string | undefined; queued: number | undefined }) {
  const left = useQuery(runsQuery({ study, parsing_again: true, limit: 50 })).data;
  if (left?.items.length) {
    return (
      <Callout tone="info">
        Parsing again: {countRuns(left)} left. Each keeps its old figures until the new ones are whole.
      </Callout>
    );
  }
  if (!left || queued === undefined) return null;
  return <Callout tone="good">{queued ? `Parsed ${count(queued, "run")} again.` : "No run needed parsing."}</Callout>;
}
