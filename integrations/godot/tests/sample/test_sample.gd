extends "suite.gd"
## Plays the sample through its menu and its keys, in the project and in the exported pack.

var _main: Node
var _game: RollgasMatch


func _ready() -> void:
	_main = (load("res://main.tscn") as PackedScene).instantiate()
	add_child(_main)
	_game = _main.get_node(^"Match")
	_game.auto_advance = false
	(_main.get_node(^"%Offline") as Button).pressed.emit()


func test_the_rules_are_those_that_the_command_loads() -> void:
	same(RollgasRules.load("res://rules").get_fingerprint(), OS.get_environment("FINGERPRINT"))


func test_the_level_file_is_the_scenes() -> void:
	var level: RollgasLevel = _main.get_node(^"Arena")
	var written := FileAccess.get_file_as_string(level.output)
	check(written.ends_with(level.to_toml()), "save arena.tscn in the editor")


func test_the_keys_walk_jump_and_cast() -> void:
	var knight := _game.view.get_player(0)
	play(_game, 2)
	var start := knight.get_position()
	await _hold(KEY_S, 6)
	near(knight.get_position() - start, Vector3(0, 0, 0.5), 0.01)
	await _hold(KEY_K, 3)
	same(_game.get_player_node(0).animation_player.assigned_animation, &"Cast")
	check(knight.get_cooldown(&"Bolt").remaining > 1.5, "the bolt cools down")
	_game.start_offline()
	play(_game, 2)
	await _hold(KEY_SPACE, 5)
	check(_game.get_player_node(0).position.y > 0.3, "the knight jumps")


func test_the_rivals_play_to_a_result() -> void:
	var endings := record(_game.finished)
	var cues := record(_game.cue_started)
	for _second in 600:
		if endings.is_empty():
			play(_game, 60)
			await get_tree().process_frame
	same(endings, ["agreed"])
	check(cues.size() >= 20, "five kills take twenty hits")
	check((_main.get_node(^"%Message") as Label).text.ends_with("wins"), "the winner is shown")


func _hold(key: Key, ticks: int) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = is_down
		Input.parse_input_event(event)
		Input.flush_buffered_events()
		for _frame in 3:
			await get_tree().process_frame
		play(_game, ticks if is_down else 0)
