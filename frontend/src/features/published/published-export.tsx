import { Button, Menu, Modal, useComputedColorScheme } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { RefObject } from "react";
import { api, unwrap } from "@/api/client";
import { exportImage, type Words } from "@/components/charts/export";
import { INKS } from "@/components/charts/figure";
import { ErrorCallout } from "@/components/ui/callout";
import { IconDownload } from "@/components/ui/icons";

const FORMATS = ["png", "svg", "csv"] as const;

interface Props {
  figure: string;
  /** The team's study that stands beside it. */
  study?: string;
  words: Words;
  charts: RefObject<HTMLElement | null>;
}

export function PublishedExport({ figure, study, words, charts }: Props) {
  const ink = INKS[useComputedColorScheme("light")];
  const save = useMutation({
    async mutationFn(format: (typeof FORMATS)[number]) {
      const params = { path: { figure }, query: { study } };
      const blob =
        format === "csv"
          ? await unwrap(api.GET("/api/v1/published-figures/{figure}/csv", { params, parseAs: "blob" }))
          : charts.current && (await exportImage(charts.current, words, ink, format));
      if (!blob) return;
      const href = URL.createObjectURL(blob);
      const download = `published-${words.title.toLowerCase().replaceAll(/\W+/g, "-")}.${format}`;
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  });
  return (
    <>
      <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <Button variant="default" size="xs" leftSection={<IconDownload size={14} />} loading={save.isPending}>
            Export
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {FORMATS.map((format) => (
            <Menu.Item key={format} onClick={() => save.mutate(format)}>
              {format.toUpperCase()}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={save.isError} onClose={save.reset} title="The export failed">
        <ErrorCallout error={save.error} />
      </Modal>
    </>
  );
}
