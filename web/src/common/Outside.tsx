import type { ReactNode } from "react";

/** A link to another site. An address of any other kind gives plain text. */
export function Outside({ href, children }: { href?: string | null; children: ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
