import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const FONT = '"Inter Variable", system-ui, sans-serif';

export const theme = createTheme({
  fontFamily: FONT,
  primaryColor: "indigo",
  primaryShade: 7,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontSizes: { xs: "0.75rem", sm: "0.875rem", md: "0.875rem", lg: "1rem", xl: "1.25rem" },
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "0.9375rem" }, h3: { fontSize: "0.875rem" } },
  },
  colors: {
    dark: [
      "#e4e6eb",
      "#c0c4cd",
      "#9ba1ae",
      "#6f7684",
      "#30343e",
      "#272a33",
      "#1e2128",
      "#16181d",
      "#101115",
      "#0a0b0d",
    ],
  },
  components: {
    InputWrapper: { defaultProps: { inputWrapperOrder: ["label", "input", "error", "description"] } },
    Checkbox: { defaultProps: { radius: "sm" } },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Drawer: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
  },
});

// Mantine's own dimmed, placeholder and error colours fall short of WCAG's contrast.
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-text": "#1a1d24",
    "--mantine-color-dimmed": "#5d6472",
    "--mantine-color-placeholder": "#6d7482",
    "--mantine-color-error": "#c92a2a",
    "--mantine-color-anchor": "#3b5bdb",
    "--page": "#f8f9fb",
    "--line": "#e5e7ec",
    "--wash": "#f2f3f6",
    "--good": "#237a3b",
    "--warning": "#a15c00",
  },
  dark: {
    "--mantine-color-dimmed": "#9ba1ae",
    "--mantine-color-placeholder": "#8d94a1",
    "--mantine-color-error": "#ff8787",
    "--mantine-color-anchor": "#91a7ff",
    "--page": "#101115",
    "--line": "#272a33",
    "--wash": "#20232b",
    "--good": "#5fd07a",
    "--warning": "#fcc419",
  },
});
