@tool
extends EditorExportPlugin
## Puts the rules in an exported game. Godot would leave them out, since they are not resources.

const RuleFolders := preload("../rule_folders.gd")

var _added: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "rollgas"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_added.clear()
	for folder in RuleFolders.list():
		var rules := RollgasRules.load(folder)
		if not rules.is_valid():
			rules.report()
			get_export_platform().add_message(
				EditorExportPlatform.EXPORT_MESSAGE_ERROR,
				"rollgas",
				"The rules in %s have errors, and are left out." % folder
			)
		for file in rules.get_files():
			if not _added.has(file):
				_added[file] = true
				add_file(file, FileAccess.get_file_as_bytes(file), false)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if _added.has(path) or path.begins_with(_editor_folder()):
		skip()


func _editor_folder() -> String:
	var script: Script = get_script()
	return script.resource_path.get_base_dir().path_join("")
