@tool
extends EditorPlugin
## Does in the real editor what a designer would. The check then reads the output and the files.


func _enter_tree() -> void:
	var files := EditorInterface.get_resource_filesystem()
	await _wait()
	while files.is_scanning():
		await _wait()

	print("designer: a mistake")
	var table := FileAccess.get_file_as_string("res://rules/hits.csv")
	_write("res://rules/hits.csv", table.replace(",20", ",soon"))
	_write("res://rules/typo.toml", '\n\neffects.Burn.grants_tags = ["State.Ded"]\n')
	await _wait()
	print("designer: its repair, and a new table")
	_write("res://rules/hits.csv", table)
	DirAccess.remove_absolute("res://rules/typo.toml")
	_write("res://rules/new.csv", "name,cooldown\nBolt,1s\n")
	files.scan()
	await _wait()

	print("designer: a moved wall")
	EditorInterface.open_scene_from_path("res://arena.tscn")
	await _wait()
	var wall: Node3D = EditorInterface.get_edited_scene_root().get_node(^"Terrace")
	wall.position.z += 1.0
	EditorInterface.save_scene()
	await _wait()
	var panel := EditorInterface.get_base_control().find_children("*", "EditorLog", true, false)[0]
	for label: RichTextLabel in panel.find_children("*", "RichTextLabel", true, false):
		_write("res://output_panel.txt", label.get_parsed_text())
	get_tree().quit()


func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## Long enough for the addon's timer, which looks at the rules once a second.
func _wait() -> void:
	for _half_second in 4:
		await get_tree().create_timer(0.5).timeout
