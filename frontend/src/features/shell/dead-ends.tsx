import { Button } from "@mantine/core";
import type { ErrorComponentProps } from "@tanstack/react-router";
import { ButtonLink } from "@/components/ui/links";
import { Empty, Page } from "@/components/ui/page";

export function NotFound() {
  return (
    <Page title="Page not found">
      <Empty title="There is no page at this address" actions={<ButtonLink to="/">Go to the home page</ButtonLink>} />
    </Page>
  );
}

export function Crashed({ error }: ErrorComponentProps) {
  return (
    <Empty
      title="This page could not be shown"
      about={error instanceof Error && error.message}
      actions={<Button onClick={() => location.reload()}>Reload</Button>}
    />
  );
}
