/** The entry of an exported report. The server puts its data into the same file. */
import "@mantine/core/styles.css";
import "./styles.css";
import "./features/reports/report.css";
import { MantineProvider } from "@mantine/core";
import { onlineManager, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { OnPaper } from "./components/ui/paper";
import { Report } from "./features/reports/report";
import { cssVariables, theme } from "./theme";

// No query of a shared component may start, whatever the browser says of its network.
onlineManager.setEventListener(() => undefined);
onlineManager.setOnline(false);

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider theme={theme} cssVariablesResolver={cssVariables} forceColorScheme="light">
    <QueryClientProvider client={new QueryClient()}>
      <OnPaper value>
        <Report report={JSON.parse(document.getElementById("report")?.textContent ?? "")} />
      </OnPaper>
    </QueryClientProvider>
  </MantineProvider>,
);
