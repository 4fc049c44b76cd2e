extends SceneTree
## One peer of a match with no window, which takes the flags of `netplay-demo peer`:
##
##     godot --headless --script peer.gd -- --game DIR --local-port 7000 --frames 600 \
##         --players localhost 127.0.0.1:7001
##
## It presses a changing pattern, and prints the last frame, its rollbacks and the checksum.

const WORDS := ["--game", "--mode", "--via", "--record", "--from"]
const NUMBERS := ["--local-port", "--seed", "--frames", "--latency-ms", "--loss", "--join"]

var _match := RollgasMatch.new()
var _flags: Dictionary[String, Array] = {}
var _buttons := PackedStringArray()
var _has_failed := false


func _initialize() -> void:
	Engine.max_fps = 250
	root.add_child(_match)
	var fault := _read_flags()
	if fault:
		_fail(fault)
		return
	_match.failed.connect(_fail)
	_match.desynced.connect(_on_desynced)
	_match.join_requested.connect(_on_join_requested)
	_match.ticked.connect(_press)
	_match.finished.connect(_on_finished)
	_match.rules = RollgasRules.load(_path("--game"))
	_buttons = _match.rules.get_buttons()
	_match.setup.seed = int(_word("--seed"))
	_match.setup.mode = _word("--mode")
	_match.setup.end_frame = int(_word("--frames"))
	_match.setup.ends_on_result = not _flags.has("--frames")
	_match.network.port = int(_word("--local-port"))
	_match.network.latency_ms = int(_word("--latency-ms"))
	_match.network.loss_percent = float(_word("--loss"))
	if _flags.has("--join"):
		_match.join(_word("--via"), int(_word("--join")))
		return
	var seats := PackedStringArray()
	for seat: String in _flags["--players"]:
		seats.append("local" if seat == "localhost" else seat)
	_match.setup.players = seats.size()
	_match.start_online(seats)


## Returns what is wrong with the flags, if anything.
func _read_flags() -> String:
	var values := []
	_flags[""] = values
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--"):
			values = _flags.get_or_add(argument, [])
		else:
			values.append(argument)
	for flag in _flags:
		var takes := 0 if flag in ["", "--admit"] else 1
		if takes == 1 and flag not in WORDS + NUMBERS + ["--players"]:
			return "there is no flag %s" % flag
		if flag != "--players" and _flags[flag].size() != takes:
			return "`%s` takes %d values, and has %s" % [flag, takes, _flags[flag]]
		var word := _word(flag)
		if (
			flag in NUMBERS
			and not (word.is_valid_float() if flag == "--loss" else word.is_valid_int())
		):
			return "%s takes a number, and not `%s`" % [flag, word]
	if not _flags.has("--game") or _flags.has("--players") == _flags.has("--join"):
		return "give --game, and either --players or --join with --via"
	return ""


func _word(flag: String) -> String:
	var values: Array = _flags.get(flag, [])
	return values[0] if values else ""


## Godot works in the project's folder, so `--from` says where a relative path starts.
func _path(flag: String) -> String:
	var path := _word(flag)
	return _word("--from").path_join(path).simplify_path() if path.is_relative_path() else path


func _press() -> void:
	for player in _match.session.get_local_players():
		var beat := floori(_match.view.get_frame() / 7.0) + 3 * player
		var pad := _match.get_pad(player)
		pad.set_stick(Vector2.from_angle(floori(beat / 3.0) * 2.4))
		for index in _buttons.size():
			pad.set_button(_buttons[index], beat % (2 * _buttons.size()) == 2 * index)


func _on_join_requested(key: PackedByteArray, _seat: int, _is_returning: bool) -> void:
	if _flags.has("--admit"):
		_match.session.admit(key)
	else:
		_match.session.refuse(key)


func _on_desynced(player: int, frame: int) -> void:
	_fail("the state differs from player %d's after frame %d" % [player, frame])


func _on_finished(ending: String) -> void:
	if ending not in ["agreed", "no_result"]:
		_fail("the match ended as `%s`" % ending)
	elif _flags.has("--record") and _match.save_replay(_path("--record")) != OK:
		_fail("cannot write `%s`" % _word("--record"))
	elif not _has_failed:
		print("frame %d" % _match.view.get_frame())
		print("rollbacks %d" % _match.session.get_stats().rollbacks)
		print("checksum %s" % _match.view.get_checksum())
		quit()


func _fail(message: String) -> void:
	_has_failed = true
	printerr("error: " + message)
	quit(1)
