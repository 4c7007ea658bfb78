export interface Vec {
  x: number;
  y: number;
  z: number;
}

/** Copies the components out of an engine's vector. Those that are absent are zero. */
export function vec({ x = 0, y = 0, z = 0 }: Partial<Vec>): Vec {
  return { x, y, z };
}

export function addScaled(a: Vec, b: Vec, scale: number): Vec {
  return { x: a.x + b.x * scale, y: a.y + b.y * scale, z: a.z + b.z * scale };
}

export function scaled(a: Vec, scale: number): Vec {
  return addScaled(vec({}), a, scale);
}

export function cross(a: Vec, b: Vec): Vec {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

export function length({ x, y, z }: Vec): number {
  return Math.hypot(x, y, z);
}

export function unit(a: Vec): Vec {
  return scaled(a, 1 / length(a));
}

export function lerp(a: Vec, b: Vec, share: number): Vec {
  return addScaled(a, addScaled(b, a, -1), share);
}

export function distance(a: Vec, b: Vec): number {
  return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

export function distanceToSegment(point: Vec, from: Vec, to: Vec): number {
  const [along, toward] = [addScaled(to, from, -1), addScaled(point, from, -1)];
  const fraction = dot(along, toward) / (dot(along, along) || 1);
  return distance(point, lerp(from, to, Math.min(Math.max(fraction, 0), 1)));
}

function dot(one: Vec, other: Vec): number {
  return one.x * other.x + one.y * other.y + one.z * other.z;
}
