// The overlay's marks for a track at a moment from 0 to 1. Python has given every pose, and its time.

const between = (from, to, share) => from + share * (to - from);

function poseAt(times, poses, moment) {
  const next = times.findIndex((time) => time > moment);
  if (next <= 0) return poses.at(next);
  const share = (moment - times[next - 1]) / (times[next] - times[next - 1]);
  return poses[next].map((to, i) => to.map((end, axis) => between(poses[next - 1][i][axis], end, share)));
}

// A square is one on the screen, whatever the axes. It opens towards the middle, and stops at the edge.
function farCorner([foot, head], { toUnit, toPixel, toData }) {
  const [[x, from], [, to], [left], [right]] = [toUnit(foot), toUnit(head), [0, 0], [1, 0]].map(toPixel);
  const side = Math.abs(to - from);
  const far = x < between(left, right, 0.5) ? Math.min(x + side, right) : Math.max(x - side, left);
  return [toData([far, to])[0], head[1]];
}

function withinAxes(point, { toUnit, toPixel, toData }) {
  return toData(toPixel(toUnit(point).map((unit) => Math.max(0, Math.min(unit, 1)))));
}

export function marksAt({ shape, times, poses, shades, opacities, vanishes, ...style }, moment, projection) {
  const look = { ...style, isUntabled: true }; // the figure beneath has the numbers
  if (opacities && poses.length) [[look.opacity]] = poseAt(times[0], opacities.map((each) => [[each]]), moment);
  const now = poses.map((own, i) => (vanishes && moment >= times[i].at(-1) ? [] : poseAt(times[i], own, moment)));
  if (shape !== "square" && shape !== "box") return [{ ...look, shape, points: now.flat() }];
  return now.flatMap((pose, i) => {
    if (!pose.length) return [];
    const corners = [pose[0], shape === "square" ? farCorner(pose, projection) : pose[1]];
    const [[x0, y0], [x1, y1]] = corners.map((corner) => withinAxes(corner, projection));
    const points = [[x0, y0], [x0, y1], [x1, y1], [x1, y0], [x0, y0]];
    return { ...look, name: shape, shape: "line", points, fill: shades[i] };
  });
}
