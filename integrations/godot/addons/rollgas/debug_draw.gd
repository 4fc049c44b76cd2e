class_name RollgasDebugDraw
extends Node3D
## Draws the simulation's boxes, paths and level as lines over the scene. It shows the present
## frame, which is up to one tick ahead of the actors' nodes.

const COLORS: Dictionary[StringName, Color] = {
	&"level": Color(1.0, 1.0, 1.0, 0.35),
	&"volumes": Color.MEDIUM_PURPLE,
	&"navmesh": Color(0.2, 0.8, 0.8, 0.5),
	&"paths": Color.CYAN,
	&"pushboxes": Color.GOLD,
	&"throwboxes": Color.DODGER_BLUE,
	&"hurtboxes": Color.LIME_GREEN,
	&"hitboxes": Color.RED,
}
## These are large, so they are drawn again only when the level changes.
const STILL_LAYERS: Array[StringName] = [&"level", &"volumes"]

## The match to draw. The default is this node's parent.
@export var source: RollgasMatch
## Hurtboxes in green, pushboxes in yellow, throw boxes in blue, and hitboxes in red.
@export var boxes := true
## The paths that AIs are following.
@export var paths := true
## The navmesh of the first body that has one.
@export var navmesh := false
## The level's solids and volumes.
@export var level := false

var _meshes: Dictionary[StringName, MeshInstance3D] = {}
var _view: RollgasView
var _level_version := ""


func _ready() -> void:
	top_level = true
	transform = Transform3D.IDENTITY
	if not source:
		source = get_parent() as RollgasMatch
	for layer in COLORS:
		var material := StandardMaterial3D.new()
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.albedo_color = COLORS[layer]
		material.no_depth_test = true
		material.render_priority = _meshes.size()
		var instance := MeshInstance3D.new()
		instance.name = layer
		instance.mesh = ArrayMesh.new()
		instance.material_override = material
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		_meshes[layer] = instance
		add_child(instance)


func _process(_delta: float) -> void:
	if is_visible_in_tree():
		redraw()


## Draws the present frame. The node does this by itself while it is visible.
func redraw() -> void:
	var view := source.view if is_instance_valid(source) else null
	var version := view.get_level_version() if view and level else ""
	var is_same_level := view == _view and version == _level_version
	_view = view
	_level_version = version
	for layer in COLORS:
		if layer in STILL_LAYERS and is_same_level:
			continue
		var mesh := _meshes[layer].mesh as ArrayMesh
		var lines := view.get_lines(layer) if view and _is_on(layer) else PackedVector3Array()
		mesh.clear_surfaces()
		if not lines.is_empty():
			var arrays := []
			arrays.resize(Mesh.ARRAY_MAX)
			arrays[Mesh.ARRAY_VERTEX] = lines
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)


func _is_on(layer: StringName) -> bool:
	match layer:
		&"level", &"volumes":
			return level
		&"navmesh":
			return navmesh
		&"paths":
			return paths
	return boxes
