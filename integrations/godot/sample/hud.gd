extends CanvasLayer
## Health, scores and the bolt's cooldown, read from the match on every drawn frame.

const NAMES: Array[String] = ["Blue", "Red", "Gold"]
const COLORS: Array[Color] = [Color("3d7fe0"), Color("dd4a45"), Color("e8b02e")]

@export var source: RollgasMatch

@onready var _cards: Control = %Cards
@onready var _message: Label = %Message
@onready var _status: Label = %Status


func _ready() -> void:
	for team in NAMES.size():
		var fill := StyleBoxFlat.new()
		fill.bg_color = COLORS[team]
		fill.set_corner_radius_all(3)
		var bar: ProgressBar = _cards.get_child(team).get_node(^"Health")
		bar.add_theme_stylebox_override(&"fill", fill)


func _process(_delta: float) -> void:
	_status.text = ""
	for card: Control in _cards.get_children():
		card.hide()
	if not source.has_started:
		return
	for id in source.view.get_actor_ids():
		var actor := source.view.get_actor(id)
		if not actor.is_seat_empty():
			_show_card(actor)
	for player in source.session.get_local_players():
		var wait: float = source.view.get_player(player).get_cooldown(&"Bolt").get("remaining", 0.0)
		_status.text = "Bolt in %.1f s" % wait if wait > 0.0 else "Bolt ready"
		var ping := source.session.get_ping(1 - player)
		if ping >= 0:
			var rollbacks: int = source.session.get_stats().rollbacks
			_status.text += "    Ping %d ms    Rollbacks %d" % [ping, rollbacks]


func say(text: String) -> void:
	_message.text = text


func _show_card(actor: RollgasActor) -> void:
	var team := actor.get_team()
	if team < 0:
		return
	var card: Control = _cards.get_child(team)
	var is_mine := actor.get_player() in source.session.get_local_players()
	var score: int = source.view.get_scores().get(team, 0)
	var title := "%s%s   %d / 5" % [NAMES[team], " (you)" if is_mine else "", score]
	(card.get_node(^"Title") as Label).text = title
	(card.get_node(^"Health") as ProgressBar).value = actor.get_attribute(&"Health")
	card.show()
