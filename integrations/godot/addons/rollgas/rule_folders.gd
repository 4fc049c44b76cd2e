@tool
extends RefCounted
## The project setting that says where the rules are.

const SETTING := "rollgas/rule_folders"
const DEFAULT: Array[String] = ["res://rules"]


static func register() -> void:
	if not ProjectSettings.has_setting(SETTING):
		ProjectSettings.set_setting(SETTING, PackedStringArray(DEFAULT))
	ProjectSettings.set_initial_value(SETTING, PackedStringArray(DEFAULT))
	ProjectSettings.set_as_basic(SETTING, true)
	ProjectSettings.add_property_info({"name": SETTING, "type": TYPE_PACKED_STRING_ARRAY})


## The folders. The default one is left out until it has files, since a new project has none.
static func list() -> PackedStringArray:
	var folders := PackedStringArray()
	for folder: String in ProjectSettings.get_setting(SETTING, DEFAULT):
		if folder not in DEFAULT or not RollgasRules.list_files(folder).is_empty():
			folders.append(folder.simplify_path())
	return folders


static func contains(path: String) -> bool:
	path = path.simplify_path()
	for folder: String in ProjectSettings.get_setting(SETTING, DEFAULT):
		folder = folder.simplify_path()
		if path == folder or path.begins_with(folder.path_join("")):
			return true
	return false


## Without this warning, rules that load in the editor would be missed only in the exported game.
static func warn_unless_exported(path: String) -> void:
	if OS.has_feature("editor") and path.begins_with("res://") and not contains(path):
		push_warning("rollgas: add `%s` to the setting %s, to export it" % [path, SETTING])
