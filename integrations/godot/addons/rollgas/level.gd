@tool
class_name RollgasLevel
extends Node3D
## Writes the static collision under this node as a level in the rules.
##
## The editor does so whenever the scene is saved. The match plays on the written file, whose
## numbers are exact, and so never depends on one machine's floats.

const Builder := preload("level_builder.gd")
const HEADER := "# Written from a Godot scene. Checksum: "

## The level's name in the rules, as in [code]combat.level = "Arena"[/code].
@export var level_name := "Arena"
## The TOML file to write, inside the rules' folder.
@export_file_path("*.toml") var output := ""
## The number of sides with which to approximate a sphere, a capsule or a cylinder.
@export_range(4, 64, 4) var round_sides := 16
## Only bodies on one of these physics layers are solid.
@export_flags_3d_physics var collision_mask := 0xFFFFFFFF


func _notification(what: int) -> void:
	# An instance of this scene inside another one must not write a level of its own.
	if what == NOTIFICATION_EDITOR_PRE_SAVE and output and is_inside_tree():
		var root := get_tree().edited_scene_root
		if root == self or owner == root and not scene_file_path:
			write()


## Returns the level as TOML. The node must be in the scene tree. Anything that cannot be converted
## is left out, with a warning.
func to_toml() -> String:
	var builder := Builder.new(round_sides, collision_mask)
	builder.add_tree(self)
	return builder.to_toml(level_name)


## Writes [member output]. It refuses to replace a file that a person wrote or edited.
func write() -> Error:
	if not is_inside_tree() or output.get_extension() != "toml":
		push_error("rollgas: `%s` needs to be in the tree, and to have a .toml `output`" % name)
		return ERR_UNCONFIGURED
	var rules := to_toml()
	var text := HEADER + _checksum(rules) + "\n" + rules
	if FileAccess.file_exists(output):
		var old := FileAccess.get_file_as_string(output).replace("\r\n", "\n")
		if old == text:
			return OK
		if old and old.get_slice("\n", 0) != HEADER + _checksum(old.substr(old.find("\n") + 1)):
			push_error("rollgas: `%s` was written or edited by hand; delete it first" % output)
			return ERR_ALREADY_EXISTS
	var file := FileAccess.open(output, FileAccess.WRITE)
	if not file or not file.store_string(text):
		push_error("rollgas: cannot write `%s`" % output)
		return ERR_FILE_CANT_WRITE
	return OK


func _checksum(text: String) -> String:
	return text.sha256_text().left(16)
