@tool
extends RefCounted
## Gathers a scene's static collision, spawn points and volumes, and writes them as TOML.

const Shapes := preload("shape_faces.gd")
## Lengths are rounded to 0.1 mm, as `rollgas import` rounds them.
const STEPS_PER_METRE := 10000.0
const MAX_METRES := 10000.0

var _round_sides: int
var _mask: int
var _tags: Dictionary[String, bool] = {}
var _vertices: Dictionary[Vector3i, int] = {}
## The triangles of each mesh, by the TOML of its `surface` and `open_tag`.
var _meshes: Dictionary[String, Array] = {}
var _walls := PackedStringArray()
var _spawn_points := PackedStringArray()
var _volumes := PackedStringArray()
var _spawn_name := RegEx.create_from_string(r"(?i)^spawn(?:point)?(?:[ _-]+(\D.*?))?[ _-]*\d*$")


func _init(round_sides: int, mask: int) -> void:
	_round_sides = round_sides
	_mask = mask


func add_tree(node: Node) -> void:
	if node is AnimatableBody3D:
		_leave_out(node, "a level does not move")
	elif node is StaticBody3D:
		_add_body(node as StaticBody3D)
	elif node is Area3D and node.has_meta(&"rollgas_volume"):
		_add_body(node as Area3D)
	elif node is CSGShape3D:
		_add_csg(node as CSGShape3D)
	elif node is GridMap:
		_add_grid(node as GridMap)
	elif node is Marker3D:
		_add_marker(node as Marker3D)
	for child in node.get_children():
		add_tree(child)


func to_toml(level_name: String) -> String:
	var table := "levels." + JSON.stringify(level_name)
	var lines := PackedStringArray()
	if not _tags.is_empty():
		lines.append("tags = [%s]" % ", ".join(PackedStringArray(_tags.keys())))
	lines.append("\n[%s]" % table)
	var lists := {"spawn_points": _spawn_points, "volumes": _volumes, "walls": _walls}
	for key: String in lists:
		var items: PackedStringArray = lists[key]
		if not items.is_empty():
			lines.append("%s = [\n  { %s },\n]" % [key, " },\n  { ".join(items)])
	if not _meshes.is_empty():
		lines.append('vertices = """')
		for vertex in _vertices:
			lines.append(" ".join(_numbers(vertex)))
		lines.append('"""')
	for keys in _meshes:
		lines.append("\n[[%s.meshes]]" % table)
		lines.append_array(keys.split("\n", false))
		lines.append('triangles = """\n%s\n"""' % "\n".join(PackedStringArray(_meshes[keys])))
	return "\n".join(lines) + "\n"


func _add_body(body: CollisionObject3D) -> void:
	if body is StaticBody3D and not body.collision_layer & _mask:
		return
	for id in body.get_shape_owners():
		if body.is_shape_owner_disabled(id):
			continue
		# A shape's own node knows of a move before its body does.
		var holder := body.shape_owner_get_owner(id) as Node3D
		for index in body.shape_owner_get_shape_count(id):
			var shape := body.shape_owner_get_shape(id, index)
			if body is Area3D:
				_add_volume(holder, shape, str(body.get_meta(&"rollgas_volume")))
			else:
				_add_solid(holder, shape, holder.global_transform)


func _add_csg(csg: CSGShape3D) -> void:
	if csg.is_root_shape() and csg.use_collision and csg.collision_layer & _mask:
		var shape := csg.bake_collision_shape()
		if shape and not shape.get_faces().is_empty():
			_add_solid(csg, shape, csg.global_transform)
		else:
			_leave_out(csg, "it has no faces yet")


func _add_grid(grid: GridMap) -> void:
	if not grid.mesh_library or not grid.collision_layer & _mask:
		return
	var cells := grid.get_used_cells()
	cells.sort()
	for cell in cells:
		var turn := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var place := grid.global_transform * Transform3D(turn, grid.map_to_local(cell))
		var shapes := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[index]
			var offset: Transform3D = shapes[index + 1]
			_add_solid(grid, shape, place * offset)


func _add_solid(node: Node, shape: Shape3D, place: Transform3D) -> void:
	var faces := place * Shapes.faces(shape, _round_sides)
	if faces.is_empty():
		_leave_out(node, "its %s has no faces" % shape.get_class())
		return
	var bounds := AABB(faces[0], Vector3.ZERO)
	for corner in faces:
		bounds = bounds.expand(corner)
	if not AABB(-Vector3.ONE * MAX_METRES, Vector3.ONE * 2.0 * MAX_METRES).encloses(bounds):
		_leave_out(node, "it reaches over %d m from the origin" % MAX_METRES)
		return
	var keys := _tag_keys(node)
	var ends: Array[Vector3i] = [_to_steps(bounds.position), _to_steps(bounds.end)]
	var low := ends[0].min(ends[1])
	var high := ends[0].max(ends[1])
	# A wall is solid inside too, and costs less than twelve triangles.
	var is_thick := low.x < high.x and low.y < high.y and low.z < high.z
	if shape is BoxShape3D and is_thick and _is_on_axes(place.basis):
		keys.insert(0, "min = %s, max = %s" % [_list(low), _list(high)])
		_walls.append(", ".join(keys))
		return
	var triangles: Array = _meshes.get_or_add("\n".join(keys), [])
	for first in range(0, faces.size() - 2, 3):
		var corners: Array[int] = []
		for corner in faces.slice(first, first + 3):
			corners.append(_vertices.get_or_add(_to_steps(corner), _vertices.size()))
		if corners[0] != corners[1] and corners[1] != corners[2] and corners[2] != corners[0]:
			triangles.append("%d %d %d" % corners)


func _add_volume(node: Node3D, shape: Shape3D, volume: String) -> void:
	var box := shape as BoxShape3D
	var axes := node.global_basis
	if not box or not is_equal_approx(absf(axes.y.normalized().y), 1.0):
		_leave_out(node, "a volume must be an upright box")
		return
	var size := _to_steps(box.size * axes.get_scale()).abs()
	var keys := PackedStringArray()
	keys.append("centre = " + _list(_to_steps(node.global_position)))
	keys.append("size = %s, facing = %s" % [_list(size), _heading(axes.x)])
	keys.append("tag = " + _declare("Volume." + volume))
	keys.append("enter_event = " + _declare("Event.Enter." + volume))
	keys.append("leave_event = " + _declare("Event.Leave." + volume))
	_volumes.append(", ".join(keys))


func _add_marker(marker: Marker3D) -> void:
	var found := _spawn_name.search(marker.name)
	if not found:
		return
	var keys := PackedStringArray()
	if found.get_string(1):
		keys.append("name = " + JSON.stringify(found.get_string(1)))
	keys.append("position = " + _list(_to_steps(marker.global_position)))
	keys.append("facing = " + _heading(marker.global_basis.x))
	_spawn_points.append(", ".join(keys))


## The tags that a node, or else its nearest ancestor, gives as metadata.
func _tag_keys(node: Node) -> PackedStringArray:
	var keys := PackedStringArray()
	for key: String in ["surface", "open_tag"]:
		var holder := node
		while holder and not holder.has_meta("rollgas_" + key):
			holder = holder.get_parent()
		if holder:
			keys.append("%s = %s" % [key, _declare(str(holder.get_meta("rollgas_" + key)))])
	return keys


func _declare(tag: String) -> String:
	_tags[JSON.stringify(tag)] = true
	return JSON.stringify(tag)


func _leave_out(node: Node, why: String) -> void:
	push_warning("rollgas: `%s` is left out of the level: %s" % [node.name, why])


static func _is_on_axes(axes: Basis) -> bool:
	for axis: Vector3 in [axes.x, axes.y, axes.z]:
		var parts := axis.abs()
		if parts.x + parts.y + parts.z > parts[parts.max_axis_index()] * (1.0 + 1e-6):
			return false
	return true


## Rounds a point, and turns Godot's right-handed axes into the rules' left-handed ones.
static func _to_steps(point: Vector3) -> Vector3i:
	var scale := STEPS_PER_METRE
	return Vector3i(roundi(point.x * scale), roundi(point.y * scale), roundi(-point.z * scale))


static func _heading(forward: Vector3) -> String:
	var hundredths := posmod(roundi(rad_to_deg(atan2(-forward.z, forward.x)) * 100.0), 36000)
	return String.num(hundredths / 100.0, 2).trim_suffix(".0")


static func _numbers(steps: Vector3i) -> PackedStringArray:
	var numbers := PackedStringArray()
	for axis in 3:
		numbers.append(String.num(steps[axis] / STEPS_PER_METRE, 4).trim_suffix(".0"))
	return numbers


static func _list(steps: Vector3i) -> String:
	return "[%s]" % ", ".join(_numbers(steps))
