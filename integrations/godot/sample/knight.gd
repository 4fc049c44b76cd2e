extends RollgasActorNode
## Paints the knight in its team's colour.

const Hud := preload("hud.gd")

@export var cloth: StandardMaterial3D


func _process(_delta: float) -> void:
	cloth.albedo_color = Hud.COLORS[actor.get_team()]
