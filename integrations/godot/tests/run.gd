extends SceneTree
## Runs each method that starts with `test_`, in each script that is named after `--`.

const Suite := preload("suite.gd")


## Godot goes on after an error in a script, so a test fails on any that it does not expect.
class Listener:
	extends Logger
	var errors := PackedStringArray()

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_notifies: bool,
		_type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		errors.append("%s:%d: %s %s" % [file, line, code, rationale])


func _initialize() -> void:
	var listener := Listener.new()
	OS.add_logger(listener)
	await process_frame
	var passed := 0
	var failed := 0
	for path in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			var test: String = method.name
			if not test.begins_with("test_"):
				continue
			listener.errors.clear()
			var suite: Suite = script.new()
			suite.errors = listener.errors
			root.add_child(suite)
			await suite.call(test)
			var has_checked := suite.checks > 0
			suite.free()
			if listener.errors.is_empty() and has_checked:
				passed += 1
			else:
				failed += 1
				print("FAILED %s: %s\n  %s" % [path, test, "\n  ".join(listener.errors)])
	OS.remove_logger(listener)
	print("%d passed, %d failed" % [passed, failed])
	quit(0 if passed > 0 and failed == 0 else 1)
