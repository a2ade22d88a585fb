import "@mantine/dropzone/styles.css";
import { Button, Group, Stack, Text } from "@mantine/core";
import { Dropzone, type FileWithPath } from "@mantine/dropzone";
import { useRef } from "react";
import { IconFolder, IconUpload } from "@/components/ui/icons";

interface Props {
  /** Once there are files, it makes room for them. */
  small: boolean;
  disabled: boolean;
  onAdd: (files: FileWithPath[]) => void;
}

export function FilePicker({ small, disabled, onAdd }: Props) {
  const openFiles = useRef<() => void>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const size = small ? "xs" : "sm";
  const buttons = (
    <Group gap="xs" justify="center">
      <Button variant="default" size={size} disabled={disabled} onClick={() => openFiles.current?.()}>
        Choose files
      </Button>
      <Button
        variant="default"
        size={size}
        disabled={disabled}
        leftSection={<IconFolder size={15} />}
        onClick={() => folderInput.current?.click()}
      >
        Choose a folder
      </Button>
    </Group>
  );
  return (
    <>
      <Dropzone
        onDrop={onAdd}
        disabled={disabled}
        openRef={openFiles}
        activateOnClick={false}
        activateOnKeyboard={false}
        enablePointerEvents
        useFsAccessApi={false}
        inputProps={{ "aria-label": "Result files" }}
        bg="var(--page)"
        p="sm"
      >
        {small ? (
          <Group justify="space-between" gap="xs">
            <Text c="dimmed">Drop more here</Text>
            {buttons}
          </Group>
        ) : (
          <Stack align="center" ta="center" gap={6} py={64}>
            <IconUpload size={28} stroke={1.5} color="var(--mantine-color-anchor)" />
            <Text fw={600}>Drop files, folders or archives here</Text>
            <Text c="dimmed" maw={520} mb="sm">
              fio, iostat, perfmon, esxtop, sysbench, HammerDB, memtier, a table of results and more. Each format is
              detected by its content.
            </Text>
            {buttons}
          </Stack>
        )}
      </Dropzone>
      <input
        ref={folderInput}
        type="file"
        hidden
        aria-label="Result folder"
        {...{ webkitdirectory: "" }}
        onChange={({ target }) => {
          onAdd([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
