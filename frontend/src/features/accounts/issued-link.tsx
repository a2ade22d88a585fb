import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { formatMoment } from "@/lib/time";

export function IssuedLink({ link, expires_at }: { link: string; expires_at: string }) {
  // The server's own idea of its address may be localhost, which is no use to a colleague.
  const { hostname, pathname, hash } = new URL(link, location.origin);
  const shown = ["localhost", "127.0.0.1"].includes(hostname) ? location.origin + pathname + hash : link;
  return (
    <Callout tone="good" title="Copy the link and pass it on. It is not shown again.">
      <CodeBlock name="the link">{shown}</CodeBlock>
      It works once, until {formatMoment(expires_at)}.
    </Callout>
  );
}
