// Writes the data of SVG paths.

/** Writes a line through points in pixels. @param {Point[]} points */
export function through(points) {
  return points.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(2)} ${y.toFixed(2)}`).join("");
}

/** Outlines all of the view that is under a line. @param {Camera} camera @param {Point[]} line */
export function under(camera, line) {
  return `${through(line)}V${camera.height + 9}H${line[0][0]}Z`;
}

/** @param {number[]} capsule */
export function capsulePath([ax, ay, bx, by, radius]) {
  const length = Math.hypot(bx - ax, by - ay);
  const [u, v] = length ? [(radius * (ay - by)) / length, (radius * (bx - ax)) / length] : [0, radius];
  const cap = `A${radius} ${radius} 0 0 0`;
  return `M${ax + u} ${ay + v}L${bx + u} ${by + v}${cap} ${bx - u} ${by - v}L${ax - u} ${ay - v}${cap} ${ax + u} ${ay + v}Z`;
}
