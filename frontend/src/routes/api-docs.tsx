import { Anchor, useComputedColorScheme } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import scriptUrl from "swagger-ui-dist/swagger-ui-bundle.js?url";
import styleUrl from "swagger-ui-dist/swagger-ui.css?url";
import { ApiError, csrfHeader } from "@/api/client";
import { Loaded } from "@/components/ui/loaded";
import { Card, Page } from "@/components/ui/page";

const DOCUMENT = "/api/v1/openapi.json";

type SwaggerUi = (options: object) => void;

// Its makers' build is served as it is, which spares the bundler 2 MB.
const loadSwaggerUi = () =>
  new Promise<{ show: SwaggerUi }>((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), {
      src: scriptUrl,
      onload: () => resolve({ show: (window as unknown as { SwaggerUIBundle: SwaggerUi }).SwaggerUIBundle }),
      onerror: () => reject(ApiError.from(0, null)),
    });
    document.head.append(script);
  });

function Browser({ show }: { show: SwaggerUi }) {
  const node = useRef<HTMLDivElement>(null);
  const dark = useComputedColorScheme() === "dark";
  useEffect(() => {
    document.documentElement.classList.toggle("dark-mode", dark);
    return () => document.documentElement.classList.remove("dark-mode");
  }, [dark]);
  useEffect(() => {
    show({
      domNode: node.current,
      url: DOCUMENT,
      docExpansion: "none",
      filter: true,
      showMutatedRequest: false, // its curl line would show the CSRF token
      defaultModelsExpandDepth: -1,
      validatorUrl: null, // else it would send the document's address to a site on the internet
      requestInterceptor: (request: { headers: object }) => ({
        ...request,
        headers: { ...request.headers, ...csrfHeader() },
      }),
    });
  }, [show]);
  return <div ref={node} className="api-browser" />;
}

export default function ApiDocs() {
  const swagger = useQuery({ queryKey: ["swagger-ui"], queryFn: loadSwaggerUi, staleTime: "static" });
  return (
    <Page
      title="API"
      about={
        <>
          Every route of <Anchor href={DOCUMENT}>the OpenAPI document</Anchor>. “Try it out” sends a real request, as
          you.
        </>
      }
    >
      <link rel="stylesheet" href={styleUrl} />
      <Card>
        <Loaded query={swagger}>{({ show }) => <Browser show={show} />}</Loaded>
      </Card>
    </Page>
  );
}
