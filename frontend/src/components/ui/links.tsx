import { Anchor, type AnchorProps, Button, type ButtonProps, Text } from "@mantine/core";
import { createLink } from "@tanstack/react-router";
import type { ComponentProps } from "react";
import { useOnPaper } from "./paper";

type Native = Omit<ComponentProps<"a">, "style" | "color">;

const PageLink = createLink((props: AnchorProps & Native) => <Anchor inherit {...props} />);

/** In a report, which has no pages to go to, it is plain text. */
export const TextLink = function TextLink(props: AnchorProps & Native & { to: string }) {
  const { children, fw, style } = props;
  return useOnPaper() ? <Text span inherit {...{ children, fw, style }} /> : <PageLink {...props} />;
} as typeof PageLink;

export const ButtonLink = createLink((props: ButtonProps & Native) => <Button component="a" {...props} />);
