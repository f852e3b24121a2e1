import "katex/dist/katex.css";

import katex from "katex";

/** What KaTeX cannot read is shown as it was typed. */
export default function Equation({ latex, isBlock }: { latex: string; isBlock: boolean }) {
  const draw = (element: HTMLElement | null) => {
    if (!element) return;
    try {
      katex.render(latex, element, { displayMode: isBlock, strict: false, maxSize: 20 });
    } catch {
      element.textContent = latex;
    }
  };
  return <span ref={draw} />;
}
