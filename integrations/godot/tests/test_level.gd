extends "suite.gd"
## Godot's own physics is the reference for where each shape is.

const RULES := 'combat.level = "Arena"\ngame.player = "Hero"\nactors.Hero.body.speed = 6\n'

var _level := RollgasLevel.new()


func _ready() -> void:
	_level.round_sides = 64
	_level.position = Vector3(3, 1, -2)
	add_child(_level)


func test_each_shape_is_where_godots_physics_has_it() -> void:
	var turned := Basis.from_euler(Vector3(0.4, 0.9, -0.3))
	var mirror := Basis.from_scale(Vector3(-1, 1, 1))
	var bases: Array[Basis] = [
		Basis.IDENTITY, Basis(Vector3.UP, PI / 2), turned.scaled(Vector3.ONE * 1.5), turned * mirror
	]
	for shape in _shapes():
		for axes in bases:
			var place := Vector3(20, 2, -9)
			var body := _add(shape, Transform3D(axes, place))
			(body.get_child(0) as Node3D).position = Vector3(0.3, 0.1, -0.2)
			await _compare(_level.position + place, "%s at %s" % [shape.get_class(), axes])
			body.free()


func test_csg_and_grid_maps_are_solid_too() -> void:
	var csg := CSGBox3D.new()
	csg.size = Vector3(3, 1, 2)
	csg.use_collision = true
	csg.transform = Transform3D(Basis(Vector3.UP, 0.5), Vector3(20, 0, -9))
	_level.add_child(csg)
	await _compare(csg.global_position, "CSG")
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(
		0, [_shapes()[4], Transform3D().translated(Vector3(0.2, 0, 0))]
	)
	grid.set_cell_item(Vector3i(5, 0, -7), 0, 16)
	_level.add_child(grid)
	await _compare(grid.to_global(grid.map_to_local(Vector3i(5, 0, -7))), "GridMap")


func test_a_player_starts_at_a_marker_and_walks_up_to_a_door() -> void:
	_level.position = Vector3.ZERO
	_add(_box(Vector3(20, 1, 20)), _at(0, -0.5, 0)).set_meta(&"rollgas_surface", "Surface.Mud")
	_add(_box(Vector3(4, 4, 1)), _at(2, 2, -5.5)).set_meta(&"rollgas_open_tag", "Door.Gate")
	var area := Area3D.new()
	area.set_meta(&"rollgas_volume", "Porch")
	_add(_box(Vector3(2, 2, 1)), _at(2, 1, -4.5), area)
	_mark("Spawn2", Transform3D(Basis(Vector3.UP, PI / 2), Vector3(2, 0, -1)))
	_mark("Spawn_Ghoul3", _at(2, 0, -9))
	_mark("Spawner", _at(7, 0, 7))
	var game := _start(
		"""modes.Crypt.actors = [{ kind = "Ghoul", at = "Ghoul", team = 1 }]
		actors.Ghoul = { body.speed = 1, ai = { hearing = 20, think = 1 } }"""
	)
	var hero := game.view.get_player(0)
	near(hero.get_position(), Vector3(2, 0, -1))
	near(hero.get_forward(), Vector3.FORWARD)
	near(game.view.get_actor(game.view.get_actor_ids()[1]).get_position(), Vector3(2, 0, -9), 0.1)
	game.get_pad(0).set_stick(Vector2.UP)
	play(game, 60)
	near(hero.get_position(), Vector3(2, 0, -4.6), 0.01)
	same(Array(hero.get_tags()), ["Surface.Mud", "Volume.Porch"])
	check('open_tag = "Door.Gate"' in _level.to_toml(), "the wall is a door")

	var draw := RollgasDebugDraw.new()
	draw.level = true
	draw.navmesh = true
	game.add_child(draw)
	draw.redraw()
	near(_drawn(draw, ^"volumes").position, Vector3(1, 0, -5))
	near(_drawn(draw, ^"level").size, Vector3(20, 5, 20))
	check(_drawn(draw, ^"navmesh").size.x > 18.0, "the navmesh covers the floor")
	var path := _drawn(draw, ^"paths")
	check(path.position.x < 0.0 or path.end.x > 4.0, "the ghoul's path goes round the door")
	check(path.end.z < 0.0, "the path is on Godot's side of z")


func test_what_is_not_static_collision_is_left_out() -> void:
	var empty := _level.to_toml()
	_level.collision_mask = 1
	(_add(_box(Vector3.ONE), _at(0, 0, 0)).get_child(0) as CollisionShape3D).disabled = true
	_add(_box(Vector3.ONE), _at(0, 0, 0)).collision_layer = 2
	_add(_box(Vector3.ONE), _at(0, 0, 0), RigidBody3D.new())
	_add(_box(Vector3.ONE), _at(0, 0, 0), Area3D.new())
	_add(_box(Vector3.ONE), _at(0, 0, 0), AnimatableBody3D.new())
	_add(_box(Vector3.ONE), _at(1e6, 0, 0))
	_add(WorldBoundaryShape3D.new(), _at(0, 0, 0))
	same(_level.to_toml(), empty)
	logged("does not move")
	logged("10000 m")
	logged("WorldBoundaryShape3D has no faces")


func test_a_name_cannot_add_rules() -> void:
	_level.level_name = 'A"]\n[actors.Intruder'
	same(Array(RollgasRules.parse(_level.to_toml()).get_kinds()), [])


func test_a_file_that_was_edited_is_not_replaced() -> void:
	_level.output = "user://level.toml"
	DirAccess.remove_absolute(_level.output)
	same(_level.write(), OK)
	_add(_box(Vector3.ONE), _at(0, 0, 0))
	same(_level.write(), OK)
	var edited := FileAccess.get_file_as_string(_level.output) + "# Mine\n"
	check("min = [2.5, 0.5, 1.5], max = [3.5, 1.5, 2.5]" in edited, edited)
	FileAccess.open(_level.output, FileAccess.WRITE).store_string(edited)
	same(_level.write(), ERR_ALREADY_EXISTS)
	logged("edited by hand")
	same(FileAccess.get_file_as_string(_level.output), edited)


func _shapes() -> Array[Shape3D]:
	var sphere := SphereShape3D.new()
	sphere.radius = 1.3
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.9
	capsule.height = 3.4
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 1.1
	var convex := ConvexPolygonShape3D.new()
	convex.points = [
		Vector3(-1, -1, -1),
		Vector3(2, -1, -1),
		Vector3(2, -1, 1),
		Vector3(-1, -1, 1),
		Vector3(0, 0, 0),
		Vector3(-1, 1.5, 0.7),
		Vector3(1, 1, -1),
	]
	var concave := ConcavePolygonShape3D.new()
	concave.backface_collision = true
	concave.set_faces([Vector3(-2, 0, -2), Vector3(3, 1, -1), Vector3(-1, -0.5, 3)])
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 5
	terrain.map_depth = 4
	terrain.map_data = range(20).map(func(index: int) -> float: return index * index % 7 * 0.15)
	return [_box(Vector3(3, 1, 2)), sphere, capsule, cylinder, convex, concave, terrain]


## Casts rays from above and from the sides, at both Godot's shape and the level.
func _compare(centre: Vector3, what: String) -> void:
	await get_tree().physics_frame
	await get_tree().physics_frame
	var view := _start("").view
	var space := _level.get_world_3d().direct_space_state
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var hits := 0
	var wrong := 0
	for _ray in 200:
		var from := centre + Vector3(random.randf_range(-6, 6), 7, random.randf_range(-6, 6))
		var at := centre + Vector3(random.randf_range(-2, 2), 0, random.randf_range(-2, 2))
		var to := from.lerp(at, 1.5)
		var theirs := space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
		var ours := view.intersect_ray(from, to)
		hits += int(not theirs.is_empty())
		var gap: Vector3 = theirs.get("position", to) - ours.get("position", to)
		var normal: Vector3 = theirs.get("normal", gap.normalized())
		wrong += int(absf(gap.dot(normal)) > 0.01 or gap.length() > 0.3)
	# A ray that grazes a round shape can miss its flat faces.
	check(hits >= 30 and wrong <= 2, "%s: %d hits, and %d rays differ" % [what, hits, wrong])


func _start(more_rules: String) -> RollgasMatch:
	var game := new_match()
	game.rules = RollgasRules.parse(RULES + more_rules + "\n" + _level.to_toml())
	game.actor_scenes = {&"Hero": game.actor_scenes[&"Hero"]}
	game.projectile_scenes.clear()
	game.setup.players = 1
	game.start_offline()
	play(game, 1)
	return game


func _add(
	shape: Shape3D, place: Transform3D, body: CollisionObject3D = StaticBody3D.new()
) -> CollisionObject3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.transform = place
	body.add_child(holder)
	_level.add_child(body)
	return body


func _mark(marker_name: String, place: Transform3D) -> void:
	var marker := Marker3D.new()
	marker.name = marker_name
	marker.transform = place
	_level.add_child(marker)


func _box(size: Vector3) -> BoxShape3D:
	var box := BoxShape3D.new()
	box.size = size
	return box


func _at(x: float, y: float, z: float) -> Transform3D:
	return Transform3D(Basis.IDENTITY, Vector3(x, y, z))


func _drawn(draw: RollgasDebugDraw, layer: NodePath) -> AABB:
	return (draw.get_node(layer) as MeshInstance3D).mesh.get_aabb()
