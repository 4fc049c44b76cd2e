extends Node
## Stands in for the reader of the manual: the guest punches once, and both look at the label.


func _ready() -> void:
	await get_tree().process_frame
	var game: RollgasMatch = get_tree().current_scene.get(&"game")
	await game.player_joined
	if game.get_pad(1):
		await get_tree().create_timer(0.5).timeout
		Input.action_press(&"ui_accept")
	await game.cue_confirmed
	await get_tree().create_timer(1.0).timeout
	print("the label reads: ", (get_tree().current_scene.get_node(^"Hud") as Label).text)
	get_tree().quit()
