import { type RefCallback, useCallback, useState } from "react";

/** Whether the element has come near the screen. It then stays true. */
export function useIsNear<Target extends Element>(): [RefCallback<Target>, boolean] {
  const [isNear, setNear] = useState(false);
  const ref = useCallback((element: Target) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((each) => each.isIntersecting) && setNear(true),
      { rootMargin: "400px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, isNear];
}
