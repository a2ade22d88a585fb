import { Button, Group, Stack, Text } from "@mantine/core";
import { hashKey, useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { IconPlus } from "@/components/ui/icons";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Section } from "@/components/ui/page";
import { ForMembers } from "@/features/accounts/only";
import { specToSearch } from "@/features/compare/view";
import { FigureFrame } from "./figure-frame";
import { MAX_TITLE, type SavedFigure, type Study, suggestionsQuery, useNewFigure } from "./queries";

function Offer({ study, title, spec, drawn }: Schemas["Suggested"] & { study: Study; drawn: boolean }) {
  const keep = useNewFigure();
  const actions = (
    <>
      <ButtonLink
        to="/compare"
        search={{ study: study.name, ...specToSearch(spec) }}
        variant="default"
        size="compact-xs"
      >
        {drawn ? "Adjust" : "View"}
      </ButtonLink>
      <ForMembers>
        <Button
          size="compact-xs"
          variant={drawn ? "filled" : "default"}
          aria-label={`Keep ${title}`}
          leftSection={<IconPlus size={13} />}
          loading={keep.isPending}
          onClick={() => keep.mutate({ study: study.id, title: title.slice(0, MAX_TITLE), spec })}
        >
          Keep
        </Button>
      </ForMembers>
    </>
  );
  const problem = <ErrorCallout error={keep.error} />;
  return drawn ? (
    <FigureFrame
      heading="Suggested from the runs"
      title={title}
      request={{ ...spec, study: study.id }}
      actions={actions}
      problem={problem}
    />
  ) : (
    <>
      <Group justify="space-between" wrap="nowrap">
        <Text>{title}</Text>
        <Group gap={4} wrap="nowrap" flex="none">
          {actions}
        </Group>
      </Group>
      {problem}
    </>
  );
}

/** The figures that a study's runs can fill and that it has not kept: drawn, or as a list. */
export function Suggestions({ study, kept, drawn }: { study: Study; kept: SavedFigure[]; drawn: boolean }) {
  const keptSpecs = new Set(kept.map(({ spec }) => hashKey([spec])));
  return (
    <Loaded query={useQuery(suggestionsQuery(study.id))}>
      {(suggested) => {
        const offers = suggested
          .filter(({ spec }) => !keptSpecs.has(hashKey([spec])))
          .map((one) => <Offer key={hashKey([one.spec])} {...one} study={study} drawn={drawn} />);
        if (offers.length && !drawn) {
          return (
            <Section title="More figures" about="These runs can also show:">
              <Stack gap="xs">{offers}</Stack>
            </Section>
          );
        }
        if (offers.length || kept.length) return offers;
        return (
          <Card>
            <Empty
              title="No figure to suggest yet"
              about="A figure compares runs that differ in a label, such as storage or platform. Add the other side, or label the runs."
            />
          </Card>
        );
      }}
    </Loaded>
  );
}
