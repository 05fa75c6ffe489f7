// Counts crossings in a drawing, whoever made it.

/**
 * The points at which edges to different blocks cross. Edges that share a line cross another once.
 * Each edge has its target `to`, and a `line` of points.
 */
export function crossings(edges) {
  const pieces = edges.flatMap(({ to, line }) =>
    line.slice(1).map((end, at) => {
      const [a, b] = line[at][1] <= end[1] ? [line[at], end] : [end, line[at]];
      return { to, a, b };
    }),
  );
  pieces.sort((one, other) => one.a[1] - other.a[1]);
  const points = new Set();
  for (const [index, one] of pieces.entries()) {
    for (let next = index + 1; pieces[next]?.a[1] <= one.b[1]; next++) {
      const other = pieces[next];
      if (one.to === other.to || !parts(one, other) || !parts(other, one)) continue;
      const share = side(other, one.a) / (side(other, one.a) - side(other, one.b));
      points.add(
        `${one.a.map((start, axis) => Math.round(start + share * (one.b[axis] - start)))}`,
      );
    }
  }
  return points.size;
}

const side = ({ a, b }, [x, y]) => (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
/** Whether the line through one piece has the other's ends on different sides. */
const parts = (one, other) => side(one, other.a) * side(one, other.b) < 0;
