"""Compares an imported blade with the clips that it came from: MODEL.glb NODE RULES.toml.

It shares nothing with the importer, and takes other routes. Points are turned by quaternion
products, with no matrices. Slerp is a power of a quaternion. The blade's ends come from the bounds
that the file states, and the actor's axes from the manual's rule for world axes.
"""

import json
import math
import struct
import sys
import tomllib
from pathlib import Path
from typing import Any

Numbers = tuple[float, ...]
Keys = tuple[list[float], list[Numbers], str]
Channels = dict[tuple[int, str], Keys]

TICK_RATE = 60
TOLERANCE = 0.01
AT_REST = {"scale": (1, 1, 1), "rotation": (0, 0, 0, 1), "translation": (0, 0, 0)}


def product(p: Numbers, q: Numbers) -> Numbers:
    (a, b, c, d), (x, y, z, w) = p, q
    return (
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    )


def inverse(q: Numbers) -> Numbers:
    square = sum(it * it for it in q)
    return (-q[0] / square, -q[1] / square, -q[2] / square, q[3] / square)


def slerp(start: Numbers, end: Numbers, fraction: float) -> Numbers:
    *axis, w = product(inverse(start), end)
    size = math.hypot(*axis)
    if size == 0:
        return start
    angle = math.atan2(size, abs(w)) * fraction * math.copysign(1, w)
    return product(start, (*(it / size * math.sin(angle) for it in axis), math.cos(angle)))


def value_at(keys: Keys, time: float) -> Numbers:
    times, values, interpolation = keys
    if interpolation not in ("STEP", "LINEAR"):
        raise ValueError(f"this check does not evaluate {interpolation}")
    # A key's time is a single, and may lie just after the frame that it is meant for.
    reached = sum(it <= time + 1e-6 for it in times)
    before = values[max(reached - 1, 0)]
    if reached in (0, len(times)) or interpolation == "STEP":
        return before
    fraction = (time - times[reached - 1]) / (times[reached] - times[reached - 1])
    if len(before) == 4:
        return slerp(before, values[reached], fraction)
    return tuple(a + (b - a) * fraction for a, b in zip(before, values[reached], strict=True))


class Model:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.json: dict[str, Any] = json.loads(data[20 : 20 + size])
        self.buffer = data[28 + size :]
        self.nodes: list[dict[str, Any]] = self.json["nodes"]
        self.parents = {
            child: parent
            for parent, node in enumerate(self.nodes)
            for child in node.get("children", [])
        }

    def floats(self, index: int) -> list[Numbers]:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        stride = view.get("byteStride", 4 * width)
        return [
            struct.unpack_from(f"<{width}f", self.buffer, start + it * stride)
            for it in range(accessor["count"])
        ]

    def channels(self, clip: dict[str, Any]) -> Channels:
        found = {}
        for channel in clip["channels"]:
            sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
            times = [time for (time,) in self.floats(sampler["input"])]
            keys = (times, self.floats(sampler["output"]), sampler.get("interpolation", "LINEAR"))
            found[target["node"], target["path"]] = keys
        return found

    def blade(self, node: int) -> list[Numbers]:
        """The hilt and the tip, in the node's space."""
        (primitive,) = self.json["meshes"][self.nodes[node]["mesh"]]["primitives"]
        bounds = self.json["accessors"][primitive["attributes"]["POSITION"]]
        spans = list(zip(bounds["min"], bounds["max"], strict=True))
        longest = max(spans, key=lambda it: it[1] - it[0])
        return [
            tuple(end if span is longest else sum(span) / 2 for span in spans)
            for end in sorted(longest, key=abs)
        ]

    def place(self, channels: Channels, time: float, node: int, point: Numbers) -> Numbers:
        """Where a point of a node is, in the model's space."""
        scale, rotation, translation = (
            value_at(channels[node, path], time)
            if (node, path) in channels
            else self.nodes[node].get(path, default)
            for path, default in AT_REST.items()
        )
        scaled = (*(a * b for a, b in zip(point, scale, strict=True)), 0)
        turned = product(product(rotation, scaled), inverse(rotation))[:3]
        moved = tuple(a + b for a, b in zip(turned, translation, strict=True))
        if node not in self.parents:
            return moved
        return self.place(channels, time, self.parents[node], moved)


def in_model_space(point: list[float], travel: Numbers) -> Numbers:
    """A model faces its +z, which is the world's -z: a heading of 270 degrees."""
    forward, up, sideways = (a + b for a, b in zip(point, travel, strict=True))
    sin, cos = math.sin(math.radians(270)), math.cos(math.radians(270))
    return (forward * cos - sideways * sin, up, -(forward * sin + sideways * cos))


def errors(model: Model, clip: dict[str, Any], name: str, section: dict[str, Any]) -> list[float]:
    """For each frame, how far off the root or an end of the blade is, in metres."""
    names = [it["name"] for it in model.nodes]
    node, root = names.index(name), names.index("root")
    channels, ends = model.channels(clip), model.blade(node)
    seconds = max(times[-1] for times, _, _ in channels.values())
    length = max(1, math.ceil(round(seconds * TICK_RATE, 2)))
    if section["length"] != length:
        sys.exit(f"FAILED: {clip['name']} lasts {length} frames, not {section['length']}")
    (motion,) = section.get("root_motion", [{"track": [[0, 0, 0]] * length}])
    start = list(model.place(channels, 0, root, (0, 0, 0)))[::-1]
    travel: Numbers = (0, 0, 0)
    found = []
    frames = zip(range(1, length + 1), motion["track"], section["bones"][name], strict=True)
    for frame, step, segment in frames:
        time = min(frame / TICK_RATE, seconds)
        travel = tuple(a + b for a, b in zip(travel, step, strict=True))
        points = [
            (root, (0, 0, 0), start),
            (node, ends[0], segment[0]),
            (node, ends[1], segment[1]),
        ]
        distances = (
            math.dist(model.place(channels, time, owner, point), in_model_space(imported, travel))
            for owner, point, imported in points
        )
        found.append(max(distances))
    return found


def main() -> None:
    model_path, name, rules_path = sys.argv[1:]
    model = Model(Path(model_path))
    timelines = tomllib.loads(Path(rules_path).read_text())["timelines"]
    found = [
        (error, clip["name"], frame)
        for clip in model.json["animations"]
        for frame, error in enumerate(
            errors(model, clip, name, timelines[clip["name"]]["sections"][0]), start=1
        )
    ]
    worst, clip_name, frame = max(found)
    print(f"{len(found)} frames: at worst {worst * 1000:.3f} mm, on frame {frame} of {clip_name}")
    if not all(error <= TOLERANCE for error, _, _ in found):
        sys.exit("FAILED: that is more than 1 cm")


if __name__ == "__main__":
    main()
