import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@/components/ui/icons";
import { Aside } from "@/components/ui/values";

const REPORT = { route: "report", name: "Report", about: "One HTML file, to read or print" };
const OTHERS = [
  { route: "numbers.xlsx", name: "Excel workbook", about: "The numbers, for a spreadsheet" },
  { route: "numbers.csv", name: "CSV", about: "The numbers, as one tidy table" },
  { route: "bundle", name: "Bundle", about: "With the raw files, for another instance" },
];

/** Links, so that the browser streams a large bundle to disk and shows its progress. */
export function StudyExport({ study }: { study: { id: string; citation: string | null } }) {
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button variant="default" leftSection={<IconDownload size={16} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {[REPORT, ...(study.citation === null ? OTHERS : [])].map(({ route, name, about }) => (
          <Menu.Item key={route} component="a" href={`/api/v1/studies/${study.id}/${route}`} download>
            {name}
            <Aside>{about}</Aside>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
