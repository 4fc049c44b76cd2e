extends RefCounted
## Keeps one node for each actor and projectile of a match.
##
## It compares the nodes with the state after each tick. So it needs no events, and a rollback and
## a late join need no work of their own.

var _match: RollgasMatch
var _actors: Dictionary[int, RollgasActorNode] = {}
var _projectiles: Dictionary[int, Flight] = {}


class Flight:
	var node: Node3D
	var hit: StringName
	var from: Vector3
	var to: Vector3


func _init(owner: RollgasMatch) -> void:
	_match = owner


func find(id: int) -> RollgasActorNode:
	return _actors[id] if is_instance_valid(_actors.get(id)) else null


func clear() -> void:
	for id: int in _actors.keys():
		_remove_actor(id)
	for id: int in _projectiles.keys():
		_remove_projectile(id)


## Catches up with a tick. [param has_stepped] is false if the tick played no new frame.
func follow(view: RollgasView, has_stepped: bool) -> void:
	_follow_projectiles(view, has_stepped)
	for id: int in _actors.keys():
		# After a rollback, the same id may belong to an actor of another kind.
		var node := find(id)
		if not node or not node.actor.exists() or node.actor.get_kind() != node.kind:
			_remove_actor(id)
	for id in view.get_actor_ids():
		# A handler of `actor_added` or `actor_removed` may have stopped the match.
		if _match.view != view:
			return
		if find(id):
			_actors[id].follow(has_stepped)
		else:
			_add_actor(view.get_actor(id), view.get_tick_rate())


## Catches up with a seek, which is not smoothed as a rollback is.
func jump(view: RollgasView) -> void:
	for id: int in _actors.keys():
		if find(id):
			_actors[id].forget()
	follow(view, false)


## A kind need not have a scene, so without this warning a misspelt key would go unnoticed.
func warn_of_unknown_keys(view: RollgasView) -> void:
	for kind: StringName in _match.actor_scenes:
		if view.check_kind(kind):
			push_warning("rollgas: `actor_scenes`: " + view.check_kind(kind))
	for hit: StringName in _match.projectile_scenes:
		if view.check_hit(hit):
			push_warning("rollgas: `projectile_scenes`: " + view.check_hit(hit))


## Places the nodes between the previous frame and the present one, by [param weight].
func present(weight: float, seconds: float) -> void:
	for id: int in _actors.keys():
		if find(id):
			_actors[id].present(weight, seconds)
	for flight: Flight in _projectiles.values():
		if is_instance_valid(flight.node):
			flight.node.position = flight.from.lerp(flight.to, weight)


func _add_actor(actor: RollgasActor, tick_rate: int) -> void:
	var scene: PackedScene = _match.actor_scenes.get(actor.get_kind())
	if not scene:
		return
	var root := scene.instantiate()
	var node := root as RollgasActorNode
	if not node:
		node = RollgasActorNode.new()
		node.add_child(root)
	node.name = "%s%d" % [actor.get_kind(), actor.get_id()]
	node.bind(actor, tick_rate)
	_actors[actor.get_id()] = node
	_adopt(node)
	node.present(1.0, 0.0)
	_match.actor_added.emit(node)


func _remove_actor(id: int) -> void:
	var node := find(id)
	_actors.erase(id)
	if node:
		_match.actor_removed.emit(node)
		node.hide()
		node.queue_free()


func _follow_projectiles(view: RollgasView, has_stepped: bool) -> void:
	var gone := _projectiles.duplicate()
	for projectile in view.get_projectiles():
		var id: int = projectile.id
		var hit: StringName = projectile.hit
		var flight: Flight = _projectiles.get(id)
		if not flight or flight.hit != hit or not is_instance_valid(flight.node):
			_remove_projectile(id)
			flight = _add_projectile(id, hit)
		gone.erase(id)
		if flight:
			flight.to = projectile.position
			flight.from = projectile.previous if has_stepped else flight.to
			_point(flight)
	for id: int in gone:
		_remove_projectile(id)


## Turns the node's +x along its flight.
func _point(flight: Flight) -> void:
	var way := flight.to - flight.from
	flight.node.position = flight.to
	if not way.is_zero_approx():
		var pitch := atan2(way.y, Vector2(way.x, way.z).length())
		flight.node.rotation = Vector3(0.0, atan2(-way.z, way.x), pitch)


func _add_projectile(id: int, hit: StringName) -> Flight:
	var scene: PackedScene = _match.projectile_scenes.get(hit)
	if not scene:
		return null
	var flight := Flight.new()
	flight.hit = hit
	flight.node = Node3D.new()
	flight.node.name = "%s%d" % [hit, id]
	flight.node.add_child(scene.instantiate())
	_projectiles[id] = flight
	_adopt(flight.node)
	return flight


func _remove_projectile(id: int) -> void:
	var flight: Flight = _projectiles.get(id)
	_projectiles.erase(id)
	if flight and is_instance_valid(flight.node):
		flight.node.hide()
		flight.node.queue_free()


func _adopt(node: Node3D) -> void:
	# The match goes on processing during a pause, and its children would inherit that.
	if node.process_mode == Node.PROCESS_MODE_INHERIT:
		node.process_mode = Node.PROCESS_MODE_PAUSABLE
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_match.add_child(node)
