extends Node3D
## The menu, the keyboard and the sparks. The fight itself is in the rules.

const Hud := preload("hud.gd")
const SPARK := preload("spark.tscn")
const PORT := 7000

var _sparks: Dictionary[int, CPUParticles3D] = {}
## The peer that is waiting for an answer.
var _applicant := PackedByteArray()

@onready var _match: RollgasMatch = $Match
@onready var _debug: RollgasDebugDraw = $Match/DebugDraw
@onready var _hud: Hud = $Hud
@onready var _menu: Control = %Menu
@onready var _address: LineEdit = %Address
@onready var _is_public: CheckBox = %Public
@onready var _is_bad: CheckBox = %BadLink


func _ready() -> void:
	_match.started.connect(_hud.say.bind(""))
	_match.failed.connect(_open_menu)
	_match.finished.connect(_on_finished)
	_match.join_requested.connect(_on_join_requested)
	_match.player_left.connect(_hud.say.bind("The other player has left").unbind(1))
	_match.interrupted.connect(_hud.say.bind("Waiting for the other player").unbind(1))
	_match.resumed.connect(_hud.say.bind("").unbind(1))
	_match.desynced.connect(_hud.say.bind("The two games have gone out of step").unbind(2))
	_match.cue_started.connect(_on_cue_started)
	_match.cue_cancelled.connect(_on_cue_cancelled)
	_open_menu("")


func _process(_delta: float) -> void:
	if not _match.session:
		return
	for player in _match.session.get_local_players():
		var pad := _match.get_pad(player)
		pad.set_stick(Input.get_vector(&"left", &"right", &"up", &"down"))
		for button: StringName in [&"Slash", &"Bolt", &"Jump"]:
			# A key can go down and up again within one drawn frame.
			var is_down := Input.is_action_pressed(button) or Input.is_action_just_pressed(button)
			pad.set_button(button, is_down)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).keycode:
		KEY_F1:
			_debug.visible = not _debug.visible
		KEY_Y:
			_answer(true)
		KEY_N:
			_answer(false)
		KEY_ESCAPE:
			_match.stop()
			_open_menu("")


func play_offline() -> void:
	_close_menu(1, 0)
	_match.start_offline()


func host() -> void:
	_close_menu(2, PORT)
	_match.network.listen_address = "0.0.0.0" if _is_public.button_pressed else ""
	_match.host()


func join() -> void:
	_close_menu(2, 0)
	_hud.say("Asking the host to let you in")
	_match.join(_address.text, 1)


func _close_menu(players: int, port: int) -> void:
	_menu.hide()
	_match.setup.players = players
	_match.setup.seed = randi()
	_match.network.port = port
	_match.network.listen_address = ""
	_match.network.latency_ms = 60 if _is_bad.button_pressed else 0
	_match.network.loss_percent = 5.0 if _is_bad.button_pressed else 0.0


func _open_menu(message: String) -> void:
	_applicant = PackedByteArray()
	_hud.say(message)
	_menu.show()
	(%Offline as Button).grab_focus()


func _on_finished(ending: String) -> void:
	var winner := _match.session.get_winner()
	_match.save_replay("user://last.replay")
	if winner >= 0:
		_open_menu("%s wins" % Hud.NAMES[winner])
	else:
		_open_menu("The match is over: " + ending.replace("_", " "))


func _on_join_requested(key: PackedByteArray, seat: int, _is_returning: bool) -> void:
	if _applicant and _applicant != key:
		_match.session.refuse(_applicant)
	_applicant = key
	_hud.say("Someone asks to %s. Let them in? Y / N" % ("watch" if seat < 0 else "play"))


func _answer(is_welcome: bool) -> void:
	if not _applicant:
		return
	if is_welcome:
		_match.session.admit(_applicant)
	else:
		_match.session.refuse(_applicant)
	_applicant = PackedByteArray()
	_hud.say("")


func _on_cue_started(cue: RollgasCue) -> void:
	if not cue.has_position:
		return
	var spark: CPUParticles3D = SPARK.instantiate()
	spark.position = cue.position
	spark.preprocess = cue.late
	if cue.matches(&"Cue.Death"):
		spark.amount *= 3
	spark.finished.connect(_on_cue_cancelled.bind(cue))
	_sparks[cue.id] = spark
	add_child(spark)
	spark.emitting = true


func _on_cue_cancelled(cue: RollgasCue) -> void:
	if _sparks.has(cue.id):
		_sparks[cue.id].queue_free()
		_sparks.erase(cue.id)
