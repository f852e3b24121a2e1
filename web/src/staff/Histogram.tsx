import { useElementSize } from "@mantine/hooks";
import { scaleBand, scaleLinear } from "@visx/scale";
import { BarRounded } from "@visx/shape";

import classes from "./staff.module.css";

type Bin = { label: string; count: number; standsOut?: boolean };

const height = 168;
const floor = height - 20;

export function Histogram({ title, bins }: { title: string; bins: Bin[] }) {
  const { ref, width } = useElementSize();
  const x = scaleBand({ domain: bins.map(({ label }) => label), range: [0, width], padding: 0.15 });
  const y = scaleLinear({
    domain: [0, Math.max(1, ...bins.map(({ count }) => count))],
    range: [floor, 16],
  });
  const labelEvery = Math.ceil(34 / Math.max(x.step(), 1));
  const inWords = bins
    .filter(({ count }) => count > 0)
    .map(({ label, count }) => `${count} from ${label}`);
  return (
    <div ref={ref}>
      <svg
        width="100%"
        height={height}
        display="block"
        className={classes.chart}
        role="img"
        aria-label={`${title}: ${inWords.join(", ")}`}
      >
        <line x2={width} y1={floor} y2={floor} stroke="var(--line)" />
        {bins.map(({ label, count, standsOut }, index) => (
          <g key={label} transform={`translate(${x(label)})`}>
            {count > 0 && (
              <>
                <BarRounded
                  x={0}
                  y={y(count)}
                  width={x.bandwidth()}
                  height={floor - y(count)}
                  radius={3}
                  top
                  fill={
                    standsOut ? "var(--mantine-color-orange-7)" : "var(--mantine-color-blue-filled)"
                  }
                />
                <text x={x.bandwidth() / 2} y={y(count) - 4}>
                  {count}
                </text>
              </>
            )}
            {index % labelEvery === 0 && (
              <text x={x.bandwidth() / 2} y={height - 4}>
                {label}
              </text>
            )}
          </g>
        ))}
      </svg>
    </div>
  );
}
