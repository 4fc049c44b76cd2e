extends "suite.gd"

var _game: RollgasMatch


func _ready() -> void:
	_game = new_match()
	_game.start_offline()
	play(_game, 2)


func test_the_rules_z_is_godots_minus_z() -> void:
	# The rules put the players at [1, 0, 2] and [1, 0, 4], facing 90 and 270 degrees.
	near(_game.get_player_node(0).global_position, Vector3(1, 0, -2))
	near(_game.get_player_node(1).global_position, Vector3(1, 0, -4))
	near(_game.get_player_node(0).global_basis.x, Vector3.FORWARD)
	near(_game.view.get_player(1).get_forward(), Vector3.BACK)


func test_each_kind_of_model_faces_the_other_player() -> void:
	var node := _game.get_player_node(0)
	node.front = RollgasActorNode.Front.PLUS_Z
	play(_game, 1)
	near(node.global_basis.z, Vector3.FORWARD)
	node.front = RollgasActorNode.Front.MINUS_Z
	play(_game, 1)
	near(-node.global_basis.z, Vector3.FORWARD)


func test_the_stick_and_the_keys_walk_as_they_point_on_screen() -> void:
	_game.get_pad(0).set_stick(Vector2(-0.6, 0.8))
	_game.get_pad(1).set_keys(false, false, true, false)
	play(_game, 10)
	near(_game.view.get_player(0).get_position(), Vector3(0.4, 0, -1.2), 0.01)
	near(_game.get_player_node(0).global_basis.x, Vector3(-0.6, 0, 0.8), 0.01)
	near(_game.view.get_player(1).get_position(), Vector3(1, 0, -5))


func test_a_shot_flies_along_the_aim_and_has_a_node_while_it_lasts() -> void:
	_game.setup.kinds = ["Archer"]
	_game.start_offline()
	var aim := Vector3(2, 1, -2) / 3.0
	_game.get_pad(0).set_aim(aim)
	play(_game, 2)
	tap(_game, 0, &"Shoot")
	play(_game, 3)
	_game.advance(TICK / 2)
	var arrow := _game.view.get_projectiles()[0]
	same([arrow.hit, arrow.owner], [&"Arrow", _game.view.get_player(0).get_id()])
	near(arrow.position - arrow.previous, aim * 0.5)
	var node: Node3D = _game.find_children("Arrow*", "", false, false)[0]
	near(node.position, arrow.position - aim * 0.25)
	near(node.basis.x, aim)
	play(_game, 12)
	check(node.is_queued_for_deletion(), "the arrow's node is freed")


func test_a_node_moves_evenly_between_ticks_and_rests_in_a_pause() -> void:
	_game.get_pad(0).set_stick(Vector2.RIGHT)
	play(_game, 1)
	var node := _game.get_player_node(0)
	for drawn in range(1, 30):
		_game.advance(1.0 / 144.0)
		near(node.position.x, 1.0 + 5.0 * drawn / 144.0)
	var frame := _game.view.get_frame()
	_game.paused = true
	play(_game, 1)
	for _drawn in 9:
		_game.advance(1.0 / 144.0)
		near(node.position, _game.view.get_player(0).get_position())
	same(_game.view.get_frame(), frame)


func test_the_clock_gives_the_rules_rate_and_not_the_physics_rate() -> void:
	same(Engine.physics_ticks_per_second, 13)
	_game.auto_advance = true
	_game.start_offline()
	# Frames are counted against the time of each drawn frame, so a busy machine changes nothing.
	var seconds := 0.0
	var last := Time.get_ticks_usec()
	while seconds < 1.0:
		await get_tree().process_frame
		var now := Time.get_ticks_usec()
		seconds += minf((now - last) / 1e6, RollgasMatch.MAX_CATCH_UP)
		last = now
	await get_tree().create_timer(0.0).timeout
	near(_game.view.get_frame(), 50.0 * seconds, 4.0)
	get_tree().paused = true
	var frame := _game.view.get_frame()
	await get_tree().create_timer(0.1).timeout
	get_tree().paused = false
	same(_game.view.get_frame(), frame)


func test_a_clip_is_posed_between_frames_and_holds_in_hitstop() -> void:
	var arm: Node3D = _game.get_player_node(0).get_node(^"Figure/Arm")
	tap(_game, 0, &"Punch")
	play(_game, 3)
	_game.advance(TICK / 2)
	near(arm.position.x, 2.5)
	check(not _game.get_player_node(0).animation_player.is_playing(), "it is not played")
	await get_tree().create_timer(0.05).timeout
	near(arm.position.x, 2.5)
	# The hit lands on the fifth frame, and freezes the attacker for four.
	var poses: Array[int] = []
	for _tick in 8:
		play(_game, 1)
		poses.append(roundi(arm.position.x * 2.0))
	same(poses, [7, 9, 10, 10, 10, 10, 11, 13])
	play(_game, 20)
	near(arm.position.x, 0.0)


func test_a_walk_loops_its_clip() -> void:
	var leg: Node3D = _game.get_player_node(0).get_node(^"Figure/Leg")
	near(leg.position.x, 1.0)
	_game.get_pad(0).set_stick(Vector2.LEFT)
	play(_game, 14)
	near(leg.position.x, 103.0)


func test_a_death_scores_and_the_node_returns_without_sliding() -> void:
	var victim := _game.view.get_player(1)
	var node := _game.get_player_node(1)
	_game.get_pad(1).set_stick(Vector2.UP)
	play(_game, 5)
	_game.get_pad(1).clear()
	for _blow in 2:
		play(_game, 30)
		tap(_game, 0, &"Punch")
		play(_game, 7)
	check(victim.is_dead() and victim.has_tag(&"State"), "two punches kill")
	near((node.get_node(^"Figure/Leg") as Node3D).position.x, -1.0)
	same(_game.view.get_scores()[0], 1)
	same(_game.view.get_kill_feed()[0].victim, victim.get_id())
	same([victim.get_life().deaths, _game.view.get_player(0).get_life().kills], [1, 1])
	var was_hidden := false
	for _tick in 60:
		if victim.is_dead():
			play(_game, 1)
			was_hidden = was_hidden or not node.visible
	check(was_hidden and node.visible and node == _game.get_player_node(1), "the same node returns")
	near(node.position, Vector3(1, 0, -4))
	same(victim.get_bars(), [{"attribute": &"Health", "value": 100.0, "max": 100.0}])


func test_two_summons_come_with_their_cues_and_go() -> void:
	var added := record(_game.actor_added)
	var removed := record(_game.actor_removed)
	var started := record(_game.cue_started)
	var confirmed := record(_game.cue_confirmed)
	tap(_game, 0, &"Plant")
	tap(_game, 1, &"Plant")
	play(_game, 3)
	same([added.size(), started.size(), confirmed.size()], [2, 2, 2])
	var totem: RollgasActorNode = added[0]
	var actor := totem.actor
	near(totem.position, Vector3(1, 0, 0))
	var cue: RollgasCue = started[0]
	same([cue.tag, cue.ability, cue.id], [&"Cue.Plant.Totem", &"Plant", confirmed[0].id])
	check(cue.matches(&"Cue.Plant") and not cue.matches(&"Cue.Pla"), "tags match by whole words")
	near(cue.position, Vector3(1, 0, -2))
	play(_game, 20)
	same(removed, added)
	same(
		[actor.exists(), actor.get_body(), _game.get_actor_node(actor.get_id())], [false, {}, null]
	)


func test_a_hud_reads_effects_cooldowns_and_commands() -> void:
	var hero := _game.view.get_player(0)
	var cues := record(_game.cue_started)
	tap(_game, 0, &"Shoot")
	tap(_game, 1, &"Silence")
	_game.command(0, "Earn", {"Coins": 7})
	play(_game, 25)
	same(hero.get_cooldown(&"Shoot"), {"charges": 0, "remaining": 1.5, "length": 2.0})
	same(hero.get_cooldown(&"Punch"), {})
	var effect := hero.get_effects()[0]
	same([effect.name, effect.duration, effect.remaining], [&"Silenced", 2.0, 1.5])
	same([Array(hero.get_tags()), Array(hero.get_cues())], [["State.Silenced"], ["Cue.Silenced"]])
	same(cues[0].kind, RollgasCue.ADDED)
	check("Silenced" in hero.why_not(&"Plant") and hero.why_not(&"Punch") == "", "refusals")
	same(hero.get_stat(&"Gold"), 7)
	same(hero.get_abilities()[0].button, &"Punch")


func test_a_change_of_kind_gives_a_new_node() -> void:
	var old := _game.get_player_node(0)
	_game.command(0, "PickArcher")
	play(_game, 2)
	check(old.is_queued_for_deletion(), "the old node is freed")
	same(_game.get_player_node(0).kind, &"Archer")


func test_the_chosen_team_wins_and_the_replay_plays_and_seeks() -> void:
	var winners := record(_game.decided)
	var endings := record(_game.finished)
	var cues := record(_game.cue_confirmed)
	_game.setup.mode = "Sudden"
	_game.setup.teams = [3, 1]
	_game.start_offline()
	for _blow in 2:
		play(_game, 30)
		tap(_game, 0, &"Punch")
	check(_game.view.get_time_left() < 9.0, "the mode's clock runs")
	play(_game, 30)
	same([winners, endings, _game.session.get_winner(), cues.size()], [[3], ["agreed"], 3, 2])
	var checksum := _game.view.get_checksum()
	same(_game.save_replay("user://sudden.replay"), OK)

	_game.play_replay("user://sudden.replay")
	play(_game, 100)
	same([winners, endings, cues.size()], [[3, 3], ["agreed", "agreed"], 4])
	same(_game.view.get_checksum(), checksum)
	_game.session.seek(45)
	same(_game.view.get_player(1).get_attribute(&"Health"), 50.0)
	_game.speed = 4.0
	play(_game, 10)
	same([_game.view.get_checksum(), cues.size()], [checksum, 5])


func test_a_stopped_replay_starts_and_its_nodes_follow_a_seek() -> void:
	# From frame 2, the hero walks 0.1 m a frame from x = 1, and the other's totem lasts 20 frames.
	_game.get_pad(0).set_stick(Vector2.RIGHT)
	tap(_game, 1, &"Plant")
	play(_game, 50)
	same(_game.save_replay("user://walk.replay"), OK)
	for stopped: Array in [[&"speed", 0.0], [&"paused", true]]:
		var game := new_match()
		var starts := []
		game.started.connect(starts.append.bind(true))
		game.set(stopped[0], stopped[1])
		game.play_replay("user://walk.replay")
		play(game, 3)
		same([starts.size(), game.view.get_frame(), game.get_child_count()], [1, 0, 2])
		# A step of under 2 m would be smoothed if it were a rollback's.
		for stop: Array in [[42, 5.0, 2], [37, 4.5, 2], [12, 2.0, 3], [0, 1.0, 2]]:
			game.session.seek(stop[0])
			game.advance(TICK / 4)
			near(game.get_player_node(0).position.x, stop[1])
			var shown := game.get_children().filter(func(it: Node3D) -> bool: return it.visible)
			same([game.view.get_frame(), shown.size()], [stop[0], stop[2]])
		game.speed = 1.0
		game.paused = false
		play(game, 5)
		same([starts.size(), game.view.get_frame()], [1, 5])


func test_a_stopped_offline_match_is_shown() -> void:
	_game.speed = 0.0
	_game.start_offline()
	play(_game, 3)
	same([_game.has_started, _game.view.get_frame()], [true, 0])
	near(_game.get_player_node(0).position, Vector3(1, 0, -2))


func test_a_ray_can_exclude_the_body_that_it_starts_in() -> void:
	var own := _game.view.get_player(0).get_id()
	var from := Vector3(1, 1, -2)
	var to := Vector3(1, 1, -9)
	same(_game.view.intersect_ray(from, to).actor, own)
	var hit := _game.view.intersect_ray(from, to, own)
	same(hit.actor, _game.view.get_player(1).get_id())
	# The other body stands at z = -4, and has a radius of 0.4.
	near(hit.position, Vector3(1, 1, -3.6))
	same(_game.view.intersect_ray(from, Vector3(1, 1, 5), own), {})
	for nobody: int in [-1, 123456]:
		same(_game.view.intersect_ray(from, to, nobody).actor, own)


func test_a_handler_may_stop_or_restart_the_match() -> void:
	var hero := _game.view.get_player(0)
	for source: Signal in [_game.cue_started, _game.actor_added]:
		source.connect(_game.start_offline.unbind(1), CONNECT_ONE_SHOT)
		tap(_game, 0, &"Plant")
		_game.advance(10 * TICK)
		same(_game.view.get_frame(), 0)
		play(_game, 2)
	_game.ticked.connect(_game.stop)
	_game.advance(10 * TICK)
	await get_tree().process_frame
	await get_tree().process_frame
	same([_game.view, _game.get_child_count()], [null, 0])
	same(hero.get_attribute(&"Health"), 100.0)


func test_a_hitbox_is_drawn_where_it_is() -> void:
	var draw := RollgasDebugDraw.new()
	_game.add_child(draw)
	_game.get_pad(1).set_stick(Vector2.UP)
	play(_game, 20)
	tap(_game, 0, &"Punch")
	play(_game, 5)
	draw.redraw()
	# Facing -z, the box is 0.5 to 2.5 m ahead, and its centre is 0.25 m to the left.
	var mesh := (draw.get_node(^"hitboxes") as MeshInstance3D).mesh
	near(mesh.get_aabb().position, Vector3(0.25, 0.5, -4.5))
	near(mesh.get_aabb().size, Vector3(1, 1, 2))
	near(
		(draw.get_node(^"hurtboxes") as MeshInstance3D).mesh.get_aabb().end, Vector3(1.4, 1.8, -1.6)
	)
	draw.boxes = false
	draw.redraw()
	same(mesh.get_surface_count(), 0)
