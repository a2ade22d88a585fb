import { Button, Group, Loader, NumberInput } from "@mantine/core";
import { useState } from "react";
import { Aside } from "@/components/ui/values";
import type { Span } from "./series-figure";

interface Props {
  span: Span;
  isZoomed: boolean;
  isBusy: boolean;
  onZoom: (span: Span | null) => void;
}

/** The span that the charts show, and the way to zoom without a mouse. */
export function ZoomForm({ span, isZoomed, isBusy, onZoom }: Props) {
  const [typed, setTyped] = useState<{ over: string; ends: (number | string)[] }>();
  const ends = typed?.over === span.join() ? typed.ends : span.map((end) => Number(end.toFixed(3)));
  const [start = NaN, end = NaN] = ends.map((text) => (text === "" ? NaN : Number(text)));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onZoom([start, end]);
      }}
    >
      <Group gap="xs" justify="flex-end">
        {isBusy && <Loader size={14} role="status" aria-label="Loading finer data" />}
        {["From", "To"].map((name, place) => (
          <NumberInput
            key={name}
            aria-label={`${name}, in seconds`}
            leftSection={<Aside>{name}</Aside>}
            leftSectionWidth={name.length * 7 + 16}
            suffix=" s"
            size="xs"
            w={name.length * 7 + 92}
            hideControls
            value={ends[place]}
            onChange={(value) => setTyped({ over: span.join(), ends: ends.with(place, value) })}
          />
        ))}
        <Button type="submit" size="xs" variant="default" disabled={!(start < end)}>
          Zoom
        </Button>
        {isZoomed && (
          <Button size="xs" variant="default" onClick={() => onZoom(null)}>
            Show all
          </Button>
        )}
      </Group>
    </form>
  );
}
