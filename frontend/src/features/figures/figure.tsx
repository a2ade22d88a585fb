import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/types";
import { Findings, Message } from "@/components/ui/callout";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { figureDataQuery } from "./queries";

interface Props {
  request: Schemas["FigureRequest"];
  title?: string;
  actions?: ReactNode;
  compact?: boolean;
}

export function Figure({ request, title, actions, compact }: Props) {
  return (
    <Loaded query={useQuery(figureDataQuery(request))}>
      {(data) => (
        <Section title={title ?? data.title} actions={actions}>
          <Message>{data.sentence}</Message>
          {!compact && <Findings findings={data.findings} />}
        </Section>
      )}
    </Loaded>
  );
}
