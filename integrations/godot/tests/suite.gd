extends Node
## What the tests share.

const TICK := 1.0 / 50.0

## The errors and warnings that Godot has logged during this test.
var errors: PackedStringArray
var checks := 0


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		errors.append("line %d: %s" % [_line(), what])


func same(found: Variant, wanted: Variant) -> void:
	check(found == wanted, "found %s, wanted %s" % [found, wanted])


func near(found: Variant, wanted: Variant, tolerance := 1e-3) -> void:
	var gap: Variant = found - wanted
	var size: float = (gap as Vector3).length() if gap is Vector3 else absf(gap)
	check(size <= tolerance, "found %s, wanted %s" % [found, wanted])


func logged(text: String) -> void:
	for index in errors.size():
		if text in errors[index] and not errors[index].begins_with("line "):
			checks += 1
			errors.remove_at(index)
			return
	check(false, "nothing was logged with: " + text)


## A match that only moves when told to. The Punch clip takes an arm from x = 0 to 20 in 20 frames.
func new_match() -> RollgasMatch:
	var game := RollgasMatch.new()
	game.auto_advance = false
	var figure: PackedScene = load("res://figure.tscn")
	game.actor_scenes = {&"Hero": figure, &"Archer": figure, &"Totem": figure}
	game.projectile_scenes = {&"Arrow": figure}
	add_child(game)
	return game


func play(game: RollgasMatch, ticks: int) -> void:
	for _tick in ticks:
		game.advance(1.0 / game.view.get_tick_rate())


func tap(game: RollgasMatch, player: int, button: StringName) -> void:
	game.get_pad(player).set_button(button, true)
	game.get_pad(player).set_button(button, false)


## A list that gains the first argument of each emission.
func record(source: Signal, arguments := 1) -> Array:
	var seen := []
	var add := func(first: Variant) -> void: seen.append(first)
	source.connect(add.unbind(arguments - 1) if arguments > 1 else add)
	return seen


func _line() -> int:
	var trace := Engine.capture_script_backtraces()[0]
	for index in trace.get_frame_count():
		if not trace.get_frame_file(index).ends_with("suite.gd"):
			return trace.get_frame_line(index)
	return 0
