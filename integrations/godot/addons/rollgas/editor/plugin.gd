@tool
extends EditorPlugin
## Checks the rules whenever their files change, and keeps Godot from importing their tables.

const RuleFolders := preload("../rule_folders.gd")
const ExportPlugin := preload("export_plugin.gd")
const KEEP_AS_IT_IS := '[remap]\n\nimporter="keep"\n'
const POLL_SECONDS := 1.0

var _export_plugin := ExportPlugin.new()
var _timer := Timer.new()
## For each folder, the times and sizes of its files when it was last checked.
var _checked: Dictionary[String, Array] = {}
var _has_errors: Dictionary[String, bool] = {}


func _init() -> void:
	_timer.wait_time = POLL_SECONDS
	_timer.autostart = true
	_timer.timeout.connect(_check_changed_folders)
	add_child(_timer)


func _enter_tree() -> void:
	RuleFolders.register()
	add_export_plugin(_export_plugin)
	EditorInterface.get_resource_filesystem().resources_reimporting.connect(_keep_tables)
	_check_changed_folders()


func _exit_tree() -> void:
	remove_export_plugin(_export_plugin)
	EditorInterface.get_resource_filesystem().resources_reimporting.disconnect(_keep_tables)


func _check_changed_folders() -> void:
	for folder in RuleFolders.list():
		var files := RollgasRules.list_files(folder)
		var stamps := []
		for file in files:
			stamps.append([file, FileAccess.get_modified_time(file), FileAccess.get_size(file)])
		if _checked.get(folder, [null]) == stamps:
			continue
		_checked[folder] = stamps
		_keep_tables(files)
		var rules := RollgasRules.load(folder)
		rules.report()
		if rules.is_valid() and _has_errors.get(folder, false):
			print("rollgas: the rules in %s have no more errors" % folder)
		_has_errors[folder] = not rules.is_valid()


## Godot takes any CSV file for a table of translations, unless its import settings say otherwise.
func _keep_tables(files: PackedStringArray) -> void:
	for file in files:
		if file.get_extension().to_lower() != "csv" or not RuleFolders.contains(file):
			continue
		var settings := ConfigFile.new()
		var path := file + ".import"
		if settings.load(path) == OK and settings.get_value("remap", "importer", "") == "keep":
			continue
		var written := FileAccess.open(path, FileAccess.WRITE)
		if written:
			written.store_string(KEEP_AS_IT_IS)
		else:
			push_error("rollgas: cannot write `%s`" % path)
