class_name RollgasActorNode
extends Node3D
## Follows an actor, and poses an [AnimationPlayer] for it.
##
## Make it the root of an actor's scene to change these settings. A scene with another root is put
## under one that has the defaults. The node is hidden while its actor has no body or is benched.

enum Front { PLUS_X, PLUS_Z, MINUS_Z }

const FRONT_YAWS: Array[float] = [0.0, PI / 2.0, -PI / 2.0]
## If a rollback moves the actor by more than this many metres, the node snaps without smoothing.
const MAX_CORRECTION := 2.0

## The way that the model faces. Models from glTF face +z.
@export var front := Front.PLUS_X
## The [AnimationPlayer] to pose. The default is the first one in the scene.
@export var animation_player: AnimationPlayer
## Smooths a rollback's correction: the time in seconds to cover half of the remaining distance. At
## 0 the node snaps.
@export var correction_half_life := 0.04

@export_group("Clips outside timelines")
@export var idle_clip := &"Idle"
@export var move_clip := &"Move"
@export var air_clip := &"Air"
@export var stun_clip := &"Stun"
@export var dead_clip := &"Dead"

## The actor. It is set before [method Node._ready].
var actor: RollgasActor
## The kind that the node was made for. If the actor changes its kind, it gets a new node.
var kind: StringName

var _tick_seconds := 0.0
var _body := {}
var _from := Vector3.ZERO
var _to := Vector3.ZERO
var _yaw_from := 0.0
var _yaw_to := 0.0
var _correction := Vector3.ZERO
var _clip := &""
var _is_timeline := false
var _time_from := 0.0
var _time_to := 0.0


## Returns the clip to show when no timeline is playing one. Override it to choose by tags or speed.
func _choose_clip(body: Dictionary) -> StringName:
	var way: Vector3 = body.get("position", Vector3.ZERO) - body.get("previous", Vector3.ZERO)
	var clips: Array[StringName] = [dead_clip, stun_clip, air_clip, move_clip]
	var applies: Array[bool] = [
		actor.is_dead(),
		body.get("stunned", false),
		body.get("airborne", false),
		not Vector2(way.x, way.z).is_zero_approx(),
	]
	for index in clips.size():
		if applies[index] and animation_player.has_animation(clips[index]):
			return clips[index]
	return idle_clip


## Called by [RollgasMatch], before the node enters the tree.
func bind(followed: RollgasActor, tick_rate: int) -> void:
	actor = followed
	kind = actor.get_kind()
	_tick_seconds = 1.0 / tick_rate
	if not animation_player:
		var players := find_children("*", "AnimationPlayer", true, false)
		animation_player = players[0] if players else null
	if animation_player:
		animation_player.autoplay = &""
		animation_player.callback_mode_process = (
			AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
		)
		# Otherwise a track that only an earlier clip had would keep that clip's last value.
		animation_player.deterministic = true
	follow(false)


## Called by [RollgasMatch] after each tick.
func follow(has_stepped: bool) -> void:
	var had_body := not _body.is_empty()
	_body = actor.get_body()
	var is_shown: bool = not _body.get("benched", true)
	visible = is_shown
	if not _body.is_empty():
		_follow_body(has_stepped, had_body)
	if animation_player:
		_follow_animation(has_stepped)


## Called by [RollgasMatch] after a seek, so that nothing is blended with the frame shown before.
func forget() -> void:
	_body = {}
	_clip = &""


## Called by [RollgasMatch] on each drawn frame, [param weight] of the way to the next tick.
func present(weight: float, seconds: float) -> void:
	_correction *= 0.5 ** (seconds / correction_half_life) if correction_half_life > 0.0 else 0.0
	position = _from.lerp(_to, weight) + _correction
	rotation.y = lerp_angle(_yaw_from, _yaw_to, weight) + FRONT_YAWS[front]
	if animation_player and animation_player.has_animation(_clip) and is_inside_tree():
		_pose(lerpf(_time_from, _time_to, weight))


func _follow_body(has_stepped: bool, had_body: bool) -> void:
	var is_placed: bool = _body.teleported or not had_body
	var blends := has_stepped and not is_placed
	var last := _to
	_to = _body.position
	_yaw_to = _body.yaw
	_from = _body.previous if blends else _to
	_yaw_from = _body.previous_yaw if blends else _yaw_to
	# Without a rollback, this tick starts where the last one ended.
	_correction += last - _from
	if is_placed or _correction.length() > MAX_CORRECTION:
		_correction = Vector3.ZERO


func _follow_animation(has_stepped: bool) -> void:
	var playing := actor.get_animation()
	var clip: StringName = playing.get("animation", &"")
	if animation_player.has_animation(clip):
		_time_to = playing.position
		_time_from = playing.previous if has_stepped else _time_to
		_is_timeline = true
	else:
		var rate := actor.get_time_rate() if has_stepped else 0.0
		clip = _choose_clip(_body)
		# A body in hitstop does not move, but has not stopped walking.
		if rate == 0.0 and clip == idle_clip and _clip == move_clip:
			clip = move_clip
		_time_from = _time_to if clip == _clip and not _is_timeline else 0.0
		_time_to = _time_from + _tick_seconds * rate
		_is_timeline = false
	_clip = clip


func _pose(time: float) -> void:
	var animation := animation_player.get_animation(_clip)
	if animation_player.assigned_animation != _clip:
		animation_player.assigned_animation = _clip
	var loops := animation.loop_mode != Animation.LOOP_NONE
	time = fposmod(time, animation.length) if loops else minf(time, animation.length)
	# Method and audio tracks are left out, since a rollback would fire them again.
	animation_player.seek(time, true, true)
