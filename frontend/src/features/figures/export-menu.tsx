import { Button, Menu, Modal, useComputedColorScheme } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { type RefObject, useState } from "react";
import { exportImage, type Words } from "@/components/charts/export";
import { INKS } from "@/components/charts/figure";
import { ErrorCallout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { IconCheck, IconCopy, IconDownload } from "@/components/ui/icons";
import { Aside } from "@/components/ui/values";
import { download } from "@/lib/download";

const FORMATS = { png: "for slides", svg: "for print", csv: "the numbers" };
type Format = keyof typeof FORMATS;

interface Props {
  fetchCsv: () => Promise<Blob>;
  words: Words;
  charts: RefObject<HTMLElement | null>;
  disabled?: boolean;
}

export function ExportMenu({ fetchCsv, words, charts, disabled }: Props) {
  const ink = INKS[useComputedColorScheme("light")];
  const save = useMutation({
    async mutationFn(format: Format) {
      const blob =
        format === "csv" ? await fetchCsv() : charts.current && (await exportImage(charts.current, words, ink, format));
      if (blob) download(blob, words.title, format);
    },
  });
  return (
    <>
      <Menu position="bottom-end" width={190} shadow="md" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <Button
            variant="default"
            size="xs"
            leftSection={<IconDownload size={14} />}
            loading={save.isPending}
            disabled={disabled}
          >
            Export
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {(Object.keys(FORMATS) as Format[]).map((format) => (
            <Menu.Item key={format} onClick={() => save.mutate(format)} rightSection={<Aside>{FORMATS[format]}</Aside>}>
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

export function CopyLink({ link }: { link: string }) {
  const clipboard = useClipboard();
  const [asked, setAsked] = useState(false);
  const Icon = clipboard.copied ? IconCheck : IconCopy;
  function copy() {
    setAsked(true);
    clipboard.copy(link);
  }
  return (
    <>
      <Button variant="default" size="xs" leftSection={<Icon size={14} />} onClick={copy}>
        {clipboard.copied ? "Copied" : "Copy link"}
      </Button>
      {/* Over plain HTTP a page has no clipboard. */}
      <Modal
        opened={asked && clipboard.error !== null}
        onClose={() => setAsked(false)}
        title="Link to this figure"
        size="lg"
      >
        <CodeBlock name="the link">{link}</CodeBlock>
      </Modal>
    </>
  );
}
