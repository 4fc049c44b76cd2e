@tool
extends RefCounted
## Turns Godot's collision shapes into triangles. A level's triangles are solid on both sides, so
## their winding does not matter, and a mirrored transform needs no care.

## A point this near to a plane, in metres, lies in it.
const FLAT := 1e-4


## Three corners for each triangle. It is empty for a shape that has no finite surface.
static func faces(shape: Shape3D, sides: int) -> PackedVector3Array:
	var found := PackedVector3Array()
	if shape is BoxShape3D:
		found = _box((shape as BoxShape3D).size)
	elif shape is SphereShape3D:
		found = _capsule((shape as SphereShape3D).radius, 0.0, sides)
	elif shape is CapsuleShape3D:
		var capsule := shape as CapsuleShape3D
		found = _capsule(capsule.radius, capsule.height / 2.0 - capsule.radius, sides)
	elif shape is CylinderShape3D:
		var rim := Vector2((shape as CylinderShape3D).radius, (shape as CylinderShape3D).height / 2)
		found = _lathe([Vector2(0, -rim.y), Vector2(rim.x, -rim.y), rim, Vector2(0, rim.y)], sides)
	elif shape is ConvexPolygonShape3D:
		found = _hull(shape as ConvexPolygonShape3D)
	elif shape is ConcavePolygonShape3D:
		found = (shape as ConcavePolygonShape3D).get_faces()
	elif shape is HeightMapShape3D:
		found = _terrain(shape as HeightMapShape3D)
	return found


static func _box(size: Vector3) -> PackedVector3Array:
	var found := PackedVector3Array()
	var bounds := AABB(-size / 2.0, size)
	# A corner's number has one bit for each axis.
	for axis: int in [1, 2, 4]:
		var across := 2 if axis == 1 else 1
		var along := 7 - axis - across
		for side: int in [0, axis]:
			for corner: int in [0, across, along, across, along, across + along]:
				found.append(bounds.get_endpoint(side + corner))
	return found


static func _capsule(radius: float, half_length: float, sides: int) -> PackedVector3Array:
	var outline: Array[Vector2] = []
	var steps := ceili(sides / 4.0)
	for half in 2:
		for step in steps + 1:
			var angle := (half - 1 + float(step) / steps) * PI / 2.0
			var centre := Vector2(0.0, half_length if half else -half_length)
			outline.append(centre + Vector2.from_angle(angle) * radius)
	return _lathe(outline, sides)


## Turns an outline of radii and heights about the y axis.
static func _lathe(outline: Array[Vector2], sides: int) -> PackedVector3Array:
	var found := PackedVector3Array()
	for side in sides:
		var left := Basis(Vector3.UP, TAU * side / sides)
		var right := Basis(Vector3.UP, TAU * ((side + 1) % sides) / sides)
		for ring in outline.size() - 1:
			var low := Vector3(outline[ring].x, outline[ring].y, 0.0)
			var high := Vector3(outline[ring + 1].x, outline[ring + 1].y, 0.0)
			found.append_array([left * low, right * low, right * high])
			found.append_array([left * low, right * high, left * high])
	return found


## Godot gives a hull's edges but not its faces. Two edges that meet span a face if the whole hull
## lies on one side of them.
static func _hull(shape: ConvexPolygonShape3D) -> PackedVector3Array:
	var found := PackedVector3Array()
	var outline := shape.get_debug_mesh()
	if not outline or outline.get_surface_count() == 0:
		return found
	var ends: PackedVector3Array = outline.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	var neighbours: Dictionary[Vector3, Array] = {}
	for index in ends.size():
		var list: Array = neighbours.get_or_add(ends[index], [])
		list.append(ends[index ^ 1])
	var corners := PackedVector3Array(neighbours.keys())
	var seen: Dictionary[PackedVector3Array, bool] = {}
	for corner in corners:
		for first: Vector3 in neighbours[corner]:
			for second: Vector3 in neighbours[corner]:
				var face := _face_in(Plane(corner, first, second), corners)
				if face.size() >= 3 and not seen.has(face):
					seen[face] = true
					found.append_array(_fan(face, Plane(corner, first, second).normal))
	return found


## The corners that lie in a plane, unless one lies above it.
static func _face_in(plane: Plane, corners: PackedVector3Array) -> PackedVector3Array:
	var face := PackedVector3Array()
	if plane.normal.is_zero_approx():
		return face
	for corner in corners:
		var height := plane.distance_to(corner)
		if height > FLAT:
			return PackedVector3Array()
		if height >= -FLAT:
			face.append(corner)
	return face


static func _fan(face: PackedVector3Array, normal: Vector3) -> PackedVector3Array:
	var centre := Vector3.ZERO
	for corner in face:
		centre += corner / face.size()
	var by_angle: Array[Array] = []
	for corner in face:
		by_angle.append([(face[0] - centre).signed_angle_to(corner - centre, normal), corner])
	by_angle.sort()
	var found := PackedVector3Array()
	for index in range(2, by_angle.size()):
		found.append_array([by_angle[0][1], by_angle[index - 1][1], by_angle[index][1]])
	return found


static func _terrain(shape: HeightMapShape3D) -> PackedVector3Array:
	var found := PackedVector3Array()
	var heights := shape.map_data
	var middle := Vector3(shape.map_width - 1, 0.0, shape.map_depth - 1) / 2.0
	for z in shape.map_depth - 1:
		for x in shape.map_width - 1:
			var cell: Array[Vector3] = []
			for step: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1)]:
				var height := heights[(z + step.y) * shape.map_width + x + step.x]
				cell.append(Vector3(x + step.x, height, z + step.y) - middle)
			for first in 2:
				# A height that is not a number is a hole.
				if (cell[first] + cell[first + 1] + cell[first + 2]).is_finite():
					found.append_array(cell.slice(first, first + 3))
	return found
