import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import type { ReactNode } from "react";
import classes from "./studies.module.css";

/** react-markdown blanks an address such as `javascript:`, and what is left is plain text. */
function Link({ href, children }: { href?: string; children?: ReactNode }) {
  return href ? (
    <a href={href} rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );
}

const COMPONENTS: Components = {
  // The page has the first two levels.
  h1: "h3",
  h2: "h4",
  h3: "h5",
  h4: "h6",
  h5: "h6",
  a: ({ href, id, children }) =>
    href?.startsWith("#") ? (
      <a href={href} id={id}>
        {children}
      </a>
    ) : (
      <Link href={href}>{children}</Link>
    ),
  // Loading an image would tell its host who reads the study.
  img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  table: ({ children }) => (
    <div className={classes.table} tabIndex={0} role="group" aria-label="table">
      <table>{children}</table>
    </div>
  ),
};

/** HTML in the text is shown as it was typed. */
export default function Markdown({ children }: { children: string }) {
  return (
    <div className={classes.prose}>
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </div>
  );
}
