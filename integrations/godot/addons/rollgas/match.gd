class_name RollgasMatch
extends Node
## Runs a match, offline or online, and gives each actor and projectile a node.
##
## Each way to start ends the match that was running. If the new one cannot start, it emits
## [signal failed] and returns false.

## The match has begun, or this peer has come into it. [member view] now shows it.
signal started
## A tick has been played, and its other signals have been emitted.
signal ticked
## The match cannot start, or cannot go on.
signal failed(message: String)
## The match is over at this peer. [param ending] is [code]agreed[/code], [code]disputed[/code],
## [code]no_result[/code], [code]dropped[/code], [code]isolated[/code], [code]desynced[/code] or
## [code]host_left[/code].
signal finished(ending: String)
## The result is final. [param winner] is a team, or [constant RollgasSession.DRAW].
signal decided(winner: int)
## This peer has a result, but no majority of the seats agrees on it. Award nothing for it.
signal disputed(winner: int)

## Play the cue. It is emitted once, however often the cue's frame is simulated.
signal cue_started(cue: RollgasCue)
## A rollback has changed the cue's position or magnitude. Do not play it again.
signal cue_updated(cue: RollgasCue)
## The cue was mispredicted. Stop or undo it.
signal cue_cancelled(cue: RollgasCue)
## The cue can no longer be cancelled.
signal cue_confirmed(cue: RollgasCue)

## An actor's node has entered the tree.
signal actor_added(node: RollgasActorNode)
## An actor's node is about to be freed.
signal actor_removed(node: RollgasActorNode)

## A peer asks for a seat, or asks to watch if [param seat] is -1. Answer with
## [method RollgasSession.admit] or [method RollgasSession.refuse].
signal join_requested(key: PackedByteArray, seat: int, is_returning: bool)
## A player has taken an empty seat.
signal player_joined(player: int)
## A player has left, or was dropped.
signal player_left(player: int)
## Packets have stopped arriving from a player's peer. At a spectator, -1 means its host.
signal interrupted(player: int)
## Packets are arriving again from the peer that was [signal interrupted].
signal resumed(player: int)
## A peer's state differs from ours. Play goes on.
signal desynced(player: int, frame: int)
## A spectator has begun to watch this peer.
signal spectator_joined(spectator: int)
## A spectator has gone.
signal spectator_left(spectator: int)

const Cast := preload("cast.gd")
const RuleFolders := preload("rule_folders.gd")
## The most time that one drawn frame catches up, in seconds. After a longer hitch the match falls
## behind instead, since catching up would cause another hitch.
const MAX_CATCH_UP := 0.25
## The most that one call of [method advance] takes, in seconds.
const MAX_ADVANCE := 3600.0
## The highest [member speed].
const MAX_SPEED := 1000.0

## The folder of the rules, or one TOML file.
@export_dir var rules_path := "res://rules"
## Who plays, and in which mode.
@export var setup: RollgasSetup
## This peer's port, input delay and so on.
@export var network: RollgasNetwork
## The scene for each kind of actor. An actor of another kind gets no node.
@export var actor_scenes: Dictionary[StringName, PackedScene] = {}
## The scene for each projectile, by the name of its hit.
@export var projectile_scenes: Dictionary[StringName, PackedScene] = {}
## Whether the match advances by itself in real time. If not, call [method advance] yourself.
@export var auto_advance := true

## Rules to use in place of those at [member rules_path].
var rules: RollgasRules
## This peer's side of the match, or null if none is running.
var session: RollgasSession
## The state of the match, or null if none is running.
var view: RollgasView
## Whether [signal started] has been emitted. Until then there are no nodes, and the [member view]
## of a peer that joins or watches is not yet the host's match.
var has_started := false
## While this or the scene tree is paused, no frame is played. Online, the other peers wait.
var paused := false
## How fast an offline match or a replay runs. An online match always runs at the tick rate.
## A value outside 0 to [constant MAX_SPEED] is logged as an error and ignored.
var speed := 1.0:
	set(value):
		if _is_in_range("`speed`", value, MAX_SPEED):
			speed = value

var _cast := Cast.new(self)
## The time since the last tick, in ticks.
var _owed := 0.0
var _clock_usec := 0
## The frame that the nodes show. Only a seek makes the view's differ between ticks.
var _shown_frame := 0


func _init() -> void:
	# A paused game must still answer its peers.
	process_mode = Node.PROCESS_MODE_ALWAYS
	setup = RollgasSetup.new()
	network = RollgasNetwork.new()


func _notification(what: int) -> void:
	# A script may still hold the session, which would keep the port and say no goodbye.
	if what == NOTIFICATION_PREDELETE and session:
		session.close()


func _process(_delta: float) -> void:
	# Godot's delta is cut short when physics falls behind, and the other peers would not wait.
	var now := Time.get_ticks_usec()
	var seconds := (now - _clock_usec) / 1e6
	_clock_usec = now
	if auto_advance:
		advance(minf(seconds, MAX_CATCH_UP))


## Starts a match with every player at this machine.
func start_offline() -> bool:
	stop()
	return _has(["setup"]) and _begin(RollgasSession.offline(_load_rules(), setup))


## Starts a match as player 0, with the other seats empty for those who [method join].
func host() -> bool:
	var seats := PackedStringArray(["local"])
	for _seat in range(1, clampi(setup.players, 1, 255) if setup else 1):
		seats.append("empty")
	return start_online(seats)


## Starts a match with peers that are known beforehand. Each seat is [code]local[/code],
## [code]empty[/code], or an address such as [code]127.0.0.1:7001[/code].
func start_online(seats: PackedStringArray) -> bool:
	stop()
	if not _has(["setup", "network"]):
		return false
	return _begin(RollgasSession.online(_load_rules(), setup, network, seats))


## Asks the peer at [param address] for an empty seat in its match.
func join(address: String, seat: int) -> bool:
	stop()
	if not _has(["setup", "network"]):
		return false
	return _begin(RollgasSession.join(_load_rules(), setup, network, address, seat))


## Asks to watch the match at [param address]: from the present, or else from its start.
## From the start, [member setup] must be the same as the match's.
func watch(address: String, live := true) -> bool:
	stop()
	if not _has(["setup", "network"]):
		return false
	return _begin(RollgasSession.watch(_load_rules(), setup, network, address, live))


## Plays a replay, under the rules that it holds.
func play_replay(path: String) -> bool:
	stop()
	var bytes := FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		_fail("cannot read `%s`: %s" % [path, error_string(FileAccess.get_open_error())])
		return false
	return _begin(RollgasSession.replay(bytes))


## Leaves the match, and frees its nodes and its port.
func stop() -> void:
	if session:
		session.close()
	session = null
	view = null
	has_started = false
	_cast.clear()


## Writes a replay of every confirmed frame. Call it before [method stop].
func save_replay(path: String) -> Error:
	var bytes := session.get_replay() if session else PackedByteArray()
	if bytes.is_empty():
		return ERR_UNAVAILABLE
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	return OK if file.store_buffer(bytes) else ERR_FILE_CANT_WRITE


## A local player's pad, or null for any other player.
func get_pad(player: int) -> RollgasPad:
	return session.get_pad(player) if session else null


## Gives one of the rules' commands for a local player. It returns false if that is not valid.
func command(player: int, command_name: String, values: Dictionary = {}) -> bool:
	return session != null and session.command(player, command_name, values)


## The node of the actor with this id, or null if it has none.
func get_actor_node(id: int) -> RollgasActorNode:
	return _cast.find(id)


## The node of a player's actor, or null if it has none.
func get_player_node(player: int) -> RollgasActorNode:
	var actor := view.get_player(player) if view else null
	return get_actor_node(actor.get_id()) if actor else null


## Plays the ticks that fall due in this time, and then places the nodes between the last two.
## A time outside 0 to [constant MAX_ADVANCE] is logged as an error and ignored.
func advance(seconds: float) -> void:
	if not _is_in_range("the time given to `advance`", seconds, MAX_ADVANCE) or not session:
		return
	var running := session
	var rate := 1.0 if session.get_port() != 0 else speed
	_owed += seconds * rate * view.get_tick_rate()
	# No tick falls due at a speed of 0, and the match must still be shown.
	if rate == 0.0 and not has_started:
		_tick(true)
	_follow_seek(running)
	# Rounding must not cost a tick when the time is a whole number of them.
	while _owed >= 1.0 - 1e-9 and session == running:
		_owed = maxf(_owed - 1.0, 0.0)
		_tick(paused or is_inside_tree() and get_tree().paused)
		_follow_seek(running)
	if session == running:
		_cast.present(_owed, seconds * rate)


func _follow_seek(running: RollgasSession) -> void:
	if session == running and has_started and view.get_frame() != _shown_frame:
		_shown_frame = view.get_frame()
		_cast.jump(view)


func _tick(is_paused: bool) -> void:
	var running := session
	var frame := view.get_frame()
	var signals := session.tick(is_paused)
	_shown_frame = view.get_frame()
	if not has_started and [&"started"] in signals:
		has_started = true
		_cast.warn_of_unknown_keys(view)
	# Nodes come first, so that a cue finds the node of an actor that has just appeared.
	if has_started:
		_cast.follow(view, view.get_frame() > frame)
	signals.append([&"ticked"])
	for arguments: Array in signals:
		# A handler may have stopped the match, or started another.
		if session != running:
			return
		if arguments[0] == &"failed":
			_fail(session.get_error())
		else:
			callv(&"emit_signal", arguments)


func _load_rules() -> RollgasRules:
	if rules:
		return rules
	var loaded := RollgasRules.load(rules_path)
	if not loaded.is_valid():
		loaded.report()
	RuleFolders.warn_unless_exported(rules_path)
	return loaded


func _has(properties: Array[String]) -> bool:
	for property in properties:
		if not get(property):
			_fail("`%s` is null; give it a Rollgas%s" % [property, property.capitalize()])
			return false
	return true


func _is_in_range(what: String, value: float, most: float) -> bool:
	# NaN fails both comparisons.
	if value >= 0.0 and value <= most:
		return true
	push_error("rollgas: %s is %s, and must be from 0 to %d" % [what, value, most])
	return false


func _begin(new_session: RollgasSession) -> bool:
	if new_session.get_error():
		_fail(new_session.get_error())
		return false
	session = new_session
	view = session.get_view()
	_owed = 0.0
	_clock_usec = Time.get_ticks_usec()
	return true


func _fail(message: String) -> void:
	if not failed.has_connections():
		push_error("rollgas: " + message)
	failed.emit(message)
