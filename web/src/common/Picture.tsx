import { Loader, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import classes from "./common.module.css";

// Not a blob address: opened in a tab, an SVG there would have this app's origin.
function dataAddress(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("The picture could not be read."));
    reader.readAsDataURL(blob);
  });
}

export function Picture(props: { id: unknown[]; alt: string; load: () => Promise<Blob> }) {
  const picture = useQuery({
    queryKey: ["picture", ...props.id],
    queryFn: async () => {
      const image = new Image();
      image.src = await dataAddress(await props.load());
      await image.decode();
      return image.src;
    },
    staleTime: Infinity,
    gcTime: 30_000,
  });
  if (picture.data) return <img src={picture.data} alt={props.alt} className={classes.picture} />;
  if (!picture.error) return <Loader size="xs" role="status" aria-label="Loading" />;
  return (
    <Text span c="dimmed">
      [{props.alt || "A picture"} cannot be shown. {picture.error.message}]
    </Text>
  );
}
